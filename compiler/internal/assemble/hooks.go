package assemble

import (
	"slices"

	"github.com/routec/routec/compiler/convention"
	"github.com/routec/routec/compiler/internal/graph"
	"github.com/routec/routec/compiler/internal/hosts"
)

// Hooks describes the hooks that a host gets, by canonical event: those with a route, and those that keep the lineage.
func Hooks(g *graph.Graph, host *hosts.Host) map[string]hosts.Hook {
	configs := map[string]map[string]any{}
	for i := range g.Routes {
		if route := &g.Routes[i]; route.Kind == convention.Event && route.Capabilities[host.Name].Ships() {
			configs[route.Identity().Name] = route.Config
		}
	}
	shared := sharedServer(g, host) != ""
	hooks := map[string]hosts.Hook{}
	for _, event := range convention.Events {
		config, routed := configs[event]
		lineage := g.Plugin.Lineage && slices.Contains(convention.LineageEvents, event) && host.Has(event)
		if routed || lineage {
			hooks[event] = host.Hook(hosts.HookUse{Event: event, Config: config, Lineage: lineage, Shared: shared})
		}
	}
	return hooks
}

// sharedServer is the server that runs the shared runtime, if this host gets it.
func sharedServer(g *graph.Graph, host *hosts.Host) string {
	if server := g.Server(g.SharedServer()); server != nil && slices.Contains(server.Targets, host.Name) {
		return server.ID
	}
	return ""
}

// hooksOf gives the hooks that an entry deals with: a hook's own, or all for the server of the shared runtime.
func (t *target) hooksOf(entry *graph.Entry) map[string]hosts.Hook {
	own := map[string]hosts.Hook{}
	for event, hook := range t.hooks {
		sharable := t.graph.Plugin.Lineage || hook.Route.Runtime != convention.Standalone
		if entry.Name == convention.HookEntry(event) || entry.Surface == graph.MCP && entry.Server == t.shared && sharable {
			own[event] = hook
		}
	}
	return own
}
