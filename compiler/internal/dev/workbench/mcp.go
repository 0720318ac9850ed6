package workbench

import (
	"context"
	"encoding/json"
	"errors"
	"maps"
	"time"

	"github.com/routec/routec/compiler/internal/dev"
	"github.com/routec/routec/compiler/internal/version"
)

// logPatience is how long an answer waits for the rest of its log, which never comes if a route closed stderr.
const logPatience = 5 * time.Second

// mcpRequest is one request to a server as built for one host.
type mcpRequest struct {
	Server, Host, Method string
	Params               map[string]json.RawMessage
	// Actor is the caller to act as. With none, it is the machine's own user.
	Actor json.RawMessage
	// Tasks says that the answer may be a task, which the run then follows to its end.
	Tasks bool
}

// conversation is all that one run says to a server. It is in the stateless revision, which needs no handshake.
type conversation struct {
	*peer
	run *run
	// page ends when nobody is left to tell.
	page context.Context
	meta object
}

func (s *server) runMCP(ctx context.Context, b *dev.Build, request mcpRequest, r *run) error {
	c, _, err := s.converse(ctx, b, request, r)
	if err != nil {
		return err
	}
	defer c.leave(r)
	params := object{}
	for name, value := range request.Params {
		params[name] = value
	}
	first := c.request(request.Method, params, true)
	a, err := c.await(r.cancelled, first)
	if errors.Is(err, errCancelled) {
		c.send(object{"method": "notifications/cancelled", "params": object{"requestId": first.id}})
		if err = c.awaitFree(); err == nil {
			// Any code that blocked the server has finished by now, so the call may have an answer after all.
			a, err = c.await(r.cancelled, first)
		}
	}
	if t := taskOf(a); t != nil && request.Tasks {
		a, err = c.follow(t, first)
	}
	if err != nil {
		return err
	}
	c.awaitLog(first)
	r.send(object{"type": "message", "message": a})
	return nil
}

// converse also reports whether the server had to start. The caller must leave it.
func (s *server) converse(ctx context.Context, b *dev.Build, request mcpRequest, r *run) (*conversation, bool, error) {
	p, fresh, err := s.peers.join(b, request.Server, request.Host, r)
	if err != nil {
		return nil, false, err
	}
	context.AfterFunc(r.killed, func() { p.KillAfter(0) })
	capabilities := object{"elicitation": object{"form": object{}}}
	if request.Tasks {
		capabilities["extensions"] = object{"io.modelcontextprotocol/tasks": object{}}
	}
	meta := object{
		"io.modelcontextprotocol/protocolVersion":    "2026-07-28",
		"io.modelcontextprotocol/clientInfo":         object{"name": "routec-workbench", "version": version.Number},
		"io.modelcontextprotocol/clientCapabilities": capabilities,
	}
	if request.Actor != nil {
		meta["routec/actor"] = request.Actor
	}
	return &conversation{peer: p, run: r, page: ctx, meta: meta}, fresh, nil
}

// request sends one. If it is shown, the page hears its progress, its log and its document.
func (c *conversation) request(method string, params object, shown bool) *call {
	made, meta := c.newCall(c.run, shown), maps.Clone(c.meta)
	if shown {
		maps.Copy(meta, object{"io.modelcontextprotocol/logLevel": "debug", "progressToken": made.id, "routec/document": true})
	}
	sent := object{}
	maps.Copy(sent, params)
	sent["_meta"] = meta
	c.send(object{"id": made.id, "method": method, "params": sent})
	return made
}

// ask makes a request of the Workbench's own, which a cancel does not end.
func (c *conversation) ask(method string, params object) (answer, error) {
	made := c.request(method, params, false)
	defer c.change(func() { delete(c.calls, made.id) })
	return c.await(c.page, made)
}

// awaitFree returns once the server has read all that it was sent. Any answer shows that, an error too.
func (c *conversation) awaitFree() error {
	_, err := c.ask("ping", nil)
	return err
}

// awaitLog keeps an answer, which comes on stdout, from overtaking what its route printed on stderr.
func (c *conversation) awaitLog(made *call) {
	if len(made.rendered) == 0 {
		return
	}
	select {
	case <-made.logged:
	case <-c.Done:
	case <-time.After(logPatience):
	}
}
