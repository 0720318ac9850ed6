package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"strings"
	"sync"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/routec/routec/compiler/diag"
	"github.com/routec/routec/compiler/internal/artifact"
	"github.com/routec/routec/compiler/internal/dev"
	"github.com/routec/routec/compiler/internal/dev/session"
	"github.com/routec/routec/compiler/internal/hosts"
)

const defaultDevPort = 4870

// devRun is one use of `routec dev`.
type devRun struct {
	*app
	dir, out, stdio, host string
	port                  int
	printing              sync.Mutex
}

func devCommand(app *app) *cobra.Command {
	run := &devRun{app: app}
	command := &cobra.Command{
		Use:   "dev [DIR]",
		Short: "Rebuild on every save, and serve the Workbench and the MCP servers",
		Long: "Keep DIR/dist built as files change, and serve the Workbench and a URL for each MCP server on loopback.\n" +
			"Clients stay connected across rebuilds. While the source has errors, the last good build keeps serving.\n" +
			"The URLs hold a token that is new on each run, unless ROUTEC_DEV_TOKEN sets it.",
		Example: `  routec dev
  routec dev tools/curator --port 0
  claude mcp add curator -- routec dev --stdio curator "$PWD"`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			run.dir = app.projectDir(args)
			if err := run.check(); err != nil {
				return err
			}
			opened, err := run.open(command.Flags().Changed("port"))
			if err != nil {
				return err
			}
			defer opened.Close()
			ctx, stop := interruptible()
			defer stop()
			return opened.Serve(ctx)
		},
	}
	command.Flags().IntVar(&run.port, "port", defaultDevPort, "listen on this `port` of 127.0.0.1; 0 picks a free one")
	command.Flags().StringVar(&run.out, "out", "", "build into this `directory` instead")
	command.Flags().StringVar(&run.stdio, "stdio", "", "serve only this `server`, on stdin and stdout, for a host's config")
	command.Flags().StringVar(&run.host, "target", "", "serve MCP as built for this `target` (default: "+hosts.Default+", or else the first)")
	completeFlag(command, "target", hosts.Names()...)
	command.MarkFlagsMutuallyExclusive("stdio", "port")
	command.MarkFlagsMutuallyExclusive("stdio", "out")
	return command
}

func (r *devRun) check() error {
	if r.host != "" && hosts.Named(r.host) == nil {
		return usagef("there is no target %q; use %s", r.host, oneOf(hosts.Names()))
	}
	if r.port < 0 || r.port > 65535 {
		return usagef("--port takes a number from 0 to 65535, not %d", r.port)
	}
	return nil
}

func (r *devRun) open(portChosen bool) (*session.Session, error) {
	options := session.Options{Dir: r.dir, Bundle: r.bundle, Store: r.store(), Target: r.host, Log: r.log, Report: r.narrate}
	if r.out == "" && r.bundle.Builds(r.dir) {
		r.out = r.bundle.DevDir()
	}
	if r.stdio == "" {
		return session.OpenHTTP(options, session.HTTP{Out: artifact.Dir(r.dir, r.out), Port: r.port, OrAnyPort: !portChosen})
	}
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE) // A host that has gone also ends stdin.
	protocol := r.stdout
	r.stdout = r.stderr
	return session.OpenStdio(options, session.Stdio{Server: r.stdio, In: r.stdin, Out: protocol})
}

func (r *devRun) log(line []byte) {
	r.printing.Lock()
	defer r.printing.Unlock()
	fmt.Fprintf(r.stderr, "%s\n", line)
}

// narrate prints an attempt's diagnostics, and then one line on how it ended.
func (r *devRun) narrate(attempt session.Attempt) {
	r.printing.Lock()
	defer r.printing.Unlock()
	failed := errors.Is(r.printProblems(r.dir, attempt.Problems), errReported)
	// The URL comes after the first build's diagnostics, which could otherwise push it off the screen.
	if attempt.PageURL != "" && attempt.Before == nil {
		r.say("Workbench: %s", attempt.PageURL)
	}
	for _, endpoint := range attempt.NewServers {
		r.say("MCP %s: %s", endpoint.Server, endpoint.URL)
	}
	switch b := attempt.After; {
	case failed && b == nil:
		r.say("Build failed; waiting for a change")
	case failed:
		r.say("Build failed; the last good build keeps serving")
	case b == attempt.Before:
		r.say("Rebuilt nothing: the source gives the last good build")
	case attempt.Before == nil:
		r.say("Built %s %s in %d ms: %s", b.Graph.Plugin.Name, b.Graph.Plugin.Version, b.Took.Milliseconds(), countRoutes(b.Graph))
	default:
		r.say("%s in %d ms", changesOf(b), b.Took.Milliseconds())
	}
	if attempt.TypesErr != nil {
		fmt.Fprintf(r.stderr, "routec: %s\n", diag.Printable(attempt.TypesErr.Error()))
	}
}

// changesOf names the entries that a build made anew, and the routes that it no longer has.
func changesOf(b *dev.Build) string {
	var removed []string
	for _, route := range b.Removed.Routes {
		removed = append(removed, route.ID)
	}
	rebuilt := namesOrCount(b.Edit.Entries, "entries")
	switch {
	case len(removed) == 0:
		return "Rebuilt " + cmp.Or(rebuilt, "the graph")
	case rebuilt == "":
		return "Removed " + namesOrCount(removed, "routes")
	}
	return "Removed " + namesOrCount(removed, "routes") + " and rebuilt " + rebuilt
}

func namesOrCount(names []string, noun string) string {
	const mostNamed = 4
	if len(names) > mostNamed {
		return fmt.Sprintf("%d %s", len(names), noun)
	}
	return strings.Join(names, ", ")
}
