package main

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net"
	"os"
	"os/signal"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/routec/routec/compiler/convention"
	"github.com/routec/routec/compiler/diag"
	"github.com/routec/routec/compiler/internal/dev"
	"github.com/routec/routec/compiler/internal/dev/relay"
	"github.com/routec/routec/compiler/internal/dev/workbench"
	"github.com/routec/routec/compiler/internal/hosts"
	"github.com/routec/routec/compiler/internal/typecheck"
)

const (
	defaultDevPort = 4870
	shortestToken  = 16
)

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
			run.dir = projectDir(args)
			if err := run.check(); err != nil {
				return err
			}
			if run.stdio != "" {
				return run.serveStdio()
			}
			return run.serveHTTP(command.Flags().Changed("port"))
		},
	}
	command.Flags().IntVar(&run.port, "port", defaultDevPort, "listen on this `port` of 127.0.0.1; 0 picks a free one")
	command.Flags().StringVar(&run.out, "out", "", "build into this `directory` instead")
	command.Flags().StringVar(&run.stdio, "stdio", "", "serve only this `server`, on stdin and stdout, for a host's config")
	command.Flags().StringVar(&run.host, "target", "", "serve MCP as built for this `target` (default: portable, or else the first)")
	completeFlag(command, "target", hosts.Names()...)
	command.MarkFlagsMutuallyExclusive("stdio", "port")
	command.MarkFlagsMutuallyExclusive("stdio", "out")
	return command
}

func (r *devRun) check() error {
	if r.host != "" && hosts.Named(r.host) == nil {
		return usagef("there is no target %q; use portable, claude, codex or cursor", r.host)
	}
	if r.port < 0 || r.port > 65535 {
		return usagef("--port takes a number from 0 to 65535, not %d", r.port)
	}
	if _, err := os.Stat(filepath.Join(r.dir, convention.ConfigFile)); err != nil {
		return fmt.Errorf("%s has no %s: name a project's directory, or start one with `routec init`", r.dir, convention.ConfigFile)
	}
	return nil
}

// serveStdio builds into a directory of its own, as a host may start several servers of one project at once.
func (r *devRun) serveStdio() error {
	scratch, err := os.MkdirTemp("", "routec-dev-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE) // A host that has gone also ends stdin.
	protocol := r.stdout
	r.stdout = r.stderr
	return r.watch(filepath.Join(scratch, "dist"), nil, func(ctx context.Context, loop *dev.Loop) error {
		server := &relay.Stdio{Loop: loop, Server: r.stdio, Host: r.host, Out: protocol, Log: r.log}
		return server.Serve(ctx, r.stdin)
	})
}

func (r *devRun) serveHTTP(portChosen bool) error {
	out := cmp.Or(r.out, filepath.Join(r.dir, "dist"))
	if err := checkReplaceable(out); err != nil {
		return err
	}
	token := cmp.Or(strings.TrimSpace(os.Getenv("ROUTEC_DEV_TOKEN")), rand.Text())
	if len(token) < shortestToken {
		return fmt.Errorf("ROUTEC_DEV_TOKEN needs at least %d characters", shortestToken)
	}
	listener, err := net.Listen("tcp", "127.0.0.1:"+strconv.Itoa(r.port))
	if err != nil && !portChosen {
		listener, err = net.Listen("tcp", "127.0.0.1:0")
	}
	if err != nil {
		return fmt.Errorf("%w; choose another port with --port", err)
	}
	defer listener.Close()
	site := workbench.Site{Listener: listener, Token: token, Host: r.host, Log: r.log}
	return r.watch(out, &site, site.Serve)
}

// watch keeps the project built for as long as serve runs.
func (r *devRun) watch(out string, site *workbench.Site, serve func(context.Context, *dev.Loop) error) error {
	loop, err := dev.Open(r.dir, out, checkReplaceable)
	if err != nil {
		return err
	}
	defer loop.Close()
	ctx, stop := interruptible()
	var building sync.WaitGroup
	building.Go(func() { loop.Run(ctx, func(before, after *dev.State) { r.narrate(loop, site, before, after) }) })
	defer building.Wait()
	defer stop()
	return serve(ctx, loop)
}

func (r *devRun) log(line []byte) {
	r.printing.Lock()
	defer r.printing.Unlock()
	fmt.Fprintf(r.stderr, "%s\n", line)
}

// narrate prints an attempt's diagnostics, and then one line on how it ended.
func (r *devRun) narrate(loop *dev.Loop, site *workbench.Site, before, after *dev.State) {
	r.printing.Lock()
	defer r.printing.Unlock()
	b := after.Build
	if b == before.Build && after.Problems.String() == before.Problems.String() {
		return
	}
	// A warning that still stands is in the Workbench, and would only push the news off the screen.
	news := slices.DeleteFunc(slices.Clone(after.Problems), func(d diag.Diagnostic) bool {
		return d.Severity == diag.Warning && slices.ContainsFunc(before.Problems, func(old diag.Diagnostic) bool { return old.Message == d.Message })
	})
	failed := errors.Is(r.report(r.dir, news), errReported)
	// After the first diagnostics, which may be many.
	if site != nil && before.Build == nil {
		r.say("Workbench: %s", site.PageURL())
	}
	switch {
	case failed && b == nil:
		r.say("Build failed; waiting for a change")
	case failed:
		r.say("Build failed; the last good build keeps serving")
	case b == before.Build:
		r.say("Rebuilt nothing: the source gives the last good build")
	case before.Build == nil:
		r.introduce(loop, site, nil, b)
		r.say("Built %s %s in %d ms: %s", b.Graph.Plugin.Name, b.Graph.Plugin.Version, b.Took.Milliseconds(), countRoutes(b.Graph))
	default:
		r.introduce(loop, site, before.Build, b)
		r.say("Rebuilt %s in %d ms", entriesOf(b.Edit), b.Took.Milliseconds())
	}
	// Keep an editor's types current, once the user has asked for them.
	if _, err := os.Stat(filepath.Join(r.dir, typecheck.EnvFile)); err == nil && !failed {
		if err := typecheck.WriteEnv(r.dir, b.Graph.Identities()); err != nil {
			fmt.Fprintf(r.stderr, "routec: %s\n", diag.Printable(err.Error()))
		}
	}
}

// introduce says where each new server is.
func (r *devRun) introduce(loop *dev.Loop, site *workbench.Site, before, b *dev.Build) {
	for _, server := range b.Graph.Servers {
		program, err := loop.Server(b, server.ID, r.host)
		if site != nil && err == nil && program.ServesHTTP && (before == nil || before.Graph.Server(server.ID) == nil) {
			r.say("MCP %s: %s", server.ID, site.ServerURL(server.ID))
		}
	}
}

func entriesOf(edit dev.Edit) string {
	const mostNamed = 4
	switch count := len(edit.Entries); {
	case count == 0:
		return "the graph"
	case count > mostNamed:
		return fmt.Sprintf("%d entries", count)
	}
	return strings.Join(edit.Entries, ", ")
}
