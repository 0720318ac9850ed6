//go:build e2e

package e2e

import (
	"os"
	"testing"
)

// lastStages are the actions that rerun after any change to the graph of the notes bundle.
var lastStages = []string{"Graph", "Assemble claude", "Assemble portable", "Attest"}

func TestInvalidation(t *testing.T) {
	for _, c := range []struct {
		name string
		edit func(w *workspace)
		want []string
	}{
		{"nothing", func(*workspace) {}, nil},
		{"a file that no route imports", func(w *workspace) {
			w.replace("libs/text/unused.ts", "1", "2")
			w.write("agents/notes/README.md", "Notes.\n")
			w.gazelle()
		}, nil},
		{"a handler", func(w *workspace) {
			w.replace(notesTools+"count.ts", "four is", "4 is")
		}, append([]string{"Analyze count", "Bundle mcp/notes"}, lastStages...)},
		{"a shared module", func(w *workspace) {
			w.replace("libs/text/index.ts", "toUpperCase", "toLowerCase")
		}, append([]string{"Analyze add", "Analyze report", "Bundle mcp/notes", "Bundle scripts/report"}, lastStages...)},
		{"a provider", func(w *workspace) {
			w.replace("agents/notes/src/providers/clock.ts", "noon", "midnight")
		}, append([]string{"Analyze clock", "Bundle hooks/tool-before", "Bundle mcp/notes", "Bundle mcp/search", "Bundle scripts/report"}, lastStages...)},
		{"a route added", func(w *workspace) {
			w.write(notesTools+"clear.ts", "export default () => 'cleared';\n")
			w.gazelleEditsOnly(notesTools + "BUILD.bazel")
		}, append([]string{"Analyze clear", "Bundle mcp/notes"}, lastStages...)},
		{"a route removed", func(w *workspace) {
			check(os.Remove(w.path(notesTools + "add.tsx")))
			w.gazelle()
		}, append([]string{"Bundle mcp/notes"}, lastStages...)},
		{"a route renamed", func(w *workspace) {
			check(os.Rename(w.path(notesTools+"count.ts"), w.path(notesTools+"tally.ts")))
			w.gazelleEditsOnly(notesTools + "BUILD.bazel")
		}, append([]string{"Analyze tally", "Bundle mcp/notes"}, lastStages...)},
	} {
		t.Run(c.name, func(t *testing.T) {
			w := consumer(t)
			// An earlier run may have left the outputs of the routes that these cases add.
			for _, name := range []string{"clear", "tally"} {
				check(os.RemoveAll(w.path("bazel-bin/" + notesTools + name + ".analysis.json")))
			}
			w.bazel("build", notes)
			c.edit(w)
			w.wantActions(w.build(notes), c.want...)
		})
	}
}

func (w *workspace) gazelleEditsOnly(name string) {
	w.Helper()
	w.gazelle()
	if changed := w.run("git", "ls-files", "--modified", "--others", "--exclude-standard", "*BUILD.bazel"); changed != name {
		w.Errorf("Gazelle changed %q, want only %q", changed, name)
	}
}

func TestOneEditCostsTheSameAtAnySize(t *testing.T) {
	w := consumer(t)
	w.bazel("build", "//scale/small:bundle", "//scale/large:bundle")
	for _, project := range []string{"scale/small", "scale/large"} {
		w.replace(project+"/src/mcp/s1/tools/t3.ts", "answer", "reply")
		w.wantActions(w.build("//"+project+":bundle"), "Analyze t3", "Graph", "Bundle mcp/s1", "Assemble portable", "Attest")
	}
}
