package workbench

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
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

func (s *server) runCommand(_ context.Context, b *dev.Build, request commandRequest, r *run) error {
	return s.runEntry(b, request, nil, r)
}

func (s *server) runEvent(ctx context.Context, b *dev.Build, request eventRequest, r *run) error {
	hook := commandRequest{Host: request.Host, Entry: convention.HookEntry(request.Event)}
	if route := b.Route("event:" + request.Event); route == nil || route.Config["runtime"] != "shared" {
		return s.runEntry(b, hook, request.Payload, r)
	}
	// If the server of the shared runtime does not start, the hook's own answer says so.
	shared, fresh, err := s.converse(ctx, b, mcpRequest{Server: b.Graph.SharedServer(), Host: request.Host}, r)
	if err != nil {
		return s.runEntry(b, hook, request.Payload, r)
	}
	defer shared.leave(r)
	if fresh && shared.awaitFree() == nil {
		time.Sleep(sharedRuntimeStart)
	}
	err = s.runEntry(b, hook, request.Payload, r)
	if errors.Is(err, errCancelled) {
		return cmp.Or(shared.awaitFree(), err)
	}
	return err
}

// runEntry runs one of the build's own entries to its end, and reports what it prints and its exit code.
func (s *server) runEntry(b *dev.Build, request commandRequest, stdin []byte, r *run) error {
	file := ""
	for _, entry := range b.Graph.Entries() {
		if entry.Name == request.Entry {
			file = path.Join(request.Host, entry.File)
		}
	}
	if !b.Files[file].Executable {
		return fmt.Errorf("the build has no program %q for %q", request.Entry, request.Host)
	}
	process, err := s.loop.Start(withNotes(s.loop.Node(file, request.Args...)), s.loop.Dir,
		func(line []byte) { r.send(object{"type": "output", "text": string(line)}) },
		func(line []byte) { readLog(line, func([]byte) {}, r.send) })
	if err != nil {
		return err
	}
	// Release the output directory at once. These programs may print nothing for a long time, and must not delay a
	// rebuild.
	process.Started()
	if stdin != nil {
		process.Send(stdin)
	}
	process.EndInput()
	defer context.AfterFunc(r.cancelled, process.Stop)()
	defer context.AfterFunc(r.killed, func() { process.KillAfter(0) })()
	<-process.Done
	if r.cancelled.Err() != nil && process.ExitCode != 0 {
		return errCancelled
	}
	r.send(object{"type": "exit", "code": process.ExitCode})
	return nil
}
