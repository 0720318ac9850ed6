package convention

import (
	"strings"

	"github.com/routec/routec/compiler/declare"
)

// Tool is a tool of an MCP server.
const Tool Kind = "tool"

func init() {
	declareKind(Spec{
		Kind: Tool, Order: 10, Prefix: "tool", Folder: "tools", InServer: true, Joins: true,
		Configured: true, Callable: true, Wrapped: true,
		Keys: declare.Keys{
			nameKey(NameShape, declare.By(declare.RuleName)),
			{
				Name: "annotations", Change: declare.By(declare.RuleAnnotations), Doc: "MCP's hints about what the tool does.",
				Shape: declare.Object(declare.Keys{
					{Name: "title", Shape: declare.Text},
					{Name: "readOnlyHint", Shape: declare.Flag},
					{Name: "destructiveHint", Shape: declare.Flag},
					{Name: "idempotentHint", Shape: declare.Flag},
					{Name: "openWorldHint", Shape: declare.Flag},
				}),
			},
			{
				Name: "app", Shape: declare.FilledText, Change: declare.By(declare.RuleGrant),
				Doc: "The name of the [App](apps.md), on the same server, that shows this tool's result.",
			},
			{
				Name: "cli", Shape: declare.Flag, Change: declare.By(declare.RuleGrant), InBuildFile: true,
				Doc: "Also makes the tool a command of the [CLI](cli.md).",
			},
			{
				Name: "task", Shape: declare.Flag, Change: declare.By(declare.RuleGrant),
				Doc: "Runs the tool as a [task](tasks.md), which outlives the call, for clients that support tasks.",
			},
			scopesKey,
			pinKey,
		},
		KeyHint: func(key string) string {
			if strings.HasSuffix(key, "Hint") {
				return "put it inside `annotations`"
			}
			return ""
		},
		entries: func(route Route, config map[string]any) []string {
			if IsCommand(Tool, config) {
				return []string{CLIEntry, ServerEntry(route.Server)}
			}
			return ownerEntry(route, config)
		},
		Noun: "tool", ConfigType: "ToolConfig", Receives: "`{input, signal}`",
		Remedy:    "shorten the tool's, the server's or the plugin's name, or ",
		Workbench: Presentation{One: "Tool", Many: "Tools", Icon: "M9 1.5 3 9h4.5L7 14.5 13 7H8.5z", Color: "accent", Trial: "Run"},
	})
}
