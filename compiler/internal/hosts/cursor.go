package hosts

var cursor = Host{
	Name:    "cursor",
	Title:   "Cursor",
	mcpFile: "mcp.json",
	apps:    supported("Cursor shows MCP Apps"),
	toolName: func(plugin, server, tool string) string {
		return "plugin-" + plugin + "-" + server + tool
	},
	maxToolName: 59,
	events: map[string]event{
		"session/start":  {native: "sessionStart", limit: "is not awaited, and may never fire on the desktop"},
		"session/end":    {native: "sessionEnd"},
		"prompt/submit":  {native: "beforeSubmitPrompt", limit: "takes no context"},
		"tool/before":    {native: "preToolUse", limit: "cannot ask, and takes no context"},
		"tool/after":     {native: "postToolUse"},
		"tool/failure":   {native: "postToolUseFailure", limit: "can only observe"},
		"agent/start":    {native: "subagentStart", limit: "takes no context"},
		"agent/stop":     {native: "subagentStop", limit: "follows up only on a subagent that completed"},
		"stop":           {native: "stop"},
		"compact/before": {native: "preCompact", limit: "cannot block"},
		"file/saved":     {native: "afterFileEdit", limit: "sees only the agent's own edits"},
		"workspace/open": {native: "workspaceOpen"},
	},
}
