package bundle

import (
	"bytes"
	"slices"

	"github.com/routec/routec/compiler/imports"
	"github.com/routec/routec/compiler/internal/link"
)

// markUntracked sets the entry's `untracked` when no code can call agent(). Following a request
// through async code slows every promise in Node 20, by a fifth of a call's time in all. Only the link
// shows what npm packages use, so the flag is flipped in its output, where the length stays the same.
func markUntracked(linked link.Result, entry []byte) []byte {
	for _, file := range linked.Outputs {
		if slices.ContainsFunc(file.Inputs, func(m imports.Module) bool { return m.Path == link.RuntimePrefix+"request/agent.ts" }) {
			return entry
		}
	}
	return bytes.Replace(entry, []byte(",untracked:!1"), []byte(",untracked:!0"), 1)
}
