package graph

import (
	"fmt"
	"slices"
	"strings"

	"github.com/routec/routec/compiler/convention"
	"github.com/routec/routec/compiler/diag"
	"github.com/routec/routec/compiler/internal/hosts"
)

const (
	codeUnavailable diag.Code = "unavailable-on-target"
	codeDegraded    diag.Code = "degraded-on-target"
	codeUnshipped   diag.Code = "unshipped-route"
)

// capabilities gives a route one state for each of the bundle's targets.
func (b *builder) capabilities(route *Route) map[string]hosts.Support {
	states := map[string]hosts.Support{}
	own, restricted := convention.Strings(route.Config, "targets")
	server := b.graph.Server(route.ServerID)
	for _, target := range b.graph.Targets {
		switch {
		case restricted && !slices.Contains(own, target):
			states[target] = hosts.Support{State: hosts.Prohibited, Reason: "the route's targets leave it out"}
		case server != nil && !slices.Contains(server.Targets, target):
			states[target] = hosts.Support{State: hosts.Prohibited, Reason: "the server's targets leave it out"}
		default:
			host := hosts.Named(target)
			states[target] = withInput(host, host.Support(b.graph.Plugin.Name, route.Identity(), route.Config), route)
		}
	}
	return states
}

func (b *builder) checkCapabilities(route *Route) {
	at := b.at(route, "targets")
	shipped := b.graph.Capability(route).Targets
	prohibited := 0
	for _, target := range b.graph.Targets {
		switch state := route.Capabilities[target]; state.State {
		case hosts.Degraded:
			b.report(diag.Warnf(codeDegraded, at, "%s is degraded on %s: %s", route.ID, target, state.Reason).
				About(diag.Subject{Route: route.ID, Target: target}))
		case hosts.Unavailable:
			b.report(diag.Errorf(codeUnavailable, at, "%s is unavailable on %s: %s", route.ID, target, state.Reason).
				WithHint("%s", b.restrictionHint(route, shipped)))
		case hosts.Prohibited:
			prohibited++
		}
	}
	if prohibited == len(b.graph.Targets) {
		b.report(diag.Warnf(codeUnshipped, at, "%s ships nowhere: its targets leave out all of %s", route.ID, quotedList(b.graph.Targets)).
			About(diag.Subject{Route: route.ID}).
			WithHint("add one of its hosts to `targets` in %s", convention.ConfigFile))
	}
}

func (b *builder) restrictionHint(route *Route, shipped []string) string {
	spec, place, end := route.Kind.Spec(), "config", ","
	if spec.Form != convention.Module {
		place, end = "front matter", ""
	}
	if len(shipped) > 0 {
		return fmt.Sprintf("%srestrict the route by adding this line to its %s:\ntargets: %s%s", spec.Remedy, place, quotedList(shipped), end)
	}
	able := hosts.Carrying(b.graph.Plugin.Name, route.Identity(), route.Config)
	return fmt.Sprintf("%sadd a host that can carry it to `targets` in %s, and this line to the route's %s:\ntargets: %s%s",
		spec.Remedy, convention.ConfigFile, place, quotedList(able), end)
}

func quotedList(names []string) string {
	return "['" + strings.Join(names, "', '") + "']"
}
