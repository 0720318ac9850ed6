package hosts

import (
	"math"
	"slices"
	"strings"

	"github.com/routec/routec/compiler/convention"
)

const copilotRoot = "${PLUGIN_ROOT}"

func init() { register(&copilot) }

var copilot = Host{
	Name:    "copilot",
	Title:   "Copilot CLI",
	mcpFile: ".mcp.json",
	loads: []string{
		".github/**", ".lsp.json", ".plugin/**", "SKILL.md", "agents/**", "com.github.copilot/**", "commands/**", "extensions/**",
		"hooks.json", "lsp.json", "marketplace.json", "mcp.json", "plugin.json",
	},
	apps: degraded("Copilot CLI shows a tool's text, and no Apps"),
	documents: map[convention.Kind]document{
		convention.Command: {ignores: []string{"allowed-tools", "model"}},
		convention.Agent:   {ignores: []string{"disallowedTools"}, limit: withoutClaudeModels, toolName: copilotListedTool},
	},
	events: copilotEvents,
	// The tool events use Claude Code's names for Copilot's own tools, none of which has a hyphen.
	// PermissionRequest has the lower-case names, and a slash in an MCP tool's.
	toolClasses: map[string]toolClass{
		"shell":      tools(shellInput, "Bash", "bash", "powershell"),
		"file.read":  tools(object{"path": sampleFile}, "Read", "Grep"),
		"file.write": tools(object{"path": sampleFile, "file_text": "# Notes\n"}, "Write", "Edit", "edit"),
		"mcp":        tools(object{}, ".*-.*", ".*/.*"),
		"agent":      tools(agentInput, "Agent"),
	},
	toolName: func(_, server, tool string) string {
		return strings.ReplaceAll(server+"-"+tool, ".", "-")
	},
	maxToolName:   64,
	MergesTools:   true,
	usesAnthropic: true,
	manifests:     copilotManifests,
	server:        copilotServer,
	hooksFile:     copilotHooksFile,
	Runtime: Runtime{
		Client:            "copilot-cli",
		SessionVariable:   "COPILOT_AGENT_SESSION_ID",
		StartsInWorkspace: true,
		// Copilot would show its model a result's value twice. progressToken is the only key that marks the model's
		// calls.
		Meta:    Meta{ModelCall: "progressToken"},
		Lineage: &Lineage{Parents: ByName, ParentKey: "parent_agent_id", MCPTool: "-", BeforeToolName: "-"},
	},
	install: func(name, dir string, _ bool) []string {
		return []string{"copilot plugin marketplace add " + dir, "copilot plugin install " + name + "@" + name}
	},
}

var (
	copilotSession = []field{
		sends("sessionId", "session_id", "sample-session"),
		sends("cwd", "cwd", sampleRoot),
		sends("agentId", "agent_id", nil),
		sends("agentType", "agent_type", nil),
	}
	// These few events come in camel case, even under the names that ask for snake case.
	copilotCamelSession = slices.Concat([]field{sends("sessionId", "sessionId", "sample-session")}, copilotSession[1:])

	copilotTranscript = sends("transcriptPath", "transcript_path", sampleRoot+"/events.jsonl")
	copilotParent     = sends("parentSessionId", "parent_agent_id", "sample-session")
	copilotStop       = with(copilotSession, copilotTranscript, sends("reentry", "stop_hook_active", false), sends("status", "stop_reason", "end_turn"))
	copilotTool       = with(copilotSession,
		sends("toolName", "tool_name", "Bash"),
		sends("toolInput", "tool_input", shellInput).decoded("input"),
	)
	copilotResult = object{"result_type": "success", "text_result_for_llm": "notes.md\n"}

	// Only PreToolUse takes context in the form that Claude Code does.
	copilotContext = object{"additionalContext": contextText}
)

// UserPromptSubmit and Stop also fire inside a subagent, where they are not the user's prompt or the end of the turn.
var copilotEvents = map[string]event{
	"session/start": {
		native:  "SessionStart",
		note:    "fires with the first prompt",
		fields:  with(copilotSession, sends("source", "source", "new")),
		answers: AnswerForms{Context: copilotContext},
	},
	"session/end": {
		native: "SessionEnd",
		note:   "fires after each prompt with `-p` or `--acp`",
		fields: with(copilotSession, sends("reason", "reason", "complete")),
	},
	"prompt/submit": {
		native:  "UserPromptSubmit",
		note:    "also fires after a denied `stop`, with the denial's reason as the prompt",
		unless:  "agent_id",
		fields:  with(copilotSession, prompt),
		answers: AnswerForms{Deny: block, Context: copilotContext},
	},
	"tool/before": {
		native: "PreToolUse",
		note:   "treats `ask` as a denial when it cannot ask the user, as with `-p`",
		fields: copilotTool,
		answers: AnswerForms{
			Allow: toolDecision(Allow), Ask: toolDecision(Ask), Deny: toolDecision(Deny),
			Rewrite: specific("PreToolUse", object{"updatedInput": newInput}), AllowRewrite: allowedRewrite,
			Context: addsContext("PreToolUse"),
		},
	},
	"tool/after": {
		native:  "PostToolUse",
		note:    "replaces the result with a denial's reason, and also fires for a command that failed",
		fields:  with(copilotTool, sends("toolResponse", "tool_result", copilotResult)),
		answers: AnswerForms{Deny: block, Context: copilotContext},
	},
	"tool/failure": {
		native:  "PostToolUseFailure",
		fields:  with(copilotTool, sends("error", "error", "Path does not exist")),
		answers: AnswerForms{Context: copilotContext},
	},
	"agent/start": {
		native: "SubagentStart",
		fields: slices.Concat(copilotCamelSession, subagentFields,
			[]field{copilotParent, sends("transcriptPath", "transcriptPath", sampleRoot+"/events.jsonl")}),
		answers: AnswerForms{Context: copilotContext},
	},
	"agent/stop": {
		native: "SubagentStop",
		fields: slices.Concat(copilotStop, subagentFields,
			[]field{copilotParent, sends("lastAssistantMessage", "last_assistant_message", "Done.")}),
		answers: AnswerForms{Deny: block},
	},
	"stop":           {native: "Stop", unless: "agent_id", fields: copilotStop, answers: AnswerForms{Deny: block}},
	"compact/before": {native: "PreCompact", fields: with(copilotSession, copilotTranscript, trigger)},
	// Copilot ignores `updatedInput` here, and runs the tool on its old input.
	"permission/request": {
		native:  "PermissionRequest",
		note:    "does not fire for a question about a path outside the workspace",
		fields:  with(copilotCamelSession, sends("toolName", "toolName", "bash"), sends("toolInput", "toolInput", shellInput)),
		answers: AnswerForms{Allow: object{"behavior": Allow}, Deny: object{"behavior": Deny, "message": reasonText}},
	},
	"notification": {native: "Notification", fields: slices.Concat(copilotCamelSession, notificationFields)},
	// With some models Edit is a patch.
	"file/saved": {
		native: "PostToolUse",
		limit:  "sees only the agent's own edits",
		only:   "file.write",
		fields: with(copilotTool,
			sends("", "tool_result", copilotResult),
			sends("filePath", "tool_input.path", nil),
			sends("filePath", "tool_input", nil).decoded("firstPatched"),
			sends("filePaths", "tool_input.path", nil).decoded("list"),
			sends("filePaths", "tool_input", nil).decoded("patched"),
		),
		answers: AnswerForms{Context: copilotContext},
	},
}

func copilotManifests(plugin Plugin) map[string]any {
	return map[string]any{
		".plugin/plugin.json": plugin.identity(),
		".plugin/marketplace.json": object{
			"name": plugin.Name, "owner": object{"name": plugin.Name},
			"plugins": []object{{"name": plugin.Name, "source": "./", "description": plugin.summary()}},
		},
	}
}

func copilotServer(server Server) object {
	secret := func(name string) string { return "${" + name + "}" }
	if server.URL != "" {
		entry := server.remote(secret)
		entry["type"] = "http"
		return entry
	}
	entry := server.stdio(copilotRoot, secret)
	// This is the session's directory. Without it a server starts in the plugin's.
	entry["cwd"] = "."
	if server.Generated {
		entry["timeout"] = min(server.callSeconds()*1000, math.MaxInt32)
	}
	return entry
}

// copilotHooksFile hides the exit code of all but guards, because Copilot denies a tool whenever a hook of it fails.
func copilotHooksFile(hooks []Hook) object {
	events := map[string][]object{}
	for _, hook := range hooks {
		command := `node "` + copilotRoot + "/" + hook.file + `"`
		if !hook.failsClosed() {
			command += "; exit 0"
		}
		handler := object{"type": "command", "command": command, "timeoutSec": hook.timeout}
		if hook.matcher != "" {
			handler["matcher"] = hook.matcher
		}
		events[hook.Native] = append(events[hook.Native], handler)
	}
	return object{"version": 1, "hooks": events}
}

// copilotListedTool is a tool's name in a subagent's `tools`.
func copilotListedTool(_, server, tool string) string {
	return server + "/" + tool
}
