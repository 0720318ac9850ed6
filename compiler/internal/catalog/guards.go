package catalog

import (
	"slices"

	"github.com/routec/routec/compiler/convention"
	"github.com/routec/routec/compiler/internal/contract"
	"github.com/routec/routec/compiler/internal/hosts"
)

// hook is an event route that can deny a tool call before it runs.
type hook struct {
	contract.Capability
	event string
}

func denyingHooks(c *contract.Contract) []hook {
	var hooks []hook
	for _, capability := range c.Capabilities {
		if capability.Kind != convention.Event {
			continue
		}
		route, _ := convention.ParseID(capability.ID)
		// A denial after the call is among an event's rare decisions, and guards nothing.
		event := convention.EventNamed(route.Name)
		if event.OfTool && slices.Contains(event.Decisions, "deny") && slices.Contains(hosts.OutcomesOf(event.Name, capability.Config), "deny") {
			hooks = append(hooks, hook{capability, event.Name})
		}
	}
	return hooks
}

// guardsOf lists a route's guards in the order in which a call meets them.
func guardsOf(c *contract.Contract, hooks []hook, route Route) []Guard {
	guards := []Guard{}
	for _, hook := range hooks {
		seeing := slices.DeleteFunc(slices.Clone(route.Hosts), func(host string) bool { return !hook.sees(host, c.Plugin, route) })
		if len(seeing) > 0 {
			guards = append(guards, Guard{Kind: GuardHook, Route: hook.ID, Hosts: seeing, FailsOpen: !hosts.FailsClosed(hook.event, hook.Config)})
		}
	}
	authenticates := func(server contract.Server) bool { return server.ID == route.Server && server.Auth }
	if route.Kind != convention.Auth && slices.ContainsFunc(c.Servers, authenticates) {
		guards = append(guards, Guard{Kind: GuardAuth, Route: convention.Auth.Spec().Route(route.Server, "").ID})
	}
	if scopes := convention.ScopesOf(route.Kind, route.Capability.Config); len(scopes) > 0 {
		guards = append(guards, Guard{Kind: GuardScopes, Scopes: scopes})
	}
	for _, export := range route.Capability.Guards {
		guards = append(guards, Guard{Kind: export})
	}
	return guards
}

func (h hook) sees(target, plugin string, route Route) bool {
	host := hosts.Named(target)
	if route.Kind != convention.Tool || host == nil || !slices.Contains(h.Targets, target) {
		return false
	}
	selectors, _ := convention.Strings(h.Config, "tools")
	return selectors == nil || slices.Contains(selectors, "mcp") ||
		slices.Contains(selectors, target+":"+host.ToolName(plugin, route.Server, route.Name))
}
