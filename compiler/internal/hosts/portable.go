package hosts

import (
	"net"
	"net/url"
	"strings"

	"github.com/routec/routec/compiler/convention"
)

const portableSchemas = "https://agent-plugins.org/schemas/1.0.0/"

func init() { register(&portable) }

// portable is the Agent Plugins 1.0 layout, which belongs to no one host.
var portable = Host{
	Name:    Default,
	Title:   "Agent Plugins",
	mcpFile: "mcp.json",
	mcpHead: object{"$schema": portableSchemas + "mcp.schema.json"},
	// A client keeps its own files in a folder that is named after its domain.
	loads:        []string{"*.*/*/**", "mcp.json", "plugin.json"},
	apps:         supported("an MCP resource, shown by clients that have the Apps extension"),
	toolName:     func(_, _, tool string) string { return tool },
	maxToolName:  convention.MaxName,
	manifests:    portableManifests,
	server:       portableServer,
	serverLimits: portableLimits,
	install: func(_, dir string, _ bool) []string {
		return []string{"# Point a client that loads Agent Plugins 1.0 at " + dir}
	},
}

func portableManifests(plugin Plugin) map[string]any {
	manifest := plugin.identity()
	manifest["$schema"] = portableSchemas + "plugin.schema.json"
	return map[string]any{"plugin.json": manifest}
}

func portableServer(server Server) object {
	if server.URL != "" {
		return object{"type": "streamable-http", "url": server.URL}
	}
	entry := server.stdio("${PLUGIN_ROOT}", nil)
	// Clients expand ${PLUGIN_ROOT} everywhere but in the command, so that is a relative path.
	entry["type"], entry["command"] = "stdio", server.Command.Under(".")
	return entry
}

func portableLimits(server Server) []Limit {
	var limits []Limit
	if len(server.RequiredEnv) > 0 {
		limits = append(limits, Limit{"requiredEnv", "Agent Plugins cannot ask for a secret, so the client must be set up to pass on " + strings.Join(server.RequiredEnv, ", ")})
	}
	if server.BearerTokenEnv != "" {
		limits = append(limits, Limit{"bearerTokenEnv", "Agent Plugins cannot name a token, so the client must be given it some other way"})
	}
	if address, err := url.Parse(server.URL); err == nil && address.Scheme == "http" &&
		address.Hostname() != "localhost" && !net.ParseIP(address.Hostname()).IsLoopback() {
		limits = append(limits, Limit{"url", "Agent Plugins clients refuse http:// except on loopback"})
	}
	for _, name := range []string{"PLUGIN_ROOT", "PLUGIN_DATA"} {
		if _, set := server.Env[name]; set {
			limits = append(limits, Limit{"env", "Agent Plugins clients set " + name + " themselves, and refuse a server that does"})
		}
	}
	return limits
}
