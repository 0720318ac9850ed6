// Package relay keeps an MCP client connected while the server behind it is replaced by newer builds.
//
// Each build's server is the artifact itself, in a process of its own. A new one first hears again the
// messages that set the connection up, and an old one is stopped when its last call has been answered and
// its last task has been seen to end.
// Messages pass through as they are, so the server and the client settle the protocol era themselves.
package relay

import (
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

const (
	methodListen    = "subscriptions/listen"
	methodCancelled = "notifications/cancelled"
	methodListening = "notifications/subscriptions/acknowledged"
	keySubscription = "io.modelcontextprotocol/subscriptionId"
	// replayID marks a request whose answer the client has had from an earlier build.
	replayID = `"routec-dev-replay"`
)

// message is a JSON-RPC message, with what the relay needs to know of it.
type message struct {
	raw    []byte
	ID     json.RawMessage `json:"id"`
	Method string          `json:"method"`
	Params struct {
		URI           string          `json:"uri"`
		RequestID     json.RawMessage `json:"requestId"`
		TaskID        string          `json:"taskId"`
		Notifications map[string]any  `json:"notifications"`
	} `json:"params"`
}

func parse(raw []byte) message {
	m := message{raw: raw}
	_ = json.Unmarshal(raw, &m) // What is malformed is for the other end to refuse.
	return m
}

func (m message) isRequest() bool  { return m.ID != nil && m.Method != "" }
func (m message) isResponse() bool { return m.ID != nil && m.Method == "" }

// key is an id in one spelling, as the other end may escape a string differently.
func key(id json.RawMessage) string {
	var value any
	_ = json.Unmarshal(id, &value) // It was parsed before.
	return string(encode(value))
}

func encode(value any) []byte {
	data, _ := json.Marshal(value) // Only JSON's own types come here.
	return data
}

// with gives an object with the value at a path of keys replaced.
func with(object []byte, value []byte, path ...string) []byte {
	if len(path) == 0 {
		return value
	}
	members := map[string]json.RawMessage{}
	_ = json.Unmarshal(object, &members) // It was parsed before.
	members[path[0]] = with(members[path[0]], value, path[1:]...)
	return encode(members)
}

func failure(id json.RawMessage, err error) []byte {
	return encode(map[string]any{"jsonrpc": "2.0", "id": id, "error": map[string]any{"code": -32603, "message": "routec dev: " + err.Error()}})
}

// outward gives a server's own requests ids that name its process. Each process counts from zero, and
// two may be asking the client at once.
func outward(m message, process int) []byte {
	tag := func(id json.RawMessage) []byte { return encode(fmt.Sprintf("%d:%s", process, id)) }
	switch {
	case m.isRequest():
		return with(m.raw, tag(m.ID), "id")
	case m.Method == methodCancelled && m.Params.RequestID != nil:
		return with(m.raw, tag(m.Params.RequestID), "params", "requestId")
	}
	return m.raw
}

// inward undoes outward for the client's response.
func inward(m message) (process int, raw []byte) {
	var tagged string
	_ = json.Unmarshal(m.ID, &tagged) // An id of another form names no process.
	number, id, _ := strings.Cut(tagged, ":")
	if process, _ = strconv.Atoi(number); !json.Valid([]byte(id)) {
		return 0, nil
	}
	return process, with(m.raw, []byte(id), "id")
}

// setup is the messages whose effect lasts as long as a connection, in order.
type setup []message

// note keeps or drops what a client's message sets up or ends.
func (s *setup) note(m message) {
	drop := func(method string, same func(message) bool) {
		*s = slices.DeleteFunc(slices.Clone(*s), func(old message) bool { return old.Method == method && same(old) })
	}
	sameURI := func(old message) bool { return old.Params.URI == m.Params.URI }
	switch m.Method {
	case "initialize", "notifications/initialized", "logging/setLevel", "resources/subscribe":
		drop(m.Method, sameURI)
		*s = append(*s, m)
	case methodListen:
		*s = append(*s, m)
	case "resources/unsubscribe":
		drop("resources/subscribe", sameURI)
	case methodCancelled:
		drop(methodListen, func(old message) bool { return key(old.ID) == key(m.Params.RequestID) })
	}
}

// again is a message of the setup as a later process hears it. A subscription keeps its id, which its notifications carry.
func (m message) again() []byte {
	if m.isRequest() && m.Method != methodListen {
		return with(m.raw, []byte(replayID), "id")
	}
	return m.raw
}

// changes is the notifications that tell the client to list again: all of them after a handshake, and
// otherwise those that each subscription asked for.
func (s setup) changes() [][]byte {
	var all [][]byte
	for _, m := range s {
		for _, list := range []string{"tools", "prompts", "resources"} {
			change := map[string]any{"jsonrpc": "2.0", "method": "notifications/" + list + "/list_changed"}
			if m.Method == methodListen && m.Params.Notifications[list+"ListChanged"] == true {
				change["params"] = map[string]any{"_meta": map[string]any{keySubscription: m.ID}}
			} else if m.Method != "initialize" {
				continue
			}
			all = append(all, encode(change))
		}
	}
	return all
}
