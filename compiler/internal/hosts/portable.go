package hosts

import "github.com/routec/routec/compiler/convention"

const portableSchemas = "https://agent-plugins.org/schemas/1.0.0/"

// portable is the Agent Plugins 1.0 layout, which belongs to no one host.
var portable = Host{
	Name:        "portable",
	Title:       "Agent Plugins",
	mcpFile:     "mcp.json",
	mcpHead:     object{"$schema": portableSchemas + "mcp.schema.json"},
	apps:        supported("an MCP resource, shown by clients that have the Apps extension"),
	toolName:    func(_, _, tool string) string { return tool },
	maxToolName: convention.MaxName,
	manifests:   portableManifests,
	server:      portableServer,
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
	// The command alone is never expanded.
	entry["type"], entry["command"] = "stdio", server.Command.Under(".")
	return entry
}
