// Package hosts describes the programs that load a bundle. Each host is one file with one table,
// which validation, the manifests and the runtime all read.
package hosts

import (
	"fmt"
	"slices"

	"github.com/routec/routec/compiler/convention"
)

// State says how well a host carries a route.
type State string

// The states.
const (
	Supported   State = "supported"
	Degraded    State = "degraded"
	Unavailable State = "unavailable"
	// Prohibited means that the route's or its server's `targets` leave the host out.
	Prohibited State = "prohibited"
)

// Capability is a route's state on one host, with evidence if it is supported and otherwise a reason.
type Capability struct {
	State    State  `json:"state"`
	Evidence string `json:"evidence,omitempty"`
	Reason   string `json:"reason,omitempty"`
}

// Ships reports whether the host gets the route.
func (c Capability) Ships() bool {
	return c.State == Supported || c.State == Degraded
}

func supported(evidence string) Capability { return Capability{State: Supported, Evidence: evidence} }
func degraded(reason string) Capability    { return Capability{State: Degraded, Reason: reason} }
func unavailable(reason string) Capability { return Capability{State: Unavailable, Reason: reason} }

// Host is one target.
type Host struct {
	Name  string
	Title string
	// mcpFile is where the host looks for a plugin's servers.
	mcpFile string
	apps    Capability
	// events holds the canonical events that the host has.
	events map[string]event
	// toolName is what the host calls a tool, and maxToolName how long that may be.
	toolName    func(plugin, server, tool string) string
	maxToolName int
}

// event is a canonical event on one host.
type event struct {
	native string
	// limit says what the host cannot do that the canonical event allows, if anything.
	limit string
}

var all = []*Host{&portable, &claude, &codex, &cursor}

// Named finds a host. The root config has been validated, so its targets are all known.
func Named(name string) *Host {
	index := slices.IndexFunc(all, func(h *Host) bool { return h.Name == name })
	if index < 0 {
		return nil
	}
	return all[index]
}

// Support says how well the host carries a route with this config.
func (h *Host) Support(plugin string, route convention.Route, config map[string]any) Capability {
	switch route.Kind {
	case convention.Tool:
		return h.toolSupport(plugin, route, config)
	case convention.App, convention.View:
		return h.apps
	case convention.Event:
		return h.eventSupport(route.Name)
	case convention.Skill:
		return supported(h.Title + " loads skills/")
	case convention.Provider, convention.State:
		return supported("runs inside the bundle's own entries")
	}
	if route.Server != "" {
		return h.mcpSupport()
	}
	return supported("a Node executable in the plugin's directory")
}

func (h *Host) mcpSupport() Capability {
	return supported(fmt.Sprintf("%s starts the servers in %s", h.Title, h.mcpFile))
}

func (h *Host) toolSupport(plugin string, route convention.Route, config map[string]any) Capability {
	if name := h.toolName(plugin, route.Server, route.Name); len(name) > h.maxToolName {
		return unavailable(fmt.Sprintf("its name is too long: %s calls it %q, which has %d characters of at most %d",
			h.Title, name, len(name), h.maxToolName))
	}
	if config["app"] != nil && h.apps.State != Supported {
		return degraded(h.apps.Reason)
	}
	return h.mcpSupport()
}

func (h *Host) eventSupport(name string) Capability {
	e, found := h.events[name]
	switch {
	case len(h.events) == 0:
		return unavailable(h.Title + " has no hooks")
	case !found:
		return unavailable(fmt.Sprintf("%s has no %s event", h.Title, name))
	case e.limit != "":
		return degraded(fmt.Sprintf("%s's %s %s", h.Title, e.native, e.limit))
	}
	return supported(fmt.Sprintf("%s's %s hook", h.Title, e.native))
}

// Carrying names the hosts that could carry a route, whatever the bundle's targets.
func Carrying(plugin string, route convention.Route, config map[string]any) []string {
	var names []string
	for _, host := range all {
		if host.Support(plugin, route, config).Ships() {
			names = append(names, host.Name)
		}
	}
	return names
}
