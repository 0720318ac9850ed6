package main

import (
	"github.com/spf13/cobra"

	"github.com/routec/routec/compiler/internal/version"
)

func rootCommand(app *app) *cobra.Command {
	root := &cobra.Command{
		Use:   "routec",
		Short: "Compile route files into MCP servers, a CLI, scripts and agent-host plugins",
		Example: `  routec init my-tools && cd my-tools && npm install
  routec build
  routec call main/count '{"text": "one two three"}'
  routec dev`,
		Annotations:   map[string]string{cobra.CommandDisplayNameAnnotation: app.bundle.Command()},
		Version:       version.Number,
		SilenceErrors: true,
		SilenceUsage:  true,
		// Cobra has checked the flags and arguments by now, so a later error is not one of usage.
		PersistentPreRun: func(*cobra.Command, []string) { app.started = true },
	}
	root.PersistentFlags().BoolVar(&app.noCache, "no-cache", false, "neither read nor fill the build cache")
	root.SetIn(app.stdin)
	root.SetOut(app.stdout)
	root.SetErr(app.stderr)
	root.AddCommand(
		buildCommand(app),
		callCommand(app),
		catalogCommand(app),
		checkCommand(app),
		contractCommand(app),
		devCommand(app),
		explainCommand(app),
		hookCommand(app),
		importCommand(app),
		initCommand(app),
		inspectCommand(app),
		packCommand(app),
		signCommand(app),
		testCommand(app),
		typesCommand(app),
		verifyCommand(app),
	)
	return root
}
