package main

import (
	"bytes"
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/routec/routec/compiler/convention"
	"github.com/routec/routec/compiler/internal/assemble"
	"github.com/routec/routec/compiler/internal/client"
	"github.com/routec/routec/compiler/internal/graph"
	"github.com/routec/routec/compiler/internal/hosts"
	"github.com/routec/routec/compiler/internal/version"
)

// tryHook runs a hook apart from the user's real state and from any server that a host has started.
func (a *app) tryHook(run hookRun, g *graph.Graph, host *hosts.Host, payload []byte) ([]byte, error) {
	scratch, err := os.MkdirTemp("", "routec-hook-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(scratch)
	state, err := filepath.Abs(cmp.Or(run.state, scratch))
	if err != nil {
		return nil, err
	}
	// The trial's name becomes part of a socket's path, so it is short.
	env := []string{"ROUTEC_STATE_DIR=" + state, "ROUTEC_TRIAL=" + rand.Text()[:8]}
	ctx, stop := interruptible()
	defer stop()
	dir := filepath.Join(run.out, host.Name)
	if server := serverFor(g, run.event); server != nil {
		// Without its server the hook still answers, as it would to a host.
		if session, err := a.startServer(ctx, dir, server, env); err != nil {
			fmt.Fprintf(a.stderr, "The server %q did not start: %v\n", server.ID, err)
		} else {
			defer session.Close()
		}
	}
	node := exec.CommandContext(ctx, "node", "--", filepath.Join(dir, convention.HookClient(convention.HookEntry(run.event))))
	node.Env = append(os.Environ(), env...)
	node.Stdin, node.Stderr = bytes.NewReader(payload), a.stderr
	answer, err := node.Output()
	if errors.Is(err, exec.ErrNotFound) {
		return nil, errors.New("running a hook needs Node 20 or later on PATH")
	} else if err != nil {
		return nil, fmt.Errorf("the hook failed: %w", err)
	}
	return answer, nil
}

// serverFor is the server that an event's route cannot run without, or nil.
func serverFor(g *graph.Graph, event string) *graph.Server {
	if slices.ContainsFunc(g.Routes, func(route graph.Route) bool {
		return route.ID == "event:"+event && convention.RuntimeOf(route.Config) == convention.Shared
	}) {
		return g.Server(g.SharedServer())
	}
	return nil
}

func (a *app) startServer(ctx context.Context, dir string, server *graph.Server, env []string) (*mcp.ClientSession, error) {
	transport, err := client.Transport(dir, assemble.Launch(*server), a.stderr)
	if err != nil {
		return nil, err
	}
	// The shared server is a generated one, and so a command.
	command := transport.(*mcp.CommandTransport).Command
	command.Env = append(command.Env, env...)
	return mcp.NewClient(&mcp.Implementation{Name: "routec", Version: version.Number}, nil).Connect(ctx, transport, nil)
}
