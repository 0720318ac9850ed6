package graph

import (
	"fmt"
	"maps"
	"slices"

	"github.com/routec/routec/compiler/convention"
	"github.com/routec/routec/compiler/diag"
	"github.com/routec/routec/compiler/internal/analyze"
)

const codeUnknownProvider diag.Code = "unknown-provider"

// checkProviders also respells each list with the providers' file names, as a route may use their keys.
func (b *builder) checkProviders() {
	providers := map[string]*Route{}
	for _, provider := range b.graph.routesOf(convention.Provider) {
		name := provider.Identity().Name
		providers[name], providers[convention.ProviderKey(name)] = provider, provider
		b.checkReady(provider)
	}
	for i := range b.graph.Routes {
		route := &b.graph.Routes[i]
		wanted, listed := convention.Strings(route.Config, "providers")
		if !listed {
			continue
		}
		names := []any{}
		for _, name := range wanted {
			if provider := providers[name]; provider != nil {
				names = append(names, provider.Identity().Name)
				b.checkProviderTargets(route, provider)
				continue
			}
			add := fmt.Sprintf("add %s/providers/%s.ts", b.Config.Routes.RootDir(), name)
			b.report(diag.Errorf(codeUnknownProvider, b.at(route, "providers"), "there is no provider named %q", name).
				WithHint("%s", suggest(name, slices.Sorted(maps.Keys(providers)), add)))
		}
		route.Config["providers"] = names
	}
}

func (b *builder) checkReady(provider *Route) {
	if analysis := b.analyses[provider.ID]; slices.Contains(analysis.Exports, "ready") && provider.Config["lifetime"] != "process" {
		b.report(diag.Warnf(analyze.CodeIgnoredExport, analysis.Spans["ready"], "`ready` has no effect on %s, as /readyz asks only process providers", provider.ID).
			About(diag.Subject{Route: provider.ID}).
			WithHint("add `lifetime: 'process'` to its config, or give the export another name"))
	}
}

func (b *builder) checkProviderTargets(route, provider *Route) {
	for _, target := range b.graph.Capability(route).Targets {
		if !provider.Capabilities[target].Ships() {
			b.report(diag.Errorf(codeUnknownProvider, b.at(route, "providers"), "%s wants %s, which does not ship to %s", route.ID, provider.ID, target).
				WithHint("give the route and the provider the same targets"))
		}
	}
}

// neededBy picks the state, and the providers and the middleware that some route of an entry wants.
func neededBy(routes, everywhere []*Route) []*Route {
	all, wanted, around := false, map[string]bool{}, map[string]bool{}
	for _, route := range routes {
		if !route.Kind.Spec().Callable {
			continue
		}
		names, listed := convention.Strings(route.Config, "providers")
		all = all || !listed
		for _, name := range names {
			wanted[name] = true
		}
		for _, id := range route.Facts.Middleware {
			around[id] = true
		}
	}
	return slices.DeleteFunc(slices.Clone(everywhere), func(r *Route) bool {
		return r.Kind == convention.Provider && !all && !wanted[r.Identity().Name] || r.Kind == convention.Middleware && !around[r.ID]
	})
}
