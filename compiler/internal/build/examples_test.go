package build

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/routec/routec/compiler/convention"
	"github.com/routec/routec/compiler/diag"
	"github.com/routec/routec/compiler/internal/fixture"
)

func TestExamplesBuildWithNoWarning(t *testing.T) {
	examples := filepath.Join(fixture.Root(), "examples")
	configs, _ := filepath.Glob(filepath.Join(examples, "*", convention.ConfigFile))

	// In a copy of the monorepo, the repository's packages and two files stand in for what Bazel supplies.
	monorepo := fixture.Project(t, `-- version/version.gen.ts --
export const version = '1.0.0';
-- agents/support/src/plans.gen.ts --
export const responseHours = { free: 1 };
`)
	if err := os.CopyFS(monorepo, os.DirFS(filepath.Join(examples, "monorepo"))); err != nil {
		t.Fatal(err)
	}
	agents, _ := fs.Glob(os.DirFS(monorepo), "agents/*/"+convention.ConfigFile)
	if len(configs) == 0 || len(agents) == 0 {
		t.Fatal("found no examples")
	}
	for _, agent := range agents {
		configs = append(configs, filepath.Join(monorepo, agent))
	}

	for _, config := range configs {
		dir := filepath.Dir(config)
		t.Run(filepath.Base(dir), func(t *testing.T) {
			t.Parallel()
			project, err := Open(dir)
			if err != nil {
				t.Fatal(err)
			}
			_, problems, err := project.Build()
			if err != nil || slices.ContainsFunc(problems, func(d diag.Diagnostic) bool { return d.Severity != diag.Notice }) {
				t.Errorf("%v\n%v", err, problems)
			}
		})
	}
}
