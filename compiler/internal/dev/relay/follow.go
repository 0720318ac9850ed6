package relay

import (
	"context"
	"fmt"
	"net/http"
	"time"
)

const (
	// keepAliveEvery is within the time after which clients give up a silent stream.
	keepAliveEvery = 15 * time.Second
	// retryEvery is the pause before a server that ended by itself is tried again.
	retryEvery = 2 * time.Second
)

// follower is a client's standing stream of notifications: a session's GET, or a subscription. It
// outlives the builds that feed it.
type follower struct {
	*endpoint
	w       http.ResponseWriter
	r       *http.Request
	opening message
	session *session
	// acknowledged says that the client has heard that its subscription stands.
	acknowledged bool
}

func (e *endpoint) follow(w http.ResponseWriter, r *http.Request, opening message, s *session) error {
	f := &follower{endpoint: e, w: w, r: r, opening: opening, session: s}
	b, response, done, err := e.open(r, opening, s)
	if err != nil {
		return err
	}
	if !begin(w, r, response) {
		done()
		return nil
	}
	for revision := b.revision; ; {
		revision = f.relay(b, response, revision)
		if err == nil {
			done()
		}
		if r.Context().Err() != nil || s != nil && !f.sessionStands() {
			return nil
		}
		// The new server listens before the client is told, so that the client misses nothing of it.
		if b, response, done, err = e.open(r, opening, s); err == nil {
			f.announce()
		}
	}
}

func (f *follower) sessionStands() bool {
	_, found := f.sessions.Load(f.r.Header.Get(sessionHeader))
	return found
}

// relay passes on one server's notifications until there is a newer build, whose revision it gives, or until
// that server has gone. With no server, as when one failed to start, it only waits.
func (f *follower) relay(b *backend, response *http.Response, revision string) string {
	ctx, cancel := context.WithCancel(f.r.Context())
	defer cancel()
	events, ended := make(chan message), make(chan struct{})
	if b != nil && isStream(response) {
		revision = b.revision
		go func() {
			readEvents(response.Body, func(event message) {
				select {
				case events <- event:
				case <-ctx.Done():
				}
			})
			time.AfterFunc(retryEvery, func() { close(ended) })
		}()
	}
	for {
		state := f.loop.State()
		if program, err := f.program(state); err == nil && program.Revision != revision {
			return program.Revision
		}
		select {
		case event := <-events:
			f.pass(event, b)
		case <-time.After(keepAliveEvery):
			fmt.Fprint(f.w, ": keep-alive\n\n")
			_ = http.NewResponseController(f.w).Flush() // The context ends when the client has gone.
		case <-state.Next:
		case <-ended:
			return revision
		case <-ctx.Done():
			return revision
		}
	}
}

// pass leaves out what opens and ends a subscription in one server, as the client has a single one.
func (f *follower) pass(event message, b *backend) {
	if event.isResponse() || event.Method == methodListening && f.acknowledged {
		return
	}
	f.acknowledged = f.acknowledged || event.Method == methodListening
	writeEvent(f.w, outward(event, b.number))
}

func (f *follower) announce() {
	asked := setup{f.opening}
	if f.session != nil {
		asked = setup{{Method: "initialize"}}
	}
	for _, change := range asked.changes() {
		writeEvent(f.w, change)
	}
}
