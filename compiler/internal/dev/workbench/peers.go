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
)

// peers are the servers that the page talks to, on stdio as a host does. Each lives until a build
// replaces it, so state of `process` lifetime lasts from one run to the next.
type peers struct {
	loop *dev.Loop
	log  func(line []byte)

	mutex   sync.Mutex
	byName  map[string]*peer
	running sync.WaitGroup
}

type peer struct {
	*dev.Process
	name, revision string

	mutex   sync.Mutex
	retired bool
	runs    map[*run]bool
	calls   map[int]*call
	lastID  int
}

// call is one request to a peer. Each channel has room for all that is ever sent on it.
type call struct {
	id    int
	owner *run
	// shown says that the page hears the call's notifications.
	shown  bool
	answer chan answer
	// rendered gets a value when the route's document has come, and logged when all that it printed has.
	rendered, logged chan struct{}
}

// answer is a JSON-RPC response.
type answer struct {
	Result json.RawMessage `json:"result,omitempty"`
	Error  json.RawMessage `json:"error,omitempty"`
}

// join subscribes a run to a server's output until the run leaves. If this build's server is not running, join starts
// it and reports fresh.
func (ps *peers) join(b *dev.Build, server, host string, r *run) (p *peer, fresh bool, err error) {
	program, err := ps.loop.Server(b, server, host)
	if err != nil {
		return nil, false, err
	}
	ps.mutex.Lock()
	defer ps.mutex.Unlock()
	if ps.byName == nil {
		return nil, false, errors.New("routec dev is shutting down")
	}
	name := host + "/" + server
	old := ps.byName[name]
	if old != nil && old.revision == program.Revision && !old.Ended() {
		var overlapped bool
		old.change(func() { old.runs[r], overlapped = true, len(old.runs) > 0 })
		if overlapped {
			old.tellAll(object{"type": "overlapped"})
		}
		return old, false, nil
	}
	if p, err = ps.start(program, r); err != nil {
		return nil, false, err
	}
	ps.byName[name] = p
	if old != nil {
		old.change(func() { old.retired = true })
	}
	r.send(object{"type": "started"})
	return p, true, nil
}

func (ps *peers) start(program dev.Program, first *run) (*peer, error) {
	p := &peer{name: program.Name, revision: program.Revision, runs: map[*run]bool{first: true}, calls: map[int]*call{}}
	stdout := func(line []byte) {
		if !p.hear(line) {
			ps.log(line)
		}
	}
	stderr := func(line []byte) {
		if c := p.call(readLog(line, ps.log, p.tellAll).Logged); c != nil {
			offer(c.logged, struct{}{})
		}
	}
	var err error
	if p.Process, err = ps.loop.Start(withNotes(program), ps.loop.Dir, stdout, stderr); err != nil {
		return nil, err
	}
	ps.running.Go(func() { <-p.Done })
	return p, nil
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

func (p *peer) leave(r *run) {
	p.change(func() {
		delete(p.runs, r)
		maps.DeleteFunc(p.calls, func(_ int, c *call) bool { return c.owner == r })
	})
}

// change makes a change under the lock, and then stops a retired server that no run needs.
func (p *peer) change(apply func()) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	apply()
	if p.retired && len(p.runs) == 0 {
		p.Stop()
	}
}

func (p *peer) newCall(owner *run, shown bool) *call {
	c := &call{owner: owner, shown: shown, answer: make(chan answer, 1), rendered: make(chan struct{}, 1), logged: make(chan struct{}, 1)}
	p.change(func() {
		p.lastID++
		c.id, p.calls[p.lastID] = p.lastID, c
	})
	return c
}

func (p *peer) call(id int) *call {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	return p.calls[id]
}

func (p *peer) send(message object) {
	message["jsonrpc"] = "2.0"
	line, _ := json.Marshal(message) // It came from JSON.
	p.Send(line)
}

// await gives a call's answer, even if ctx or the server has ended as well.
func (p *peer) await(ctx context.Context, c *call) (answer, error) {
	var err error
	select {
	case a := <-c.answer:
		return a, nil
	case <-ctx.Done():
		err = errCancelled
	case <-p.Done:
		err = p.ending(c.owner)
	}
	if len(c.answer) > 0 {
		return <-c.answer, nil
	}
	return answer{}, err
}

// ending says why a server that has ended gives a run no answer.
func (p *peer) ending(r *run) error {
	switch {
	case r.killed.Err() != nil:
		return errKilled
	case p.ExitCode < 0:
		return unansweredError{"no-answer", p.name + " was killed before it answered."}
	}
	return unansweredError{"no-answer", fmt.Sprintf("%s ended with exit code %d before it answered.", p.name, p.ExitCode)}
}

// hear gives a message to the call that it is about, or else to every run. It reports whether the line is one.
func (p *peer) hear(line []byte) bool {
	var m struct {
		answer
		ID     int
		Method string
		Params struct{ ProgressToken int }
	}
	if json.Unmarshal(line, &m) != nil {
		return false
	}
	event := object{"type": "message", "message": json.RawMessage(line)}
	id := max(m.ID, m.Params.ProgressToken)
	switch c := p.call(id); {
	case id == 0:
		p.tellAll(event)
	case c != nil && m.Method == "":
		offer(c.answer, m.answer)
	case c != nil && c.shown:
		c.owner.send(event)
		if m.Method == "notifications/routec/document" {
			offer(c.rendered, struct{}{})
		}
	}
	return true
}

func (p *peer) tellAll(event any) {
	p.mutex.Lock()
	runs := slices.Collect(maps.Keys(p.runs))
	p.mutex.Unlock()
	for _, r := range runs {
		r.send(event)
	}
}

// offer never blocks, so a server that answers twice cannot stop its own output from being read.
func offer[T any](channel chan T, value T) {
	select {
	case channel <- value:
	default:
	}
}
