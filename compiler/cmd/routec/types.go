package main

import (
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/routec/routec/compiler/internal/typecheck"
)

func typesCommand(app *app) *cobra.Command {
	return &cobra.Command{
		Use:   "types [DIR]",
		Short: "Write " + typecheck.EnvFile + ", so that editors and tsc know the agent-bundle modules",
		Long: "Write DIR/" + typecheck.EnvFile + ", which declares the agent-bundle modules, the route ids and the providers.\n" +
			"It reads only the root config and the routes' paths, so it works while a route is unfinished.",
		Example: "  routec types && npx tsc",
		Args:    cobra.MaximumNArgs(1),
		RunE:    func(_ *cobra.Command, args []string) error { return app.types(app.projectDir(args)) },
	}
}

func (a *app) types(dir string) error {
	project, err := a.open(dir)
	if err != nil {
		return err
	}
	config, tree, problems := project.Discover()
	if config != nil {
		problems = config.Unaccepted(tree.Routes, problems)
		if err := typecheck.WriteEnv(dir, tree.Routes); err != nil {
			return err
		}
		a.say("Wrote %s", filepath.Join(dir, typecheck.EnvFile))
	}
	return a.report(dir, problems)
}
