package hosts

import (
	"math"
	"slices"
	"strings"

	"github.com/routec/routec/compiler/convention"
)

const claudeRoot = "${CLAUDE_PLUGIN_ROOT}"

func init() { register(&claude) }

var claude = Host{
	Name:    "claude",
	Title:   "Claude Code",
	mcpFile: ".mcp.json",
	loads: []string{
		".lsp.json", "SKILL.md", "agents/**", "bin/**", "commands/**", "monitors/**", "output-styles/**", "settings.json", "themes/**", "workflows/**",
	},
	apps:      degraded("Claude Code shows a tool's text, and no Apps"),
	documents: map[convention.Kind]document{convention.Command: {}, convention.Agent: {}},
	events:    claudeEvents,
	toolClasses: map[string]toolClass{
		"shell":      tools(shellInput, "Bash", "PowerShell"),
		"file.read":  tools(readInput, "Read", "Grep"),
		"file.write": tools(writeInput, "Write", "Edit", "MultiEdit", "NotebookEdit"),
		"mcp":        tools(object{}, "mcp__.*__.*"),
		"agent":      tools(agentInput, "Agent", "Task"),
	},
	toolName: func(plugin, server, tool string) string {
		return strings.ReplaceAll("mcp__plugin_"+plugin+"_"+server+"__"+tool, ".", "_")
	},
	maxToolName:   64,
	MergesTools:   true,
	usesAnthropic: true,
	manifests:     claudeManifests,
	server:        claudeServer,
	hooksFile:     nestedHooksFile(claudeHandler),
	Runtime: Runtime{
		Client:            "claude-code",
		SessionVariable:   "CLAUDE_CODE_SESSION_ID",
		WorkspaceVariable: "CLAUDE_PROJECT_DIR",
		Meta:              Meta{ModelCall: "claudecode/toolUseId", ToolUseID: []string{"claudecode/toolUseId"}},
		Lineage:           &Lineage{Parents: BySpawn, SpawnTool: "^(Agent|Task)$", MCPTool: "^mcp__", BeforeToolName: "__"},
	},
	install: func(name, dir string, _ bool) []string {
		return []string{"claude plugin marketplace add " + dir, "claude plugin install " + name + "@" + name}
	},
}

var (
	claudeSession = with(sessionFields, sends("model", "model", nil))
	claudeTurn    = with(claudeSession, permissionMode, sends("turnId", "prompt_id", "sample-turn"))
	claudeTool    = slices.Concat(claudeTurn, shellCall, []field{toolUseID})
	claudeElapsed = sends("durationMs", "duration_ms", 12)
)

// Context on Stop and SubagentStop would keep the agent working, which is a decision, so they take none.
var claudeEvents = map[string]event{
	"session/start": {
		native:  "SessionStart",
		fields:  with(claudeSession, sends("source", "source", "startup")),
		answers: AnswerForms{Context: addsContext("SessionStart")},
	},
	"session/end": {native: "SessionEnd", fields: with(claudeSession, sends("reason", "reason", "other")), budgetMs: 1500},
	"prompt/submit": {
		native:  "UserPromptSubmit",
		fields:  with(claudeTurn, prompt),
		answers: AnswerForms{Deny: block, Context: addsContext("UserPromptSubmit")},
	},
	"tool/before": {
		native: "PreToolUse",
		fields: claudeTool,
		answers: AnswerForms{
			Allow: toolDecision(Allow), Ask: toolDecision(Ask), Deny: toolDecision(Deny),
			Rewrite: specific("PreToolUse", object{"updatedInput": newInput}), AllowRewrite: allowedRewrite,
			Context: addsContext("PreToolUse"),
		},
	},
	"tool/after": {
		native:  "PostToolUse",
		fields:  with(claudeTool, sends("toolResponse", "tool_response", object{"stdout": "notes.md\n"}), claudeElapsed),
		note:    "gives a denial's reason to the model as feedback",
		answers: AnswerForms{Deny: block, Context: addsContext("PostToolUse")},
	},
	"tool/failure": {
		native:  "PostToolUseFailure",
		fields:  with(claudeTool, sends("error", "error", "Exit code 1"), sends("interrupted", "is_interrupt", false), claudeElapsed),
		answers: AnswerForms{Context: addsContext("PostToolUseFailure")},
	},
	"agent/start": {
		native:  "SubagentStart",
		fields:  slices.Concat(claudeTurn, subagentFields),
		answers: AnswerForms{Context: addsContext("SubagentStart")},
	},
	"agent/stop": {
		native:  "SubagentStop",
		fields:  slices.Concat(claudeTurn, subagentFields, stopFields, []field{agentTranscript}),
		answers: AnswerForms{Deny: block},
	},
	"stop":           {native: "Stop", fields: slices.Concat(claudeTurn, stopFields), answers: AnswerForms{Deny: block}},
	"compact/before": {native: "PreCompact", fields: with(claudeTurn, trigger), answers: AnswerForms{Deny: block}},
	"compact/after":  {native: "PostCompact", fields: with(claudeTurn, trigger, sends("summary", "compact_summary", "The files were listed."))},
	"permission/request": {
		native: "PermissionRequest",
		fields: slices.Concat(claudeTurn, shellCall),
		answers: AnswerForms{
			Allow:        permissionDecision(object{"behavior": Allow}),
			AllowRewrite: permissionDecision(object{"behavior": Allow, "updatedInput": newInput}),
			Deny:         permissionDecision(object{"behavior": Deny, "message": reasonText}),
		},
	},
	"notification":      {native: "Notification", fields: slices.Concat(claudeSession, notificationFields)},
	"permission/denied": {native: "PermissionDenied", fields: with(claudeTool, sends("reason", "reason", "It leaves the workspace."))},
	"file/changed": {
		native: "FileChanged",
		fields: with(claudeSession, sends("filePath", "file_path", sampleFile), sends("change", "event", "change")),
		// A plugin's matcher only filters the events. To start a watcher, a SessionStart hook must name the files.
		companions: []Companion{{Native: "SessionStart", Watch: specific("SessionStart", object{"watchPaths": watchedPaths})}},
	},
	"config/change": {
		native:  "ConfigChange",
		note:    "does not apply a denied change to the session, but leaves the file as it is, and reads all of it again at the next change that is not denied",
		fields:  with(claudeSession, sends("source", "source", "project_settings"), sends("filePath", "file_path", sampleRoot+"/.claude/settings.json")),
		answers: AnswerForms{Deny: block},
	},
	"stop/failure": {
		native: "StopFailure",
		fields: with(claudeTurn, sends("error", "error", "rate_limit"), sends("errorDetails", "error_details", nil),
			sends("lastAssistantMessage", "last_assistant_message", "API Error: 429")),
	},
	// Not FileChanged, which watches only files that are named in advance. That event is file/changed.
	"file/saved": {
		native: "PostToolUse",
		limit:  "sees only the agent's own edits",
		only:   "file.write",
		fields: with(claudeTurn, toolUseID,
			sends("toolName", "tool_name", nil),
			sends("toolInput", "tool_input", nil),
			sends("", "tool_response", object{"filePath": sampleFile}),
			sends("filePath", "tool_input.file_path", nil),
			sends("filePath", "tool_input.notebook_path", nil),
			sends("filePaths", "tool_input.file_path", nil).decoded("list"),
			sends("filePaths", "tool_input.notebook_path", nil).decoded("list"),
		),
		answers: AnswerForms{Context: addsContext("PostToolUse")},
	},
}

// claudeManifests does not name the hooks file: it loads by default, and some versions refuse it twice.
func claudeManifests(plugin Plugin) map[string]any {
	manifest := plugin.identity()
	manifest["description"], manifest["author"] = plugin.summary(), object{"name": plugin.Name}
	return map[string]any{
		".claude-plugin/plugin.json": manifest,
		".claude-plugin/marketplace.json": object{
			"name": plugin.Name, "owner": object{"name": plugin.Name}, "description": plugin.summary(),
			"plugins": []object{{"name": plugin.Name, "source": "./", "description": plugin.summary()}},
		},
	}
}

func claudeServer(server Server) object {
	secret := func(name string) string { return "${" + name + "}" }
	if server.URL == "" {
		entry := server.stdio(claudeRoot, secret)
		// Its own limits exceed the default. This key overrides the user's, so it is written only when needed.
		if server.LongestCallMs > defaultCallMs {
			entry["timeout"] = min(server.callSeconds()*1000, math.MaxInt32)
		}
		return entry
	}
	entry := server.remote(secret)
	entry["type"] = "http"
	return entry
}

// claudeHandler has `args`, so no shell reads the plugin's path.
func claudeHandler(hook Hook) object {
	handler := object{"type": "command", "command": "node", "args": []string{claudeRoot + "/" + hook.file}, "timeout": hook.timeout}
	if hook.failsClosed() {
		handler["onFailure"] = "block"
	}
	return handler
}
