package workbench

import (
	"bytes"
	"encoding/json"

	"github.com/routec/routec/compiler/internal/dev"
)

// notePrefix starts a note on a program's stderr. runtime/src/dev/notes.ts writes them.
const notePrefix = "\x1eroutec:"

// note is what a program tells the Workbench in order with its log.
type note struct {
	// Fault is what was thrown, with its stack.
	Fault json.RawMessage
	// Logged is the id of a call whose log is complete.
	Logged int
}

func withNotes(program dev.Program) dev.Program {
	if program.Env == nil {
		program.Env = map[string]string{}
	}
	program.Env["ROUTEC_DEV_NOTES"] = "1"
	return program
}

// readLog turns a line of stderr into events. A note may follow text that had no line break of its own.
func readLog(line []byte, log func(text []byte), send func(event any)) note {
	var n note
	text, rest, found := bytes.Cut(line, []byte(notePrefix))
	if found && json.Unmarshal(rest, &n) != nil {
		text = line
	}
	if !found || len(text) > 0 {
		log(text)
		send(object{"type": "log", "text": string(text)})
	}
	if n.Fault != nil {
		send(object{"type": "fault", "fault": n.Fault})
	}
	return n
}
