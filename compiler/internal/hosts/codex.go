package hosts

var codex = Host{
	Name:    "codex",
	Title:   "Codex",
	mcpFile: ".mcp.json",
	apps:    degraded("Codex's command line shows a tool's text, and no Apps"),
	toolName: func(_, server, tool string) string {
		return "mcp__" + server + "__" + tool
	},
	maxToolName: 64,
	events: map[string]event{
		"session/start":      {native: "SessionStart"},
		"session/end":        {native: "SessionEnd"},
		"prompt/submit":      {native: "UserPromptSubmit"},
		"tool/before":        {native: "PreToolUse", limit: "cannot ask"},
		"tool/after":         {native: "PostToolUse"},
		"agent/start":        {native: "SubagentStart"},
		"agent/stop":         {native: "SubagentStop"},
		"stop":               {native: "Stop"},
		"compact/before":     {native: "PreCompact"},
		"compact/after":      {native: "PostCompact"},
		"permission/request": {native: "PermissionRequest"},
		"file/saved":         {native: "PostToolUse", limit: "sees only the agent's own edits"},
	},
}
