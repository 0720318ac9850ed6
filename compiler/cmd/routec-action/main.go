// Command routec-action is the tool that routec's Bazel rules run, once per action or as a persistent
// worker. It links none of the command line, so a change there leaves every cached action valid.
package main

import (
	"fmt"
	"os"
	"runtime"
	"strings"

	"github.com/routec/routec/compiler/internal/action"
	"github.com/routec/routec/compiler/internal/action/worker"
)

// headroom is never touched, so it takes no memory. The collector counts it, and so runs seldom while
// the heap is small, as it is between a worker's requests.
const headroom = 128 << 20

func main() {
	ballast := make([]byte, headroom)
	code, err := run(os.Args[1:])
	runtime.KeepAlive(ballast)
	if err != nil {
		fmt.Fprintln(os.Stderr, "routec-action:", err)
		code = 2
	}
	os.Exit(code)
}

func run(args []string) (int, error) {
	runner := action.NewRunner()
	switch {
	case len(args) == 1 && args[0] == "--persistent_worker":
		return 0, worker.Serve(os.Stdin, os.Stdout, runner.Run)
	case len(args) == 1 && strings.HasPrefix(args[0], "@"):
		lines, err := os.ReadFile(args[0][1:])
		if err != nil {
			return 0, err
		}
		args = strings.Split(strings.TrimSuffix(string(lines), "\n"), "\n")
	}
	return runner.Run(args, nil, os.Stderr), nil
}
