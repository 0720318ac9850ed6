package hosts

var claude = Host{
	Name:    "claude",
	Title:   "Claude Code",
	mcpFile: ".mcp.json",
	apps:    degraded("Claude Code shows a tool's text, and no Apps"),
	toolName: func(plugin, server, tool string) string {
		return "mcp__plugin_" + plugin + "_" + server + "__" + tool
	},
	maxToolName: 64,
	events: map[string]event{
		"session/start":      {native: "SessionStart"},
		"session/end":        {native: "SessionEnd"},
		"prompt/submit":      {native: "UserPromptSubmit"},
		"tool/before":        {native: "PreToolUse"},
		"tool/after":         {native: "PostToolUse"},
		"tool/failure":       {native: "PostToolUseFailure"},
		"agent/start":        {native: "SubagentStart"},
		"agent/stop":         {native: "SubagentStop"},
		"stop":               {native: "Stop"},
		"compact/before":     {native: "PreCompact"},
		"compact/after":      {native: "PostCompact"},
		"permission/request": {native: "PermissionRequest"},
		"file/saved":         {native: "PostToolUse", limit: "sees only the agent's own edits"},
	},
}
