package workbench

import (
	"context"
	"encoding/json"
	"fmt"
	"path"
	"time"

	"github.com/routec/routec/compiler/convention"
	"github.com/routec/routec/compiler/internal/dev"
)

// sharedRuntimeStart is how long a server that has just answered gets to start serving hooks.
const sharedRuntimeStart = 250 * time.Millisecond

// commandRequest runs the CLI or a script.
type commandRequest struct {
	Host, Entry string
	Args        []string
}

// eventRequest gives a hook a payload, as its host would.
type eventRequest struct {
	Host, Event string
	Payload     json.RawMessage
}

func (s *server) runCommand(ctx context.Context, b *dev.Build, request commandRequest, out *feed) error {
	return s.runEntry(ctx, b, request, nil, out)
}

func (s *server) runEvent(ctx context.Context, b *dev.Build, request eventRequest, out *feed) error {
	if route := b.Route("event:" + request.Event); route != nil && route.Config["runtime"] == "shared" {
		s.startSharedRuntime(ctx, b, request.Host, out)
	}
	return s.runEntry(ctx, b, commandRequest{Host: request.Host, Entry: convention.HookEntry(request.Event)}, request.Payload, out)
}

// startSharedRuntime starts the server that hosts it, unless that runs. If it fails, the hook's own answer says so.
func (s *server) startSharedRuntime(ctx context.Context, b *dev.Build, host string, out *feed) {
	wake := mcpRequest{Server: b.Graph.SharedServer(), Host: host, Method: "server/discover"}
	program, err := s.loop.Server(b, wake.Server, host)
	if err != nil || s.peers.runs(wake.peerName(), program) {
		return
	}
	out.send(object{"type": "started"})
	if s.runMCP(ctx, b, wake, &feed{}) == nil {
		time.Sleep(sharedRuntimeStart)
	}
}

// runEntry runs one of the build's own entries to its end, and reports what it prints and its exit code.
func (s *server) runEntry(ctx context.Context, b *dev.Build, request commandRequest, stdin []byte, out *feed) error {
	file := ""
	for _, entry := range b.Graph.Entries() {
		if entry.Name == request.Entry {
			file = path.Join(request.Host, entry.File)
		}
	}
	if !b.Files[file].Executable {
		return fmt.Errorf("the build has no program %q for %q", request.Entry, request.Host)
	}
	tell := func(kind string) func([]byte) {
		return func(line []byte) { out.send(object{"type": kind, "text": string(line)}) }
	}
	process, err := s.loop.Start(s.loop.Node(file, request.Args...), s.loop.Dir, tell("output"), tell("log"))
	if err != nil {
		return err
	}
	// These programs may print nothing for long, and must not hold a rebuild up.
	process.Started()
	if stdin != nil {
		process.Send(stdin)
	}
	process.EndInput()
	defer context.AfterFunc(ctx, process.Stop)()
	<-process.Done
	out.send(object{"type": "exit", "code": process.ExitCode})
	return nil
}
