package dev

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/routec/routec/compiler/internal/build"
	"github.com/routec/routec/compiler/internal/fixture"
	"github.com/routec/routec/compiler/internal/output"
)

// watched is a project under a running loop.
type watched struct {
	testing.TB
	*Loop
	out string
}

func start(t testing.TB, archive string) watched {
	t.Helper()
	t.Setenv("ROUTEC_STATE_DIR", t.TempDir())
	dir := fixture.Project(t, archive)
	w := watched{TB: t, out: filepath.Join(dir, "dist")}
	var err error
	if w.Loop, err = Open(nil, nil, dir, w.out, func(string) error { return nil }); err != nil {
		t.Fatal(err)
	}
	ended := make(chan struct{})
	go func() {
		defer close(ended)
		w.Run(t.Context(), func(_, _ *State) {})
	}()
	t.Cleanup(func() {
		<-ended
		w.Close()
	})
	w.until("the first attempt", func(s *State) bool { return s.Build != nil || s.Problems != nil })
	return w
}

func (w watched) until(what string, holds func(*State) bool) *State {
	w.Helper()
	ctx, cancel := context.WithTimeout(w.Context(), 2*time.Minute)
	defer cancel()
	for state := w.State(); ; state = w.State() {
		if holds(state) {
			return state
		}
		select {
		case <-state.Next:
		case <-ctx.Done():
			w.Fatalf("gave up waiting for %s; the problems are:\n%s", what, state.Problems)
		}
	}
}

func (w watched) write(archive string) {
	fixture.Write(w, w.Dir, archive)
}

func (w watched) must(err error) {
	w.Helper()
	if err != nil {
		w.Fatal(err)
	}
}

// deleteOutput holds off the build that a late event may start, which would write into the half-deleted directory.
func (w watched) deleteOutput() {
	w.Loop.out.mutex.Lock()
	defer w.Loop.out.mutex.Unlock()
	w.must(os.RemoveAll(w.out))
}

func (w watched) path(name string) string {
	return filepath.Join(w.Dir, name)
}

// settles waits until the loop has what a build from nothing gives, and checks that the disk has it too.
func (w watched) settles(after string) *Build {
	w.Helper()
	project, err := build.Open(w.Dir)
	w.must(err)
	want, problems, err := project.Build()
	if want == nil {
		w.Fatalf("after %s: %s%v", after, problems, err)
	}
	state := w.until("the build after "+after, func(s *State) bool {
		return !s.Problems.HasErrors() && s.Build != nil && reflect.DeepEqual(s.Build.Files, want.Files)
	})
	if got, err := output.Read(w.out); !reflect.DeepEqual(got, want.Files) {
		w.Fatalf("after %s the directory has %v (%v), want %v", after, got.Paths(), err, want.Files.Paths())
	}
	return state.Build
}

func (w watched) fails(code string) *State {
	w.Helper()
	return w.until(code, func(s *State) bool { return s.Problems.HasErrors() && strings.Contains(s.Problems.String(), code) })
}

const scripts = `-- agent-bundle.config.ts --
export default { plugin: { name: 'demo' } };
-- tsconfig.json --
{"extends": "./base.json"}
-- base.json --
{"compilerOptions": {"paths": {"@word": ["../library/word.js"]}}}
-- ../library/word.js --
export default 'one';
-- src/scripts/a.ts --
import word from '@word';
import near from '../near';
class Box { value?: string }
export default () => [word, near, new Box()];
-- src/near/index.ts --
export default 'folder';
-- src/scripts/b.ts --
export default () => 'b';
`

func TestAnEditRebuildsOnlyItsEntry(t *testing.T) {
	w := start(t, scripts)
	untouched, err := os.Stat(filepath.Join(w.out, "portable/scripts/b.mjs"))
	w.must(err)
	first := w.State().Build
	w.write("-- ../library/word.js --\nexport default 'two';\n")
	b := w.settles("an edit outside the project")
	if want := (Edit{[]string{"../library/word.js"}, []string{"script:a"}, []string{"scripts/a"}}); !reflect.DeepEqual(b.Edit, want) {
		t.Errorf("the edit is %v, want %v", b.Edit, want)
	}
	if reflect.ValueOf(first.bundles["scripts/b"]).Pointer() != reflect.ValueOf(b.bundles["scripts/b"]).Pointer() {
		t.Error("scripts/b was bundled again")
	}
	if now, err := os.Stat(filepath.Join(w.out, "portable/scripts/b.mjs")); err != nil || !os.SameFile(now, untouched) {
		t.Errorf("scripts/b.mjs was written again (%v)", err)
	}
}

func TestEveryKindOfChangeGivesTheBytesOfAFreshBuild(t *testing.T) {
	w := start(t, scripts)
	for _, step := range [][2]string{
		{"a new kind of route", "-- src/cli/deep/er.ts --\nexport default () => '';"},
		{"an edit in the new folder", "-- src/cli/deep/er.ts --\nexport default () => 'er';"},
		{"a file that shadows an import", "-- src/near.ts --\nexport default 'file';"},
		{"a compiler option", "-- base.json --\n" + `{"compilerOptions": {"useDefineForClassFields": false, "paths": {"@word": ["../library/word.js"]}}}`},
		{"a package.json", "-- package.json --\n" + `{"version": "2.0.0", "type": "module"}`},
		{"the root config", "-- agent-bundle.config.ts --\nexport default { plugin: { name: 'other' }, targets: ['claude'] };"},
		{"a skill", "-- src/skills/s/SKILL.md --\n---\nname: s\ndescription: A skill.\n---\n"},
		{"a skill's file", "-- src/skills/s/notes/more.md --\nMore."},
		{"a folder that is enabled", "-- src/commands/go.md --\nGo.\n-- agent-bundle.config.ts --\n" +
			"export default { plugin: { name: 'other' }, targets: ['claude'], routes: { enable: ['commands', 'agents'] } };"},
		{"a slash command's prompt", "-- src/commands/go.md --\nGo on."},
		{"a first subagent", "-- src/agents/a.md --\n---\ndescription: A subagent.\n---\nHelp."},
		{"a .gitignore", "-- .gitignore --\nb.ts"},
	} {
		w.write(step[1])
		w.settles(step[0])
	}
	w.must(os.Rename(w.path("src/scripts/a.ts"), w.path("src/scripts/c.ts")))
	w.must(os.RemoveAll(w.path("src/cli")))
	w.settles("a rename and a removal")

	w.deleteOutput()
	w.write("-- src/near.ts --\nexport default 'again';")
	w.settles("an edit with the output deleted")

	w.deleteOutput()
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); time.Sleep(20 * time.Millisecond) {
		if _, err := os.Stat(w.out); err == nil {
			break
		}
	}
	w.settles("the output was deleted, with no edit")
}

// A server has split chunks and npm packages, whose order of parsing must not show in the output.
func TestAServerGivesTheBytesOfAFreshBuild(t *testing.T) {
	w := start(t, "-- agent-bundle.config.ts --\nexport default { plugin: { name: 'demo' } };\n"+tool(5, 0)+tool(6, 0))
	w.write(tool(1, 0) + tool(6, 1) + "-- src/mcp/s/resources/r.tsx --\nexport default () => <></>;\n")
	w.must(os.Remove(w.path("src/mcp/s/tools/t5.ts")))
	w.settles("adding, editing and removing routes")
	w.write("-- agent-bundle.config.ts --\nexport default { plugin: { name: 'other' } };\n")
	w.settles("a new name, which is in each resource's URI")
}

func TestAtomicSaves(t *testing.T) {
	w := start(t, scripts)
	file := w.path("src/scripts/b.ts")
	for i := range 2 {
		w.write(fmt.Sprintf("-- src/scripts/b.ts.tmp --\nexport default () => 'renamed %d';", i))
		w.must(os.Rename(file+".tmp", file))
		w.settles("a rename over the file")
	}
	w.must(os.Rename(file, file+"~"))
	w.write("-- src/scripts/b.ts --\nexport default () => 'backed up';")
	w.must(os.Remove(file + "~"))
	w.settles("a save that moves the file away first")
}

func TestBranchSwitch(t *testing.T) {
	branch := func(name string, first int) string {
		var archive strings.Builder
		for i := first; i < first+250; i++ {
			fmt.Fprintf(&archive, "-- src/cli/g%d/c%d.ts --\nimport word from '../../lib/%s%d';\nexport default () => word;\n", i/50, i, name, i)
			fmt.Fprintf(&archive, "-- src/lib/%s%d.ts --\nexport default '%s';\n", name, i, name)
		}
		return archive.String()
	}
	w := start(t, scripts+branch("main", 0))
	w.must(os.RemoveAll(w.path("src/lib")))
	w.must(os.RemoveAll(w.path("src/cli")))
	w.write(branch("topic", 100))
	w.settles("the switch")
}

func TestErrorsKeepTheLastGoodBuild(t *testing.T) {
	w := start(t, scripts+"-- src/scripts/b.ts --\nimport late from 'late';\nexport default () => late;")
	if w.fails("missing-package").Build != nil {
		t.Fatal("a project with errors was built")
	}
	w.write("-- node_modules/late/package.json --\n" + `{"name": "late", "version": "1.0.0"}` + "\n-- node_modules/late/index.js --\nmodule.exports = 1;")
	w.settles("installing the package")
	w.write("-- node_modules/late/index.js --\nmodule.exports = 'patched';")
	good := w.settles("patching the package")

	w.write("-- src/near/index.ts --\nexport default (;")
	if w.fails("src/near/index.ts:1").Build != good {
		t.Error("the last good build is gone")
	}
	if files, err := output.Read(w.out); !reflect.DeepEqual(files, good.Files) {
		t.Errorf("the last good output is gone (%v)", err)
	}
	w.write("-- src/near/index.ts --\nexport default 'folder';\n")
	w.settles("undoing the mistake")
}

func TestOutputThatCannotBeWritten(t *testing.T) {
	w := start(t, scripts)
	w.write("-- dist/portable/scripts/c.mjs/in-the-way --\n-- src/scripts/c.ts --\nexport default () => 'c';")
	w.fails("dev-failed")
	w.must(os.Remove(w.path("dist/portable/scripts/c.mjs/in-the-way")))
	w.must(os.Remove(w.path("dist/portable/scripts/c.mjs")))
	w.write("-- src/scripts/c.ts --\nexport default () => 'saved again';")
	w.settles("another save")
}

func TestOnlyWhatABuildWroteIsRemoved(t *testing.T) {
	w := start(t, scripts)
	before := w.State().Build
	w.must(os.Remove(w.path("dist/provenance.intoto.json")))
	w.write("-- dist/README.md --\n-- dist/portable/chunks/mine.txt --\n-- src/scripts/b.ts --\nexport default () => 'new';")
	w.until("the rebuild", func(s *State) bool { return s.Build != before })
	for _, name := range []string{"dist/README.md", "dist/portable/chunks/mine.txt"} {
		_, err := os.Stat(w.path(name))
		w.must(err)
	}
}

func TestChunksLastAsLongAsTheProgramsThatMayLoadThem(t *testing.T) {
	w := start(t, scripts)
	before := w.State().Build
	started, ended := w.Loop.out.lease()
	started()
	w.write("-- src/scripts/b.ts --\nexport default () => 'new';")
	w.until("the rebuild", func(s *State) bool { return s.Build != before })
	files, err := output.Read(w.out)
	w.must(err)
	if lost := slices.DeleteFunc(before.Files.Paths(), func(name string) bool { return files[name].Data != nil }); len(lost) > 0 {
		t.Errorf("a running program lost %v", lost)
	}
	ended()
	w.settles("the program ended")
}

func tool(i, edit int) string {
	return fmt.Sprintf(`-- src/mcp/s/tools/t%d.ts --
import { z } from 'zod';
export const config = { description: 'Tool %[1]d' };
export const inputSchema = z.object({
  a: z.string().describe('A'), b: z.number().describe('B'), c: z.boolean().describe('C'), d: z.array(z.string()).describe('D'),
});
export default ({ input }) => input.a + %d;
`, i, edit)
}

// BenchmarkSaveToRebuilt edits one handler of a server with 100 tools.
func BenchmarkSaveToRebuilt(b *testing.B) {
	archive := "-- agent-bundle.config.ts --\nexport default { plugin: { name: 'demo' } };\n"
	for i := range 100 {
		archive += tool(i, 0)
	}
	w := start(b, archive)
	for b.Loop() {
		before := w.State().Build
		w.write(tool(0, before.Number))
		w.until("the rebuild", func(s *State) bool { return s.Build != before })
	}
}
