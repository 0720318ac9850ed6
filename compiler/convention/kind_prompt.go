package convention

import "github.com/routec/routec/compiler/declare"

// Prompt is a prompt of an MCP server.
const Prompt Kind = "prompt"

func init() {
	declareKind(Spec{
		Kind: Prompt, Order: 30, Prefix: "prompt", Folder: "prompts", InServer: true, Joins: true,
		Configured: true, Callable: true, Wrapped: true, entries: ownerEntry,
		Keys: declare.Keys{nameKey(declare.FilledText, declare.Neutral), scopesKey},
		Noun: "prompt", ConfigType: "PromptConfig", Receives: "`{input, signal}`",
		Workbench: Presentation{One: "Prompt", Many: "Prompts", Icon: "M2.5 3h11v8H7l-3 2.5V11H2.5z", Color: "teal", Trial: "Run"},
	})
}
