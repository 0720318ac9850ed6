package main

import (
	"cmp"
	"errors"

	"github.com/spf13/cobra"

	"github.com/routec/routec/compiler/internal/artifact"
	"github.com/routec/routec/compiler/internal/build"
	"github.com/routec/routec/compiler/internal/graph"
)

// projectDir is a command's optional DIR.
func (a *app) projectDir(args []string) string {
	switch {
	case len(args) > 0:
		return args[0]
	case a.bundle != nil:
		return a.bundle.Dir
	}
	return "."
}

// open looks at the project in dir. Under Bazel it has the bundle's generated files and npm packages.
func (a *app) open(dir string) (*build.Project, error) {
	return a.bundle.Open(dir)
}

// builtByBazel is the directory of the build that Bazel has just made of the project in dir, or else empty.
// A command that only reads the result takes that, so that it speaks of exactly what Bazel ships.
func (a *app) builtByBazel(dir string) string {
	if !a.bundle.Builds(dir) {
		return ""
	}
	return a.bundle.Dist
}

// distOf is the directory of the last build of the project in dir.
func (a *app) distOf(dir string) string {
	return cmp.Or(a.builtByBazel(dir), artifact.Dir(dir, ""))
}

// outArgs takes one OUT, which under Bazel may be left out.
func (a *app) outArgs() cobra.PositionalArgs {
	if a.bundle != nil {
		return cobra.MaximumNArgs(1)
	}
	return cobra.ExactArgs(1)
}

// outDir is a command's OUT, or else the build that it reads by default.
func (a *app) outDir(args []string) string {
	if len(args) > 0 {
		return args[0]
	}
	return a.distOf(a.projectDir(nil))
}

// graphOf compiles the graph of the project in dir. It prints diagnostics only if there are errors.
func (a *app) graphOf(dir string) (*graph.Result, error) {
	project, err := a.open(dir)
	if err != nil {
		return nil, err
	}
	saveCache, stopProgress := a.useCache(project), a.showProgress(project)
	result, problems := project.Graph()
	stopProgress()
	saveCache()
	if result == nil {
		return nil, a.report(dir, problems)
	}
	return result, nil
}

// compile builds the project in dir without writing it. It prints diagnostics only if there are errors.
func (a *app) compile(dir string) (*build.Result, error) {
	project, err := a.open(dir)
	if err != nil {
		return nil, err
	}
	result, problems, err := a.withProgress(project)
	if result == nil {
		return nil, errors.Join(err, a.report(dir, problems))
	}
	return result, nil
}
