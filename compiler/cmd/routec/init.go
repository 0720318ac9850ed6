package main

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/routec/routec/compiler/diag"
	"github.com/routec/routec/compiler/internal/scaffold"
)

func initCommand(app *app) *cobra.Command {
	var bazel bool
	var from, template string
	command := &cobra.Command{
		Use:   "init DIR",
		Short: "Start a project with a tool, a prompt and a test",
		Long: `Start a project with a tool, a prompt and a test. No file is ever overwritten.

The template "service" starts a server to deploy instead: on PostgreSQL, with OAuth,
an audit line, a rate limit, masked errors and traces.`,
		Example: `  routec init my-tools
  routec init notes --template service
  routec init my-tools --bazel --from ~/src/routec`,
		Args: cobra.ExactArgs(1),
		RunE: func(_ *cobra.Command, args []string) (err error) {
			project := scaffold.Project{Name: scaffold.NameFor(args[0])}
			if project.Template, err = scaffold.FindTemplate(template); err != nil {
				return usageError{err}
			}
			if bazel {
				if project.Bazel, err = scaffold.FindSource(from); err != nil {
					return usageError{err}
				}
			} else if from != "" {
				return usagef("--from goes with --bazel")
			}
			return app.scaffold(args[0], project)
		},
	}
	command.Flags().StringVar(&template, "template", scaffold.Templates[0].Name, "the `kind` of project: basic or service")
	command.Flags().BoolVar(&bazel, "bazel", false, "add a Bazel module with a Gazelle target")
	command.Flags().StringVar(&from, "from", "", "the `directory or git URL` from which Bazel gets routec (default: the clone that this routec was built in)")
	return command
}

const (
	plainSteps = "routec build\n  routec call %s\n  routec test\n  routec dev"
	bazelSteps = "bazel run //:gazelle\n  bazel test //...\n  bazel run //:bundle -- call %s"
)

func (a *app) scaffold(dir string, project scaffold.Project) error {
	written, err := project.Create(dir)
	if err != nil {
		return err
	}
	steps := plainSteps
	if project.Bazel != nil {
		steps = bazelSteps
	}
	if len(written) == 0 {
		a.say("%s already has every file, so nothing was written.\n", dir)
	} else {
		a.say("Wrote %s to %s:\n  %s\n", plural(len(written), "file"), dir, strings.Join(written, "\n  "))
	}
	a.say("Next:\n  cd %s\n  npm install\n  %s", diag.ShellWord(dir), fmt.Sprintf(steps, project.Template.SampleCall))
	return nil
}
