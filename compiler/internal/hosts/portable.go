package hosts

import "github.com/routec/routec/compiler/convention"

// portable is the Agent Plugins 1.0 layout, which belongs to no one host.
var portable = Host{
	Name:        "portable",
	Title:       "Agent Plugins",
	mcpFile:     "mcp.json",
	apps:        supported("an MCP resource, shown by clients that have the Apps extension"),
	toolName:    func(_, _, tool string) string { return tool },
	maxToolName: convention.MaxName,
}

const portableSchemas = "https://agent-plugins.org/schemas/1.0.0/"

func portableManifests(plugin Plugin) map[string]any {
	manifest := map[string]any{"$schema": portableSchemas + "plugin.schema.json", "name": plugin.Name, "version": plugin.Version}
	if plugin.Description != "" {
		manifest["description"] = plugin.Description
	}
	servers := map[string]any{}
	for _, server := range plugin.Servers {
		if server.URL != "" {
			servers[server.Name] = map[string]any{"type": "streamable-http", "url": server.URL}
			continue
		}
		entry := map[string]any{"type": "stdio", "command": server.Command.Under("."), "args": WordsUnder("${PLUGIN_ROOT}", server.Args)}
		if len(server.Env) > 0 {
			entry["env"] = server.Env
		}
		servers[server.Name] = entry
	}
	return map[string]any{
		"plugin.json": manifest,
		"mcp.json":    map[string]any{"$schema": portableSchemas + "mcp.schema.json", "mcpServers": servers},
	}
}
