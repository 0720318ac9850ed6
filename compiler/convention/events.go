package convention

import "slices"

// EventType is what an event means, whatever the host. Each host that has the event adds a row in its own file.
type EventType struct {
	// Name is the route's path under events/.
	Name string
	// When says when the event fires.
	When string
	// Decisions are what a route may decide on most hosts.
	Decisions []string
	// Rare decisions work on only a host or two. A host that lacks one degrades only a route that lists it.
	Rare []string
	// OfTool events concern one tool call, and take `tools`.
	OfTool bool
	// OfFiles events concern the files that a route names in `files`.
	OfFiles bool
	// Rewrites says that a route may give `updatedInput`.
	Rewrites bool
	// DenialSteers says that a denial does more than refuse. It replaces a tool's result, keeps the agent working on
	// its reason, or keeps stricter settings out. So gaining such a denial is not narrowing.
	DenialSteers bool
	// Lineage events have a hook when the root config has `lineage: true`, with or without a route.
	Lineage bool
	// Fields are in its payload beside CommonFields.
	Fields []EventField
}

// EventField is a value of an event's payload, in the terms that all hosts share.
type EventField struct {
	Name string
	// Type is written in TypeScript.
	Type string
	Doc  string
}

// EventTypes declares every event.
var EventTypes = []EventType{
	{Name: "session/start", When: "a session starts or resumes", Lineage: true, Fields: textFields("source")},
	{Name: "session/end", When: "a session ends", Lineage: true, Fields: textFields("reason")},
	{Name: "prompt/submit", When: "the user sends a prompt", Decisions: []string{"deny"}, Fields: textFields("prompt")},
	{
		Name: "tool/before", When: "a tool is about to run",
		Decisions: []string{"allow", "ask", "deny"}, OfTool: true, Rewrites: true, Lineage: true,
		Fields: toolCallFields(EventField{Name: "reviewOnly", Type: "boolean"}),
	},
	{
		Name: "tool/after", When: "a tool has run",
		Rare: []string{"deny"}, DenialSteers: true, OfTool: true, Lineage: true,
		Fields: toolCallFields(EventField{Name: "toolResponse", Type: "unknown"}, durationField),
	},
	{
		Name: "tool/failure", When: "a tool has failed", OfTool: true,
		Fields: toolCallFields(textField("error"), EventField{Name: "interrupted", Type: "boolean"}, durationField),
	},
	{
		Name: "agent/start", When: "a subagent starts",
		Rare: []string{"deny"}, Lineage: true, Fields: textFields("parentSessionId", "toolUseId"),
	},
	{
		Name: "agent/stop", When: "a subagent is about to stop",
		Decisions: []string{"deny"}, DenialSteers: true, Lineage: true, Fields: stopFields("parentSessionId", "agentTranscriptPath"),
	},
	{Name: "stop", When: "the agent is about to end its turn", Decisions: []string{"deny"}, DenialSteers: true, Fields: stopFields()},
	{Name: "compact/before", When: "the conversation is about to be compacted", Decisions: []string{"deny"}, Fields: textFields("trigger")},
	{Name: "compact/after", When: "the conversation has been compacted", Fields: textFields("trigger", "summary")},
	{
		Name: "permission/request", When: "the host would ask the user about a tool",
		Decisions: []string{"allow", "deny"}, OfTool: true, Rewrites: true,
		Fields: []EventField{textField("toolName"), toolInputField},
	},
	{
		Name: "file/saved", When: "the agent has written a file",
		Fields: toolCallFields(
			EventField{Name: "filePath", Type: "string", Doc: "One patch may save several files. This is the first of `filePaths`."},
			EventField{Name: "filePaths", Type: "readonly string[]"},
		),
	},
	{Name: "workspace/open", When: "a workspace opens"},
	{Name: "notification", When: "the host notifies the user", Fields: textFields("message", "title", "notificationType")},
	{Name: "permission/denied", When: "the host's automatic mode has refused a tool", OfTool: true, Fields: toolCallFields(textField("reason"))},
	{Name: "file/changed", When: "a file in `files` changes, whoever changed it", OfFiles: true, Fields: textFields("filePath", "change")},
	{
		Name: "config/change", When: "the host's settings change in a session",
		Decisions: []string{"deny"}, DenialSteers: true, Fields: textFields("source", "filePath"),
	},
	{Name: "stop/failure", When: "a turn ends in an error of the model's API", Fields: textFields("error", "errorDetails", "lastAssistantMessage")},
}

// CommonFields may be in the payload of any event.
var CommonFields = slices.Concat(
	textFields("sessionId", "turnId", "cwd"),
	[]EventField{{Name: "workspaceRoots", Type: "readonly string[]"}},
	textFields("transcriptPath", "model", "permissionMode"),
	[]EventField{{Name: "agentId", Type: "string", Doc: "The subagent that the event is about, or comes from."}, textField("agentType")},
)

var (
	toolInputField = EventField{Name: "toolInput", Type: "Readonly<Record<string, unknown>>", Doc: "The tool's arguments, in the host's own shape."}
	durationField  = EventField{Name: "durationMs", Type: "number"}
)

func textField(name string) EventField {
	return EventField{Name: name, Type: "string"}
}

func textFields(names ...string) []EventField {
	var fields []EventField
	for _, name := range names {
		fields = append(fields, textField(name))
	}
	return fields
}

func toolCallFields(more ...EventField) []EventField {
	return append([]EventField{textField("toolName"), toolInputField, textField("toolUseId")}, more...)
}

func stopFields(more ...string) []EventField {
	reentry := EventField{Name: "reentry", Type: "boolean", Doc: "The agent is already working on because a hook refused to let it stop."}
	return slices.Concat([]EventField{reentry}, textFields("lastAssistantMessage", "status"), textFields(more...))
}

// The names of all events, and of those that keep the lineage.
var (
	Events        = eventNames(func(EventType) bool { return true })
	LineageEvents = eventNames(func(event EventType) bool { return event.Lineage })
)

func eventNames(wanted func(EventType) bool) []string {
	var names []string
	for _, event := range EventTypes {
		if wanted(event) {
			names = append(names, event.Name)
		}
	}
	return names
}

// EventNamed finds an event. An unknown one has no decisions and no fields.
func EventNamed(name string) EventType {
	for _, event := range EventTypes {
		if event.Name == name {
			return event
		}
	}
	return EventType{Name: name}
}
