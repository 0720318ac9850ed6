package relay

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"sync"
	"time"

	"github.com/routec/routec/compiler/internal/dev"
)

// longestListen is how long a server may take to start listening.
const longestListen = 30 * time.Second

// backend is one build's server, listening on a loopback port of its own.
type backend struct {
	*dev.Process
	number   int
	revision string
	url, key string
	calls    int // in flight
	tasks    tasks
}

// backends runs the servers behind one URL.
type backends struct {
	loop         *dev.Loop
	server, host string
	log          func(line []byte)

	mutex   sync.Mutex
	current *backend
	running map[int]*backend
	started int
	closed  bool
}

// program is the server in the given state.
func (bs *backends) program(state *dev.State) (dev.Program, error) {
	program, err := bs.loop.Server(state.Build, bs.server, bs.host)
	if err == nil && !program.ServesHTTP {
		err = fmt.Errorf("%q is a prebuilt command, which speaks stdio: use `routec dev --stdio %s`", bs.server, bs.server)
	}
	return program, err
}

// latest is the last good build's server.
func (bs *backends) latest() (*backend, error) {
	program, err := bs.program(bs.loop.State())
	if err != nil {
		return nil, err
	}
	if old := bs.current; old == nil || old.revision != program.Revision || old.Ended() {
		b, err := bs.start(program)
		if err != nil {
			return nil, err
		}
		bs.current = b
		bs.retire()
	}
	return bs.current, nil
}

// noteTasks reads a response of a server.
func (bs *backends) noteTasks(b *backend, response message) {
	bs.mutex.Lock()
	defer bs.mutex.Unlock()
	b.tasks.note(response)
}

// serverFor is the server that has a request's task, or else the latest. It keeps running until done is called.
func (bs *backends) serverFor(m message) (b *backend, done func(), err error) {
	bs.mutex.Lock()
	defer bs.mutex.Unlock()
	for _, old := range bs.running {
		if old.tasks.concern(m) && !old.Ended() {
			b = old
		}
	}
	if b == nil {
		if b, err = bs.latest(); err != nil {
			return nil, nil, err
		}
	}
	b.calls++
	return b, func() {
		bs.mutex.Lock()
		defer bs.mutex.Unlock()
		b.calls--
		bs.retire()
	}, nil
}

// retire stops the earlier builds' servers that have nothing left to answer.
func (bs *backends) retire() {
	for number, b := range bs.running {
		if b.Ended() {
			delete(bs.running, number)
		} else if b != bs.current && b.calls == 0 && len(b.tasks) == 0 {
			b.Stop()
		}
	}
}

var listening = regexp.MustCompile(`: listening on (http://127\.0\.0\.1:\d+)/mcp$`)

func (bs *backends) start(program dev.Program) (*backend, error) {
	if bs.closed {
		return nil, errors.New("shutting down")
	}
	program.Args = append(program.Args, "--http", "127.0.0.1:0", "--drain-seconds", "0")
	address := make(chan string, 1)
	var said []byte
	var found bool
	process, err := bs.loop.Start(program, bs.loop.Dir, bs.log, func(line []byte) {
		if match := listening.FindSubmatch(line); match != nil && !found {
			found = true
			address <- string(match[1])
			return
		}
		if said == nil {
			said = line
		}
		bs.log(line)
	})
	if err != nil {
		return nil, err
	}
	defer process.Started()
	select {
	case url := <-address:
		bs.started++
		b := &backend{Process: process, number: bs.started, revision: program.Revision, url: url, key: bs.loop.Key, tasks: tasks{}}
		bs.running[b.number] = b
		return b, nil
	case <-process.Done:
		return nil, fmt.Errorf("%s did not start: %s", program.Name, said)
	case <-time.After(longestListen):
		process.Stop()
		return nil, fmt.Errorf("%s did not start listening within %v", program.Name, longestListen)
	}
}

// live lists the servers that are running.
func (bs *backends) live() []*backend {
	bs.mutex.Lock()
	defer bs.mutex.Unlock()
	var live []*backend
	for _, b := range bs.running {
		if !b.Ended() {
			live = append(live, b)
		}
	}
	return live
}

func (bs *backends) close() {
	bs.mutex.Lock()
	bs.closed = true
	bs.mutex.Unlock()
	for _, b := range bs.live() {
		b.Stop()
		<-b.Done
	}
}

// endsSoon waits a moment to see whether a broken connection was the server's end. Once that is known,
// the next request starts another.
func (b *backend) endsSoon(ctx context.Context) bool {
	select {
	case <-b.Done:
		return true
	case <-ctx.Done():
	case <-time.After(2 * time.Second):
	}
	return false
}

// direct takes no proxy from the environment, and follows no redirect.
var direct = &http.Transport{DisableCompression: true, IdleConnTimeout: 30 * time.Second}

// send makes a client's request to this server, with another body and in the session that the server knows.
func (b *backend) send(ctx context.Context, like *http.Request, method, session string, body []byte) (*http.Response, error) {
	request, err := http.NewRequestWithContext(ctx, method, b.url+"/mcp", bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	request.Header = like.Header.Clone()
	for _, name := range []string{"Connection", "Accept-Encoding", "Last-Event-Id", sessionHeader} {
		request.Header.Del(name)
	}
	request.Header.Set("Routec-Dev-Key", b.key)
	if session != "" {
		request.Header.Set(sessionHeader, session)
	}
	if method != like.Method {
		request.Header.Set("Content-Type", "application/json")
		request.Header.Set("Accept", "application/json, "+eventStream)
	}
	return direct.RoundTrip(request)
}
