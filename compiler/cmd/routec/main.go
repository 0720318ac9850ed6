// Command routec compiles a tree of TypeScript route files into MCP servers, a CLI, scripts and hooks.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"github.com/routec/routec/compiler/diag"
	"github.com/routec/routec/compiler/internal/bazelrun"
	_ "github.com/routec/routec/compiler/internal/headroom" // for its effect on the collector
)

func main() {
	os.Exit(run())
}

// run gives the exit code: 0 for success, 1 for a diagnostic or a failed check, 2 for wrong usage.
func run() int {
	bundle, err := bazelrun.FromEnvironment()
	if err != nil {
		fmt.Fprintf(os.Stderr, "routec: %s\n", diag.Printable(err.Error()))
		return 1
	}
	app := &app{stdin: os.Stdin, stdout: os.Stdout, stderr: os.Stderr, bundle: bundle}
	defer app.saving.Wait()
	command, err := rootCommand(app).ExecuteC()
	_, misused := errors.AsType[usageError](err)
	switch {
	case err == nil:
		return 0
	case errors.Is(err, errReported):
		return 1
	case misused || !app.started:
		fmt.Fprintf(app.stderr, "routec: %v\nRun '%s --help' for usage.\n", err, command.CommandPath())
		return 2
	}
	fmt.Fprintf(app.stderr, "routec: %s\n", diag.Printable(err.Error()))
	return 1
}

// interruptible is a context that ends on Ctrl-C, SIGTERM or the closing of the terminal, for a command that has to clean up.
func interruptible() (context.Context, context.CancelFunc) {
	return signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
}

// uninterrupted writes an output directory to the end, as an interrupt would leave it between two builds.
func uninterrupted(write func() error) error {
	_, stop := interruptible()
	defer stop()
	return write()
}
