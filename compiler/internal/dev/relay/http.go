package relay

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"strings"
	"sync"
	"syscall"

	"github.com/routec/routec/compiler/internal/dev"
)

const (
	sessionHeader = "Mcp-Session-Id"
	eventStream   = "text/event-stream"
	// longestBody is above the server's own limit, so that the server is the one to refuse.
	longestBody = 16 << 20
)

// HTTP serves every server of a project over Streamable HTTP.
type HTTP struct {
	Loop *dev.Loop
	Host string
	// Log hears what the servers print.
	Log func(line []byte)

	endpoints sync.Map // server name -> *endpoint
}

// endpoint is one server's URL.
type endpoint struct {
	backends
	sessions sync.Map // the id that the client has -> *session
}

// session is a connection of the handshake revisions. Each build's server knows it by an id of its own.
type session struct {
	mutex sync.Mutex
	setup setup
	ids   map[int]string // by the backend's number
	// calls ends a request in flight, by its id. A server leaves a cancelled call's stream open.
	calls sync.Map
}

// ServeHTTP serves the server that the path's {server} names.
func (h *HTTP) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	name := r.PathValue("server")
	e := &endpoint{backends: backends{loop: h.Loop, server: name, host: h.Host, log: h.Log, running: map[int]*backend{}}}
	body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, longestBody))
	if err != nil {
		refuse(w, http.StatusRequestEntityTooLarge, message{}, err)
		return
	}
	m := parse(body)
	if _, err := e.program(h.Loop.State()); err != nil {
		refuse(w, http.StatusServiceUnavailable, m, err)
		return
	}
	known, _ := h.endpoints.LoadOrStore(name, e)
	known.(*endpoint).serve(w, r, m)
}

// Close stops the servers.
func (h *HTTP) Close() {
	for _, e := range h.endpoints.Range {
		e.(*endpoint).close()
	}
}

func refuse(w http.ResponseWriter, status int, m message, err error) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_, _ = w.Write(failure(m.ID, err)) // There is nobody to tell if the client has gone.
}

func (e *endpoint) serve(w http.ResponseWriter, r *http.Request, m message) {
	var s *session
	if id := r.Header.Get(sessionHeader); id != "" && m.Method != "initialize" {
		known, found := e.sessions.Load(id)
		if !found {
			refuse(w, http.StatusNotFound, m, errors.New("session not found"))
			return
		}
		s = known.(*session)
	}
	var err error
	switch {
	case m.Method == methodListen:
		err = e.follow(w, r, m, nil)
	case s != nil && r.Method == http.MethodGet:
		err = e.follow(w, r, m, s)
	case s != nil && (m.isResponse() || m.Method == methodCancelled || r.Method == http.MethodDelete):
		e.tell(w, r, m, s)
	default:
		err = e.forward(w, r, m, s)
	}
	if err != nil {
		refuse(w, http.StatusBadGateway, m, err)
	}
}

// forward gives a request to the latest build, which runs for as long as it takes to answer.
func (e *endpoint) forward(w http.ResponseWriter, r *http.Request, m message, s *session) error {
	if s != nil && m.isRequest() {
		ctx, cancel := context.WithCancel(r.Context())
		defer cancel()
		r = r.WithContext(ctx)
		s.calls.Store(key(m.ID), cancel)
		defer s.calls.Delete(key(m.ID))
	}
	b, response, done, err := e.open(r, m, s)
	if err != nil {
		return err
	}
	defer done()
	if id := response.Header.Get(sessionHeader); m.Method == "initialize" && id != "" {
		e.sessions.Store(id, &session{setup: setup{m}, ids: map[int]string{b.number: id}})
	} else if s != nil && response.StatusCode < http.StatusMultipleChoices {
		s.mutex.Lock()
		s.setup.note(m)
		s.mutex.Unlock()
	}
	// A task is noted before the client can hear of it.
	if !isStream(response) {
		body, _ := io.ReadAll(response.Body) // The client finds a body that broke off for itself.
		e.noteTasks(b, message{raw: body})
		response.Body.Close()
		response.Body = io.NopCloser(bytes.NewReader(body))
	}
	if !begin(w, r, response) {
		return nil
	}
	answered := false
	readEvents(response.Body, func(event message) {
		if event.isResponse() {
			answered = true
			e.noteTasks(b, event)
		}
		writeEvent(w, outward(event, b.number))
	})
	if !answered && m.isRequest() && r.Context().Err() == nil {
		b.endsSoon(r.Context())
		writeEvent(w, failure(m.ID, fmt.Errorf("%s ended before it answered; its log says why", e.server)))
	}
	return nil
}

// open makes the client's request to the latest build.
func (e *endpoint) open(r *http.Request, m message, s *session) (*backend, *http.Response, func(), error) {
	b, done, err := e.serverFor(m)
	if err != nil {
		return nil, nil, nil, err
	}
	id, response, err := s.on(b, r)
	if err == nil && response == nil {
		response, err = b.send(r.Context(), r, r.Method, id, m.raw)
	}
	if err != nil {
		done()
		// The server had just ended and never got the request, so it is safe to send it to a new one.
		if b.endsSoon(r.Context()) && errors.Is(err, syscall.ECONNREFUSED) {
			return e.open(r, m, s)
		}
		return nil, nil, nil, err
	}
	return b, response, func() {
		response.Body.Close()
		done()
	}, nil
}

// on gives the id by which a server knows the session, and sets it up there if it is new. If the server
// refuses, as an edited auth.ts may, its response is given instead.
func (s *session) on(b *backend, r *http.Request) (string, *http.Response, error) {
	if s == nil {
		return "", nil, nil
	}
	s.mutex.Lock()
	defer s.mutex.Unlock()
	id, known := s.ids[b.number]
	if known {
		return id, nil, nil
	}
	for _, m := range s.setup {
		response, err := b.send(r.Context(), r, http.MethodPost, id, m.again())
		if err != nil || response.StatusCode >= http.StatusMultipleChoices {
			return "", response, err
		}
		_, _ = io.Copy(io.Discard, response.Body) // The client has had this answer.
		response.Body.Close()
		if id == "" {
			id = response.Header.Get(sessionHeader)
		}
	}
	s.ids[b.number] = id
	return id, nil, nil
}

// tell passes on what concerns a call in flight, or the whole session, to each build that it may be for.
func (e *endpoint) tell(w http.ResponseWriter, r *http.Request, m message, s *session) {
	only, body, status := 0, m.raw, http.StatusAccepted
	if m.isResponse() {
		only, body = inward(m)
	} else if r.Method == http.MethodDelete {
		e.sessions.Delete(r.Header.Get(sessionHeader))
		status = http.StatusOK
	}
	for _, b := range e.live() {
		s.mutex.Lock()
		id, known := s.ids[b.number]
		s.mutex.Unlock()
		if !known || m.isResponse() && b.number != only {
			continue
		}
		if response, err := b.send(r.Context(), r, r.Method, id, body); err == nil {
			response.Body.Close()
		}
	}
	if cancel, found := s.calls.Load(key(m.Params.RequestID)); found {
		cancel.(context.CancelFunc)()
	}
	w.WriteHeader(status)
}

// begin passes on a response's head, and reports whether events follow. Any other body is passed on whole.
func begin(w http.ResponseWriter, r *http.Request, response *http.Response) bool {
	maps.Copy(w.Header(), response.Header)
	if id := r.Header.Get(sessionHeader); id != "" && response.Request.Header.Get(sessionHeader) != "" {
		w.Header().Set(sessionHeader, id)
	}
	streams := isStream(response)
	if streams {
		w.Header().Del("Content-Length")
	}
	w.WriteHeader(response.StatusCode)
	if !streams {
		_, _ = io.Copy(w, response.Body) // There is nobody to tell if either end has gone.
	}
	_ = http.NewResponseController(w).Flush()
	return streams
}

func isStream(response *http.Response) bool {
	return strings.HasPrefix(response.Header.Get("Content-Type"), eventStream)
}

// readEvents reads a stream to its end. The SDK writes each message as one line of data.
func readEvents(stream io.Reader, hear func(message)) {
	_ = dev.ReadLines(stream, func(line []byte) { // A stream that breaks has ended.
		if data, found := bytes.CutPrefix(line, []byte("data: ")); found && len(data) > 0 {
			hear(parse(data))
		}
	})
}

func writeEvent(w http.ResponseWriter, data []byte) {
	fmt.Fprintf(w, "event: message\ndata: %s\n\n", data)
	_ = http.NewResponseController(w).Flush() // The request's context ends when the client has gone.
}
