package dev

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/routec/routec/compiler/internal/fixture"
)

const withFiles = `-- agent-bundle.config.ts --
export default { plugin: { name: 'demo' }, files: ['add.node'], mcp: { servers: { s: { command: 'node' } } } };
-- add.node --
one
`

func TestProgramsAreKeptFromTheInstalledPlugin(t *testing.T) {
	w := start(t, withFiles)
	var got string
	program := Program{Command: fixture.Node(t), Args: []string{"-p", "`${process.env.ROUTEC_STATE_DIR} ${process.env.ROUTEC_TRIAL?.length}`"}}
	process, err := w.Start(program, "", func(line []byte) { got = string(line) }, func([]byte) {})
	w.must(err)
	<-process.Done
	if want := filepath.Join(os.Getenv("ROUTEC_STATE_DIR"), ".dev") + " 8"; got != want {
		t.Errorf("the state directory and the length of the trial's name are %q, want %q", got, want)
	}
}

func TestAServerRestartsWhenAShippedFileChanges(t *testing.T) {
	w := start(t, withFiles)
	before, err := w.Server(w.State().Build, "s", "")
	w.must(err)
	w.write("-- add.node --\ntwo")
	after, err := w.Server(w.settles("a new addon"), "s", "")
	w.must(err)
	if after.Revision == before.Revision {
		t.Error("the server would go on with the old addon")
	}
}
