package hosts

import (
	"maps"
	"slices"
	"strings"
)

const codexTurnKey = "x-codex-turn-metadata"

func init() { register(&codex) }

var codex = Host{
	Name:    "codex",
	Title:   "Codex",
	mcpFile: ".mcp.json",
	// It makes a skill of each file in commands/, and finds skills at any depth.
	loads:          []string{".agents/**", ".app.json", ".codex-plugin/**", "commands/**", "hooks.json", "mcp.json", "plugin.json"},
	loadsFromSkill: []string{"*/**/SKILL.md", "agents/openai.yaml"},
	apps:           degraded("Codex's command line shows a tool's text, and no Apps"),
	events:         codexEvents,
	// Codex reads files through its shell, so it has no file.read.
	toolClasses: map[string]toolClass{
		"shell":      tools(shellInput, "Bash"),
		"file.write": tools(patchInput, "apply_patch"),
		"mcp":        tools(object{}, "mcp__.*__.*"),
		"agent":      tools(agentInput, "spawn_agent", "Agent"),
	},
	toolName: func(_, server, tool string) string {
		return strings.NewReplacer("-", "_", ".", "_").Replace("mcp__" + server + "__" + tool)
	},
	maxToolName: 64,
	MergesTools: true,
	unseenShell: "write_stdin fires no hook, so a command that is typed into a running shell passes unseen",
	manifests:   codexManifests,
	server:      codexServer,
	hooksFile:   nestedHooksFile(codexHandler),
	Runtime: Runtime{
		Client: "codex-mcp-client",
		Sealed: true,
		Meta: Meta{
			ModelCall: codexTurnKey,
			ToolUseID: []string{"callId"},
			Session:   []string{codexTurnKey + ".session_id", "sessionId"},
			Agent:     []string{codexTurnKey + ".thread_id", "threadId"},
			Parent:    []string{codexTurnKey + ".parent_thread_id"},
		},
		Lineage: &Lineage{
			Parents: BySpawn, SpawnTool: "^Agent$|spawn_agent$", SpawnReturnsEarly: true, MCPTool: "^mcp__", BeforeToolName: "__",
		},
	},
	install: func(name, dir string, hooks bool) []string {
		steps := []string{"codex plugin marketplace add " + dir, "codex plugin add " + name + "@" + name}
		if hooks {
			steps = append(steps, "# Then trust its hooks with /hooks in Codex, and again after each change. Until then they do not run.")
		}
		return steps
	},
}

var (
	codexModel      = sends("model", "model", "sample-model")
	codexCompaction = with(sessionFields, codexModel, sends("turnId", "turn_id", "sample-turn"))
	codexTurn       = with(codexCompaction, permissionMode)
	codexTool       = slices.Concat(codexTurn, shellCall, []field{toolUseID})
)

// If Codex does not know an answer, it runs the tool. So tool/before has no Ask, Allow or Rewrite.
var codexEvents = map[string]event{
	"session/start": {
		native:  "SessionStart",
		fields:  with(sessionFields, codexModel, permissionMode, sends("source", "source", "startup")),
		answers: AnswerForms{Context: addsContext("SessionStart")},
	},
	"session/end": {native: "SessionEnd", fields: with(sessionFields, sends("reason", "reason", "other")), budgetMs: 3000},
	"prompt/submit": {
		native:  "UserPromptSubmit",
		note:    "also fires for the task that a subagent is given",
		fields:  with(codexTurn, prompt),
		answers: AnswerForms{Deny: block, Context: addsContext("UserPromptSubmit")},
	},
	"tool/before": {
		native:  "PreToolUse",
		fields:  with(codexTool, sends("reviewOnly", "review_only", nil)),
		answers: AnswerForms{Deny: toolDecision(Deny), AllowRewrite: allowedRewrite, Context: addsContext("PreToolUse")},
	},
	"tool/after": {
		native:  "PostToolUse",
		fields:  with(codexTool, sends("toolResponse", "tool_response", "notes.md\n")),
		note:    "replaces the result with a denial's reason",
		answers: AnswerForms{Deny: block, Context: addsContext("PostToolUse")},
	},
	"agent/start": {
		native:  "SubagentStart",
		fields:  slices.Concat(codexTurn, subagentFields),
		answers: AnswerForms{Context: addsContext("SubagentStart")},
	},
	"agent/stop": {
		native:  "SubagentStop",
		fields:  slices.Concat(codexTurn, subagentFields, stopFields, []field{agentTranscript}),
		answers: AnswerForms{Deny: block},
	},
	"stop": {native: "Stop", fields: slices.Concat(codexTurn, stopFields), answers: AnswerForms{Deny: block}},
	"compact/before": {
		native:  "PreCompact",
		fields:  with(codexCompaction, trigger),
		answers: AnswerForms{Deny: object{"continue": false, "stopReason": reasonText}},
	},
	"compact/after": {native: "PostCompact", fields: with(codexCompaction, trigger)},
	"permission/request": {
		native: "PermissionRequest",
		fields: slices.Concat(codexTurn, shellCall),
		answers: AnswerForms{
			Allow: permissionDecision(object{"behavior": Allow}),
			Deny:  permissionDecision(object{"behavior": Deny, "message": reasonText}),
		},
	},
	"file/saved": {
		native: "PostToolUse",
		limit:  "sees only the agent's own edits",
		only:   "file.write",
		fields: with(codexTurn, toolUseID,
			sends("toolName", "tool_name", nil),
			sends("toolInput", "tool_input", nil),
			sends("", "tool_response", "Success."),
			sends("filePath", "tool_input.command", nil).decoded("firstPatched"),
			sends("filePaths", "tool_input.command", nil).decoded("patched"),
		),
		answers: AnswerForms{Context: addsContext("PostToolUse")},
	},
}

func codexManifests(plugin Plugin) map[string]any {
	return map[string]any{
		".codex-plugin/plugin.json": plugin.identity(),
		".agents/plugins/marketplace.json": object{
			"name":    plugin.Name,
			"plugins": []object{{"name": plugin.Name, "source": object{"source": "local", "path": "./"}}},
		},
	}
}

// codexServer uses relative paths: Codex expands no variable here, and takes "." for the plugin's directory.
func codexServer(server Server) object {
	if server.URL != "" {
		entry := object{"type": "http", "url": server.URL}
		if server.BearerTokenEnv != "" {
			entry["bearer_token_env_var"] = server.BearerTokenEnv
		}
		return entry
	}
	// Codex stops running a plugin's hooks once any file in it changes. routec's own servers leave the
	// directory before a route loads, and a command is started there only if it has files there.
	if server.Foreign && server.Ships {
		env := map[string]string{"PYTHONDONTWRITEBYTECODE": "1"}
		maps.Copy(env, server.Env)
		server.Env = env
	}
	entry := server.stdio(".", nil)
	if !server.Foreign || server.Ships {
		entry["cwd"] = "."
	}
	names := server.RequiredEnv
	if server.Generated {
		// Codex hides the environment from a server, which must still find the state that the hooks write.
		names = slices.Concat(names, []string{"ROUTEC_STATE_DIR", "XDG_STATE_HOME"})
		if server.HasStore {
			names = append(names, "ROUTEC_STORE")
		}
		// Without this, Codex ends a call after 300 seconds.
		entry["tool_timeout_sec"] = server.callSeconds()
	}
	if len(names) > 0 {
		entry["env_vars"] = names
	}
	return entry
}

// codexHandler leaves failing closed to the shell: Codex has no switch for it, but blocks on exit code 2 with a
// reason. The user's shell may be fish, so anything beyond `||` is left to sh.
func codexHandler(hook Hook) object {
	command := `node "${PLUGIN_ROOT}/` + hook.file + `"`
	handler := object{"type": "command", "command": command, "timeout": hook.timeout}
	if hook.failsClosed() {
		handler["command"] = command + ` || /bin/sh -c 'echo The guard ` + hook.file + ` did not finish. >&2; exit 2'`
		handler["commandWindows"] = command
	}
	return handler
}
