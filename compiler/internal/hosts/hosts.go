// Package hosts describes the programs that load a bundle. Each host is one file with one table,
// which validation, the manifests and the runtime all read.
package hosts

import "slices"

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
	// serverLimits says what the host's manifest cannot express of a server, if there is anything.
	serverLimits func(Server) []Limit
	// events holds the canonical events that the host has.
	events map[string]event
	// answersAlways says that a hook with nothing to say writes an empty object.
	answersAlways bool
	// toolClasses holds the host's own tools in each class that `tools` can name.
	toolClasses map[string]toolClass
	// toolName is what the host calls a tool, and maxToolName how long that may be.
	toolName    func(plugin, server, tool string) string
	maxToolName int
	// MergesTools says that the tools of all servers share one space of such names.
	MergesTools bool

	// manifests gives the files that describe the plugin, and server one entry of mcpFile.
	manifests func(Plugin) map[string]any
	server    func(Server) object
	// mcpHead is what mcpFile holds beside the servers.
	mcpHead   object
	hooksFile func([]Hook) object
	// install gives the steps for a plugin of this name in dir, which is quoted for a shell.
	install func(name, dir string, hooks bool) []string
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

// Names lists every target.
func Names() []string {
	var names []string
	for _, host := range all {
		names = append(names, host.Name)
	}
	return names
}
