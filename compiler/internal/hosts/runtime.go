package hosts

// Runtime is what the code in an artifact must know of a host. It is generated into runtime/src/hosts.gen.ts,
// and every artifact has every host's, because any host may call a server of any target.
type Runtime struct {
	// Client is the `clientInfo.name` that the host gives an MCP server.
	Client string `json:"client,omitempty"`
	// These variables are in the environment of a server that the host starts.
	SessionVariable   string `json:"sessionVariable,omitempty"`
	WorkspaceVariable string `json:"workspaceVariable,omitempty"`
	// StartsInWorkspace says that the host starts the target's servers in the session's directory, and names it in no other way.
	StartsInWorkspace bool `json:"startsInWorkspace,omitempty"`
	// Sealed says that the host stops running a plugin's hooks once any file of the plugin changes.
	Sealed bool `json:"sealed,omitempty"`
	Meta   Meta `json:"meta,omitzero"`
	// Lineage is nil for a host without hooks.
	Lineage *Lineage `json:"lineage,omitempty"`
}

// Meta says what the host puts in the `_meta` of a call. A list holds paths with dots, and the first with a value wins.
type Meta struct {
	// ModelCall is the key that marks a call as the model's. It is set for a host that would not show its model
	// a result's blocks and `structuredContent` once each, so the value is sent as one more block instead.
	ModelCall string `json:"modelCall,omitempty"`
	// ToolUseID is the id that the call had in its hooks.
	ToolUseID []string `json:"toolUseId,omitempty"`
	// Session is the root's id, Agent the caller's, and Parent that of the agent which started the caller.
	Session []string `json:"session,omitempty"`
	Agent   []string `json:"agent,omitempty"`
	Parent  []string `json:"parent,omitempty"`
}

// Lineage says how the tree of agents follows from a host's hooks.
type Lineage struct {
	Parents Parents `json:"parents"`
	// SpawnTool is a regular expression for the tools that start a subagent, where Parents is BySpawn.
	SpawnTool string `json:"spawnTool,omitempty"`
	// SpawnReturnsEarly says that such a tool may return before its subagent starts.
	SpawnReturnsEarly bool `json:"spawnReturnsEarly,omitempty"`
	// MCPTool is a regular expression for a hook's names of MCP tools, which end in BeforeToolName and the tool's own.
	MCPTool        string `json:"mcpTool"`
	BeforeToolName string `json:"beforeToolName"`
	// ParentKey is the key of a payload that names a subagent's parent, where Parents is ByName.
	ParentKey string `json:"parentKey,omitempty"`
	// Where Parents is ByConversation, these keys of a payload name the call that started the conversation, and
	// the conversation of a subagent that stops.
	SpawnCallKey    string `json:"spawnCallKey,omitempty"`
	ChildSessionKey string `json:"childSessionKey,omitempty"`
}

// Parents is how a host lets a subagent's parent be found.
type Parents string

const (
	// BySpawn means that events carry the root's session and name no parent, which is whoever has a spawn open.
	BySpawn Parents = "spawn"
	// ByName means that every event of a subagent names it and its parent, and that none names the root.
	ByName Parents = "name"
	// ByConversation means that a subagent is announced under one id, and then sends its events under a new session.
	ByConversation Parents = "conversation"
)
