package main

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/routec/routec/compiler/internal/fixture"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"routec": main})
}

// TestScripts runs each file of testdata/script: a tree, commands and their expected output.
// $WORK has the repository's node_modules, and $REPO is the repository.
func TestScripts(t *testing.T) {
	modules := fixture.NodeModules(t)
	testscript.Run(t, testscript.Params{
		Dir: "testdata/script",
		Setup: func(env *testscript.Env) error {
			env.Setenv("REPO", fixture.Root())
			return os.Symlink(modules, filepath.Join(env.WorkDir, "node_modules"))
		},
	})
}
