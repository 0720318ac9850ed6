package workbench

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"

	"github.com/routec/routec/compiler/internal/dev"
	"github.com/routec/routec/compiler/internal/version"
)

// mcpRequest is one request to a server as built for one host.
type mcpRequest struct {
	Server, Host, Method string
	Params               map[string]json.RawMessage
}

func (r mcpRequest) peerName() string {
	return r.Host + "/" + r.Server
}

// peers are the servers that the page talks to, on stdio as a host does. Each lives until a build
// replaces it, so state of `process` lifetime lasts from one run to the next.
type peers struct {
	loop *dev.Loop
	log  func(line []byte)

	mutex   sync.Mutex
	byName  map[string]*peer
	lastID  int
	running sync.WaitGroup
}

type peer struct {
	*dev.Process
	revision string
	retired  bool
	calls    map[int]*call
}

type call struct {
	out      *feed
	answered chan struct{}
}

// runMCP speaks the stateless revision, so a server needs no handshake.
func (s *server) runMCP(ctx context.Context, b *dev.Build, request mcpRequest, out *feed) error {
	program, err := s.loop.Server(b, request.Server, request.Host)
	if err != nil {
		return err
	}
	c := &call{out: out, answered: make(chan struct{})}
	p, id, err := s.peers.begin(request.peerName(), program, c)
	if err != nil {
		return err
	}
	defer s.peers.end(p, id)
	params := object{"_meta": object{
		"io.modelcontextprotocol/protocolVersion":    "2026-07-28",
		"io.modelcontextprotocol/clientInfo":         object{"name": "routec-workbench", "version": version.Number},
		"io.modelcontextprotocol/clientCapabilities": object{"elicitation": object{"form": object{}}},
		"io.modelcontextprotocol/logLevel":           "debug",
		"progressToken":                              id,
		"routec/document":                            true,
	}}
	for name, value := range request.Params {
		if name != "_meta" {
			params[name] = value
		}
	}
	p.send(object{"id": id, "method": request.Method, "params": params})
	select {
	case <-c.answered:
		return nil
	case <-p.Done:
		return fmt.Errorf("%s ended with exit code %d before it answered; its log says why", program.Name, p.ExitCode)
	case <-ctx.Done():
		p.send(object{"method": "notifications/cancelled", "params": object{"requestId": id}})
		return ctx.Err()
	}
}

func (p *peer) send(message object) {
	message["jsonrpc"] = "2.0"
	line, _ := json.Marshal(message) // It came from JSON.
	p.Send(line)
}

func (p *peer) runs(program dev.Program) bool {
	return p != nil && p.revision == program.Revision && !p.Ended()
}

func (ps *peers) runs(name string, program dev.Program) bool {
	ps.mutex.Lock()
	defer ps.mutex.Unlock()
	return ps.byName[name].runs(program)
}

// begin registers a call with the server of that name, and first starts the program if another revision runs.
func (ps *peers) begin(name string, program dev.Program, c *call) (*peer, int, error) {
	ps.mutex.Lock()
	defer ps.mutex.Unlock()
	if ps.byName == nil {
		return nil, 0, errors.New("routec dev is shutting down")
	}
	p := ps.byName[name]
	if !p.runs(program) {
		old, fresh := p, &peer{revision: program.Revision, calls: map[int]*call{}}
		var err error
		fresh.Process, err = ps.loop.Start(program, ps.loop.Dir,
			func(line []byte) { ps.hear(fresh, line) },
			func(line []byte) {
				ps.log(line)
				ps.tellAll(fresh, object{"type": "log", "text": string(line)})
			})
		if err != nil {
			return nil, 0, err
		}
		ps.running.Go(func() { <-fresh.Done })
		p, ps.byName[name] = fresh, fresh
		if old != nil {
			old.retired = true
			old.stopIfDone()
		}
		c.out.send(object{"type": "started"})
	}
	ps.lastID++
	p.calls[ps.lastID] = c
	return p, ps.lastID, nil
}

func (ps *peers) end(p *peer, id int) {
	ps.mutex.Lock()
	defer ps.mutex.Unlock()
	delete(p.calls, id)
	p.stopIfDone()
}

func (p *peer) stopIfDone() {
	if p.retired && len(p.calls) == 0 {
		p.Stop()
	}
}

// hear gives a server's message to the call that it is about, or else to all that are in flight.
func (ps *peers) hear(p *peer, line []byte) {
	var m struct {
		ID     int
		Method string
		Params struct{ ProgressToken int }
	}
	if json.Unmarshal(line, &m) != nil {
		ps.log(line)
		return
	}
	event := object{"type": "message", "message": json.RawMessage(line)}
	id := max(m.ID, m.Params.ProgressToken)
	if id == 0 {
		ps.tellAll(p, event)
		return
	}
	ps.mutex.Lock()
	c := p.calls[id]
	if m.Method == "" {
		delete(p.calls, id)
	}
	ps.mutex.Unlock()
	if c != nil {
		c.out.send(event)
		if m.Method == "" {
			close(c.answered)
		}
	}
}

func (ps *peers) tellAll(p *peer, event object) {
	ps.mutex.Lock()
	calls := slices.Collect(maps.Values(p.calls))
	ps.mutex.Unlock()
	for _, c := range calls {
		c.out.send(event)
	}
}

func (ps *peers) close() {
	ps.mutex.Lock()
	for _, p := range ps.byName {
		p.Stop()
	}
	ps.byName = nil
	ps.mutex.Unlock()
	ps.running.Wait()
}
