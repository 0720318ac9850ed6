package bundle

import (
	"bytes"
	"slices"

	"github.com/routec/routec/compiler/internal/link"
)

const (
	tracker       = link.RuntimePrefix + "request/current.ts"
	requestOpener = link.RuntimePrefix + "request/open.ts"
)

// markUntracked sets the entry's `untracked` when no module can call agent(). Following a request
// through async code slows every promise in Node 20, by a fifth of a call's time in all. Only the link
// shows what npm packages import, so the flag is flipped in its output, where the length stays the same.
func markUntracked(linked link.Result, entry []byte) []byte {
	for importer, imported := range linked.Edges {
		if importer != requestOpener && slices.Contains(imported, tracker) {
			return entry
		}
	}
	return bytes.Replace(entry, []byte(",untracked:!1"), []byte(",untracked:!0"), 1)
}
