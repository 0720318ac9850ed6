package gazelle_ext

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/bazel-contrib/bazel-gazelle/v2/cmd/gazelle/update"
	"github.com/bazelbuild/bazel-gazelle/language"
	"github.com/rogpeppe/go-internal/testscript"
)

var rewrite = flag.Bool("update", false, "rewrite the golden sections of the scripts")

type anyLanguage = language.Language //nolint:staticcheck // Gazelle runs only this interface

func runGazelle(lang anyLanguage, dir string, args ...string) error {
	return update.Run(context.Background(), []anyLanguage{lang}, dir, args)
}

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"gazelle": func() {
		dir, _ := os.Getwd()
		if err := runGazelle(NewLanguage(), dir, os.Args[1:]...); err != nil {
			if !errors.Is(err, update.ErrDiff) {
				fmt.Fprintln(os.Stderr, err)
			}
			os.Exit(1)
		}
	}})
}

// TestScripts runs the fixtures in testdata/gazelle. Each is a repository in
// which `generate` runs Gazelle and checks that a second run changes nothing,
// and `builds` prints the BUILD files in some directories.
func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir:           filepath.Join("..", "testdata", "gazelle"),
		UpdateScripts: *rewrite,
		Setup: func(env *testscript.Env) error {
			return os.WriteFile(filepath.Join(env.WorkDir, "REPO.bazel"), nil, 0o600)
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"generate": generate, "builds": builds},
	})
}

func generate(ts *testscript.TestScript, _ bool, args []string) {
	ts.Check(ts.Exec("gazelle", args...))
	ts.Check(ts.Exec("gazelle", append([]string{"-mode=diff"}, args...)...))
}

func builds(ts *testscript.TestScript, _ bool, dirs []string) {
	root := os.DirFS(ts.MkAbs("."))
	for _, dir := range dirs {
		ts.Check(fs.WalkDir(root, dir, func(name string, entry fs.DirEntry, err error) error {
			if err == nil && entry.Name() == "BUILD.bazel" {
				fmt.Fprintln(ts.Stdout(), strings.TrimSpace("### "+name+"\n"+ts.ReadFile(name)))
			}
			return err
		}))
	}
}
