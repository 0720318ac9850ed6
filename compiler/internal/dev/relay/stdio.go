package relay

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"sync"
	"time"

	"github.com/routec/routec/compiler/internal/dev"
)

const (
	// longestFarewell is how long a server may go on after its input has ended.
	longestFarewell = 10 * time.Second
	// lastGrace is how long it may go on after a signal. The official client kills routec two seconds
	// after its own, and a server that is stuck in a loop would then run for ever.
	lastGrace = 500 * time.Millisecond
)

// Stdio serves one client on a pair of streams.
type Stdio struct {
	Loop         *dev.Loop
	Server, Host string
	Out          io.Writer
	// Log hears what the server writes to stderr.
	Log func(line []byte)

	mutex    sync.Mutex
	setup    setup
	children map[int]*child // those that run, by number
	current  *child
	started  int
	running  sync.WaitGroup
}

// child is one build's server.
type child struct {
	*dev.Process
	number   int
	revision string
	pending  map[string]json.RawMessage // the ids of the calls in flight
	tasks    tasks
	replayed int // how many subscriptions it has yet to acknowledge again
}

// Serve relays until in ends or ctx does. A client that comes before the first good build waits for it.
func (s *Stdio) Serve(ctx context.Context, in io.Reader) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	s.children = map[int]*child{}
	lines, ended := make(chan []byte, 1024), make(chan error, 1)
	go func() { ended <- dev.ReadLines(in, func(line []byte) { lines <- line }) }()

	state := s.Loop.State()
	for ; state.Build == nil; state = s.Loop.State() {
		// If stdin closes before the first build has ended, wait for that build, so that the input is still answered.
		gone := ended
		if state.Problems == nil {
			gone = nil
		}
		select {
		case <-state.Next:
		case err := <-gone:
			return err
		case <-ctx.Done():
			return nil
		}
	}
	program, err := s.Loop.Server(state.Build, s.Server, s.Host)
	if err != nil {
		return err
	}
	defer s.close(ctx)
	for {
		select {
		case line := <-lines:
			s.fromClient(parse(line))
		case <-state.Next:
			state = s.Loop.State()
			if now, err := s.Loop.Server(state.Build, s.Server, s.Host); err == nil && now.Revision != program.Revision {
				program = now
				s.replace()
			}
		case err := <-ended:
			for len(lines) > 0 {
				s.fromClient(parse(<-lines))
			}
			return err
		case <-ctx.Done():
			return nil
		}
	}
}

// close ends the servers as a host does: by closing their input, and then by a signal.
func (s *Stdio) close(ctx context.Context) {
	ctx, cancel := context.WithTimeout(ctx, longestFarewell)
	defer cancel()
	s.mutex.Lock()
	for _, c := range s.children {
		c.EndInput()
		context.AfterFunc(ctx, func() {
			c.Stop()
			c.KillAfter(lastGrace)
		})
	}
	s.mutex.Unlock()
	s.running.Wait()
}

// replace puts the new build in place, and tells the client.
func (s *Stdio) replace() {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	// A client with nothing set up is served by the new build from its next request.
	if len(s.setup) == 0 {
		return
	}
	if _, err := s.latest(); err != nil {
		s.Log([]byte(err.Error()))
	}
	for _, change := range s.setup.changes() {
		s.write(change)
	}
}

func (s *Stdio) fromClient(m message) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	switch {
	case m.isResponse():
		if number, raw := inward(m); s.children[number] != nil {
			s.children[number].Send(raw)
		}
	case m.Method == methodCancelled:
		s.setup.note(m)
		for _, c := range s.children {
			c.Send(m.raw)
			s.answered(c, m.Params.RequestID)
		}
	default:
		c, err := s.serverFor(m)
		if err != nil {
			if m.isRequest() {
				s.write(failure(m.ID, err))
			}
			return
		}
		s.setup.note(m)
		if m.isRequest() && m.Method != methodListen {
			c.pending[key(m.ID)] = m.ID
		}
		c.Send(m.raw)
	}
}

// serverFor is the server that has a request's task, or else the latest.
func (s *Stdio) serverFor(m message) (*child, error) {
	for _, c := range s.children {
		if c.tasks.concern(m) {
			return c, nil
		}
	}
	return s.latest()
}

// latest is the last good build's server. It starts that if need be, and retires the one before.
func (s *Stdio) latest() (*child, error) {
	program, err := s.Loop.Server(s.Loop.State().Build, s.Server, s.Host)
	if err != nil {
		return nil, err
	}
	old := s.current
	if old != nil && old.revision == program.Revision {
		return old, nil
	}
	s.started++
	c := &child{number: s.started, revision: program.Revision, pending: map[string]json.RawMessage{}, tasks: tasks{}}
	if c.Process, err = s.Loop.Start(program, "", func(line []byte) { s.fromServer(c, parse(line)) }, s.Log); err != nil {
		return nil, err
	}
	for _, m := range s.setup {
		c.Send(m.again())
		if m.Method == methodListen {
			c.replayed++
		}
	}
	s.current, s.children[c.number] = c, c
	s.running.Go(func() { s.bury(c, program.Name) })
	if old != nil {
		s.answered(old, nil)
	}
	return c, nil
}

func (s *Stdio) fromServer(c *child, m message) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	switch {
	case m.isResponse() && string(m.ID) == replayID:
	case m.Method == methodListening && c.replayed > 0:
		c.replayed--
	case m.isResponse() && c != s.current && c.pending[key(m.ID)] == nil:
		// Drop this. A server that is being replaced ends its subscriptions, but the client's go on in the next one.
	case m.Method == methodCancelled && s.isSubscription(m.Params.RequestID):
		if c == s.current {
			s.write(m.raw)
		}
	default:
		s.write(outward(m, c.number))
		if m.isResponse() {
			c.tasks.note(m)
			s.answered(c, m.ID)
		}
	}
}

func (s *Stdio) isSubscription(id json.RawMessage) bool {
	return slices.ContainsFunc(s.setup, func(m message) bool { return m.Method == methodListen && key(m.ID) == key(id) })
}

// answered stops an old build's server once it has nothing left to answer.
func (s *Stdio) answered(c *child, id json.RawMessage) {
	delete(c.pending, key(id))
	if c != s.current && len(c.pending) == 0 && len(c.tasks) == 0 {
		c.Stop()
	}
}

// bury fails the open calls of a server that has ended. The next request starts another server.
func (s *Stdio) bury(c *child, name string) {
	<-c.Done
	s.mutex.Lock()
	defer s.mutex.Unlock()
	for _, id := range c.pending {
		s.write(failure(id, fmt.Errorf("%s ended with exit code %d before it answered; its log says why", name, c.ExitCode)))
	}
	delete(s.children, c.number)
	if s.current == c {
		s.current = nil
	}
}

func (s *Stdio) write(line []byte) {
	_, _ = s.Out.Write(append(slices.Clip(line), '\n')) // A client that has gone closes the input too.
}
