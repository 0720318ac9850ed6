package main

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/rogpeppe/go-internal/testscript"
	"github.com/spf13/cobra"

	"github.com/routec/routec/compiler/internal/cache"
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
		Dir:  "testdata/script",
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"list-tools": listTools},
		Setup: func(env *testscript.Env) error {
			env.Setenv("REPO", fixture.Root())
			env.Setenv(cache.DirVariable, t.TempDir())
			return os.Symlink(modules, filepath.Join(env.WorkDir, "node_modules"))
		},
	})
}

// listTools prints the names of the tools that the Go SDK's client gets from a built server.
func listTools(ts *testscript.TestScript, _ bool, args []string) {
	transport := &mcp.CommandTransport{Command: exec.Command("node", ts.MkAbs(args[0]))}
	session, err := mcp.NewClient(&mcp.Implementation{Name: "test", Version: "1"}, nil).Connect(context.Background(), transport, nil)
	ts.Check(err)
	defer session.Close()
	for tool, err := range session.Tools(context.Background(), nil) {
		ts.Check(err)
		fmt.Fprintln(ts.Stdout(), tool.Name)
	}
}

func TestEveryCommandHasAnExample(t *testing.T) {
	for commands := []*cobra.Command{rootCommand(&app{})}; len(commands) > 0; commands = commands[1:] {
		command := commands[0]
		if !strings.Contains(command.Example, command.CommandPath()) {
			t.Errorf("%s has no example of its own", command.CommandPath())
		}
		commands = append(commands, command.Commands()...)
	}
}
