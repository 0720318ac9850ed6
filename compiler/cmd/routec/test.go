package main

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/routec/routec/compiler/internal/bundle"
	"github.com/routec/routec/compiler/internal/routetest/runner"
)

func testCommand(app *app) *cobra.Command {
	var names []string
	var harness string
	command := &cobra.Command{
		Use:   "test [DIR | FILE]... [-- NODE-FLAG...]",
		Short: "Run route tests with node:test",
		Long: "Run the *.test.* and *.spec.* files that import node:test, in a project or in the given parts of one.\n" +
			"They are bundled with the routes, and may import agent-bundle/test.",
		Example: `  routec test
  routec test tests/inspect.test.ts --name 'bad input'
  routec test -- --test-reporter=junit
  routec test --harness node_modules/.routec && npx rstest`,
		RunE: func(command *cobra.Command, paths []string) error {
			var flags []string
			if dash := command.ArgsLenAtDash(); dash >= 0 {
				paths, flags = paths[:dash:dash], paths[dash:]
			}
			for _, name := range names {
				flags = append(flags, "--test-name-pattern="+name)
			}
			if len(paths) == 0 {
				paths = []string{app.projectDir(nil)}
			}
			dir, err := runner.EnclosingProject(paths[0])
			if err != nil {
				return badPathIsUsage(err)
			}
			if harness == "" {
				return app.test(dir, paths, flags)
			}
			if len(flags) > 0 {
				return usagef("--harness runs nothing, so it takes no --name and no flags for Node")
			}
			return app.writeHarness(dir, harness)
		},
	}
	command.Flags().StringArrayVar(&names, "name", nil, "run only the tests whose names match this regular `expression`")
	command.Flags().StringVar(&harness, "harness", "", "run nothing, and write agent-bundle/test into this `directory` for another runner")
	return command
}

func badPathIsUsage(err error) error {
	if _, bad := errors.AsType[runner.PathError](err); bad {
		return usageError{err}
	}
	return err
}

func (a *app) test(dir string, paths, flags []string) error {
	project, err := a.open(dir)
	if err != nil {
		return err
	}
	choice, problems, err := runner.Choose(project, dir, paths)
	if err := cmp.Or(a.report(dir, problems), badPathIsUsage(err)); err != nil {
		return err
	}
	if len(choice.LeftOut) > 0 {
		fmt.Fprintf(a.stderr, "Left out %s with no import of node:test, such as %q.\n", plural(len(choice.LeftOut), "test file"), choice.LeftOut[0])
	}
	if len(choice.Tests) == 0 {
		return fmt.Errorf("there are no tests in %s: add a *.test.ts file that imports node:test", strings.Join(paths, ", "))
	}
	saveCache := a.useCache(project)
	built, problems := runner.Build(project, choice.Tests)
	saveCache()
	if err := a.report(dir, problems); err != nil {
		return err
	}
	ctx, stop := interruptible()
	defer stop()
	return failUnless(runner.Run(ctx, built, runner.Options{Dir: dir, Flags: flags, Stdout: a.stdout, Stderr: a.stderr}))
}

func (a *app) writeHarness(dir, out string) error {
	project, err := a.open(dir)
	if err != nil {
		return err
	}
	saveCache := a.useCache(project)
	built, problems := runner.Build(project, nil)
	saveCache()
	if err := a.report(dir, problems); err != nil {
		return err
	}
	if err := uninterrupted(func() error { return runner.WriteHarness(built, out) }); err != nil {
		return err
	}
	a.say("Wrote the harness. Have the runner load agent-bundle/test from %s", filepath.Join(out, bundle.HarnessFile))
	return nil
}
