package convention

import (
	"slices"
	"strings"
)

// An entry is one thing that gets bundled: an MCP server, the CLI, a script, a hook or an App.
const (
	// CLIEntry is the entry of the command line.
	CLIEntry = "bin"
	// EveryEntry stands for each generated entry but the Apps.
	EveryEntry = "*"
	// ProgramEntries stands for each server, the CLI and each script, custom ones too.
	ProgramEntries = "programs"
	// SharedEntry stands for the server that hosts the shared runtime: see Tree.SharedServer.
	SharedEntry = "shared"
	// ServerEntries starts the name of each server's entry, HookEntries that of each hook's, and PageEntries that of each App's.
	ServerEntries = "mcp/"
	HookEntries   = "hooks/"
	PageEntries   = "apps/"
)

// ServerEntry names the entry of an MCP server.
func ServerEntry(server string) string {
	return ServerEntries + server
}

// HookEntry names the entry of an event's hook.
func HookEntry(event string) string {
	return HookEntries + strings.ReplaceAll(event, "/", "-")
}

// HookClient is the file that a host runs for a hook's entry. It loads the entry only if it must.
func HookClient(entry string) string {
	return entry + ".cjs"
}

// Entries names the entries that hold a route's code, given its config with the defaults applied.
// An App's server has an entry too, even when no code goes into it.
func Entries(route Route, config map[string]any) []string {
	switch spec := route.Kind.Spec(); {
	case spec.entries != nil:
		return spec.entries(route, config)
	case spec.Ambient:
		return []string{EveryEntry}
	}
	return nil
}

// ownerEntry is the entry of the route's server, or else the CLI's.
func ownerEntry(route Route, _ map[string]any) []string {
	if route.Server == "" {
		return []string{CLIEntry}
	}
	return []string{ServerEntry(route.Server)}
}

// SharedServer is the server whose process also runs event routes: the first generated one, if any.
func (t Tree) SharedServer() string {
	for _, server := range t.Servers {
		if server.Mode == ModeRoutes {
			return server.Name
		}
	}
	return ""
}

// JSXPeers are the npm packages that an entry needs once one of its routes has JSX.
var JSXPeers = []string{"react", "react-dom", "react-server-dom-parcel"}

var serverPeers = []string{"@modelcontextprotocol/node", "@modelcontextprotocol/server"}

// Peers lists the npm packages that the entry generated for a route needs, whatever the route imports.
func Peers(route Route) []string {
	peers := slices.Clone(route.Kind.Spec().Peers)
	if route.Server != "" && !route.Kind.Spec().Ambient {
		return append(peers, serverPeers...)
	}
	return peers
}
