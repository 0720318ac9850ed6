package convention

import "github.com/routec/routec/compiler/declare"

// CLI is a command of the generated command line.
const CLI Kind = "cli"

func init() {
	declareKind(Spec{
		Kind: CLI, Order: 80, Prefix: "cli", Folder: "cli", Nests: true,
		Configured: true, Callable: true, Wrapped: true, entries: ownerEntry,
		Keys: declare.Keys{
			{
				Name: "aliases", Shape: declare.SetOf(NameShape), Change: declare.By(declare.RuleSet), NoDefault: true,
				Doc: "Other names for the command's last word.",
			},
			{
				Name: "positionals", Shape: declare.SetOf(declare.FilledText), Change: declare.Neutral,
				Doc: "The input's properties that are given by position, in order.",
			},
		},
		Noun: "command", ConfigType: "CliConfig", Receives: "[`{input, signal}`](cli.md)", Paths: "`cli/<a>/<b>`", IDs: "`cli:<a>/<b>`",
		Workbench: Presentation{One: "Command", Many: "Commands", Icon: "m3 4.5 3.5 3.5L3 11.5M8.5 12H13", Color: "good", Trial: "Run"},
	})
}

// IsCommand reports whether a route is a command of the generated CLI.
func IsCommand(kind Kind, config map[string]any) bool {
	return kind == CLI || kind == Tool && config["cli"] == true
}
