package workbench

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"net/http"
	"time"

	"github.com/routec/routec/compiler/internal/dev"
)

const (
	// longestRequest is the most that an MCP message may have.
	longestRequest = 10 << 20
	// cancelPatience is how long a cancelled run may go on before the page is told that it does.
	cancelPatience = time.Second
)

// run is one press of a button in the page. Its feed stays open after a cancel, to say what came of that.
type run struct {
	*feed
	id string
	// cancelled ends when the user cancels or the page goes, and killed when the user gives up on the process.
	cancelled, killed context.Context
	cancel, kill      func()
	// answers has the user's answers to a task's questions.
	answers chan json.RawMessage
}

// unansweredError ends a run whose route may have started. Any other error means that it did not.
type unansweredError struct {
	// how is one of the ways to stop in runtime/workbench/src/run/feed.ts.
	how, message string
}

func (e unansweredError) Error() string {
	return e.message
}

var (
	errCancelled = unansweredError{how: "cancelled"}
	errKilled    = unansweredError{how: "killed"}
)

// running reads a run's request, and ends its feed with the time taken and, if there is no answer, with why.
func running[Request any](s *server, work func(context.Context, *dev.Build, Request, *run) error) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		var request Request
		if !readRequest(w, r, &request) {
			return
		}
		own, started := newRun(r.Context(), newFeed(w)), time.Now()
		defer own.close()
		defer own.cancel()
		s.runs.Store(own.id, own)
		defer s.runs.Delete(own.id)
		own.send(object{"type": "accepted", "run": own.id})

		err := errors.New("the project has not built yet")
		if b := s.loop.State().Build; b != nil {
			err = work(r.Context(), b, request, own)
		}
		if err != nil {
			stopped := unansweredError{how: "not-run", message: err.Error()}
			errors.As(err, &stopped)
			own.send(object{"type": "stopped", "how": stopped.how, "message": stopped.message})
		}
		own.send(object{"type": "end", "ms": float64(time.Since(started).Microseconds()) / 1000})
	}
}

func newRun(page context.Context, out *feed) *run {
	r := &run{feed: out, id: rand.Text(), answers: make(chan json.RawMessage)}
	r.cancelled, r.cancel = context.WithCancel(page)
	r.killed, r.kill = context.WithCancel(context.WithoutCancel(page))
	return r
}

// serveOrder takes what the user asks of a run in flight. An order for a run that has ended does nothing.
func (s *server) serveOrder(w http.ResponseWriter, r *http.Request) {
	var order struct {
		Cancel, Kill bool
		Answers      json.RawMessage
	}
	known, found := s.runs.Load(r.PathValue("id"))
	if !readRequest(w, r, &order) || !found {
		return
	}
	switch own := known.(*run); {
	case order.Cancel:
		own.cancel()
		time.AfterFunc(cancelPatience, func() { own.send(object{"type": "blocked", "run": own.id}) })
	case order.Kill:
		own.kill()
	case order.Answers != nil:
		select {
		case own.answers <- order.Answers:
		case <-own.cancelled.Done():
		}
	}
}

func readRequest(w http.ResponseWriter, r *http.Request, request any) bool {
	err := json.NewDecoder(http.MaxBytesReader(w, r.Body, longestRequest)).Decode(request)
	if err != nil {
		http.Error(w, "Cannot read the request: "+err.Error(), http.StatusBadRequest)
	}
	return err == nil
}
