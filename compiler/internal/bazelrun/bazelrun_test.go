package bazelrun_test

import (
	"bytes"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/routec/routec/compiler/internal/action/inputs"
	"github.com/routec/routec/compiler/internal/bazelrun"
	"github.com/routec/routec/compiler/internal/build"
	"github.com/routec/routec/compiler/internal/cache"
	"github.com/routec/routec/compiler/internal/dev"
	"github.com/routec/routec/compiler/internal/fixture"
	"github.com/routec/routec/compiler/internal/output"
)

const checkout = `-- MODULE.bazel --
-- package.json --
{"workspaces": ["**"]}
-- lib/package.json --
{"name": "lib", "main": "index.ts"}
-- lib/index.ts --
export default 'from the library';
-- agent/BUILD.bazel --
my_macro(name = "plugin", config = "agent-bundle.config.ts")
-- agent/package.json --
{"name": "agent"}
-- agent/agent-bundle.config.ts --
import { name } from './gen/name';
export default { plugin: { name } };
-- agent/src/scripts/a.ts --
import word from '../word.gen';
import lib from 'lib';
import pad from 'pad';
export default () => [word, lib, pad].join();
`

const generated = `-- agent/gen/name.ts --
export const name = 'demo';
-- agent/src/word.gen.ts --
export default 'first word';
-- agent/src/scripts/made.ts --
export default () => 'a generated route';
`

const manifest = `{"label": "//agent:plugin", "project": "agent", "graph": "agent/plugin/graph.json", "runfiles": "../../", "targets": ["portable"]}
["source", "agent/src/scripts/a.ts", "agent/src/scripts/a.ts"]
["file", "agent/gen", "agent/gen"]
["file", "agent/src/word.gen.ts", "agent/src/word.gen.ts"]
["file", "agent/src/scripts/made.ts", "agent/src/scripts/made.ts"]
["file", "lib/project.trimmed/package.json", "lib/project.trimmed/package.json"]
["fallback", "lib/package.json", "lib/project.trimmed/package.json"]
["archive", "node_modules/.store/pad@1.0.0/node_modules/pad", "../npm/pad.zip"]
["link", "agent/node_modules/pad", "node_modules/.store/pad@1.0.0/node_modules/pad"]
`

const manifestFile = "agent/plugin.work/inputs.jsonl"

// A run is a checkout with the runfiles of its bundle. tools/e2e has Bazel make those.
type run struct {
	*testing.T
	*bazelrun.Bundle
	workspace, runfiles string
}

func start(t *testing.T) run {
	r := run{T: t, workspace: filepath.Join(t.TempDir(), "repo"), runfiles: filepath.Join(t.TempDir(), "_main")}
	fixture.Write(t, r.workspace, checkout)
	fixture.Write(t, r.runfiles, generated+"-- agent/plugin/graph.json --\n-- lib/project.trimmed/package.json --\n{\"name\": \"lib\"}\n")
	fixture.Write(t, r.runfiles, "-- "+manifestFile+" --\n"+manifest)
	r.pack("pad", "from Bazel")
	t.Chdir(filepath.Join(r.workspace, "lib"))
	t.Setenv("ROUTEC_BAZEL_INPUTS", filepath.Join(r.runfiles, manifestFile))
	t.Setenv("BUILD_WORKSPACE_DIRECTORY", r.workspace)
	fixture.Write(t, r.runfiles, "-- agent/plugin/portable/kept --\n-- agent/plugin/claude/mcp/old.mjs --\n-- agent/plugin/notes/mine --\n")
	r.must(os.Chmod(filepath.Join(r.runfiles, "agent/plugin/claude/mcp"), 0o555))
	var err error
	r.Bundle, err = bazelrun.FromEnvironment()
	r.must(err)
	return r
}

func (r run) must(err error) {
	r.Helper()
	if err != nil {
		r.Fatal(err)
	}
}

func npmPackage(name, text string) output.Tree {
	return output.Tree{
		"package.json": {Data: []byte(`{"name": "` + name + `", "version": "1.0.0"}`)},
		"index.js":     {Data: []byte("module.exports = '" + text + "';\n")},
	}
}

func (r run) pack(name, text string) {
	files, dir := npmPackage(name, text), filepath.Join(r.runfiles, "../npm")
	r.must(os.MkdirAll(dir, 0o755))
	draft := filepath.Join(dir, "draft")
	r.must(inputs.WriteArchive(draft, "", files.Paths(), func(name string) (output.File, error) { return files[name], nil }))
	r.must(os.Rename(draft, filepath.Join(dir, name+".zip")))
}

func (r run) built(project *build.Project, err error) output.Tree {
	r.Helper()
	r.must(err)
	result, problems, err := project.Build()
	if result == nil {
		r.Fatal(problems, err)
	}
	return result.Files
}

func TestTheViewBuildsAsIfAllWereInPlace(t *testing.T) {
	r := start(t)
	whole := t.TempDir()
	fixture.Write(t, whole, checkout+generated)
	r.must(npmPackage("pad", "from Bazel").Write(filepath.Join(whole, "node_modules/pad")))

	// None of this is an action's input.
	r.must(npmPackage("pad", "from the checkout").Write(filepath.Join(r.workspace, "agent/src/node_modules/pad")))
	r.must(npmPackage("lib", "from above").Write(filepath.Join(r.workspace, "../node_modules/lib")))
	fixture.Write(t, r.workspace, "-- ../tsconfig.json --\nbroken\n-- agent/src/word.gen.ts --\nexport default 'a stale copy';\n-- agent/.gitignore --\nmade.ts\n")

	got, want := r.built(r.Open(r.Dir)), r.built(build.Open(filepath.Join(whole, "agent")))
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, want %v, or their contents differ", got.Paths(), want.Paths())
	}
}

func TestTheCacheKeepsASkillsGeneratedFileThatGitIgnores(t *testing.T) {
	r, store := start(t), cache.Open(t.TempDir())
	const table = "agent/src/skills/s/table.gen.md"
	fixture.Write(t, r.workspace, "-- agent/.gitignore --\n*.gen.md\n-- agent/src/skills/s/SKILL.md --\n---\nname: s\ndescription: Helps.\n---\n")
	fixture.Write(t, r.runfiles, "-- "+table+" --\nMade by Bazel.\n-- "+manifestFile+" --\n"+manifest+`["file", "`+table+`", "`+table+`"]`)
	want := r.built(r.Open(r.Dir))
	if _, shipped := want["portable/skills/s/table.gen.md"]; !shipped {
		t.Fatalf("without the cache it builds %v", want.Paths())
	}
	project, err := r.Open(r.Dir)
	r.must(err)
	project.Cache = build.NewCache(store)
	defer project.Cache.Close()
	if got := r.built(project, nil); !reflect.DeepEqual(got, want) {
		t.Error("with the cache it builds other files")
	}
}

func TestABundleIsSeenFromWhereTheUserStands(t *testing.T) {
	r := start(t)
	if r.Dir != "../agent" || !r.Builds(filepath.Join(r.workspace, "agent")) || r.Builds(".") {
		t.Errorf("the project is %s", r.Dir)
	}
	if again, err := bazelrun.FromEnvironment(); again != nil || err != nil {
		t.Errorf("a program that the command starts would be told of the bundle: %v", err)
	}
}

func TestOnlyARemovedHostIsDeleted(t *testing.T) {
	r := start(t)
	left, err := output.Read(r.Dist)
	r.must(err)
	if got := strings.Join(left.Paths(), " "); got != "graph.json notes/mine portable/kept" {
		t.Errorf("the build's directory has %s", got)
	}
}

func TestAdviceNamesBazel(t *testing.T) {
	r := start(t)
	advice := func(b *bazelrun.Bundle) string {
		project, err := b.Open(r.Dir)
		r.must(err)
		_, problems := project.Graph()
		return b.Explain(r.Dir, problems).String()
	}
	want := func(got string, parts ...string) {
		t.Helper()
		for _, part := range parts {
			if !strings.Contains(got, part) {
				t.Errorf("%q is not in:\n%s", part, got)
			}
		}
	}
	want(advice(nil), "unresolved-import", "If Bazel generates it, use `bazel run //agent:plugin -- COMMAND`")
	fixture.Write(t, r.workspace, "-- agent/gen/name.ts --\nexport const name = 'demo';\n")
	want(advice(nil), "Or use Bazel's packages: `bazel run //agent:plugin -- COMMAND`")

	fixture.Write(t, r.workspace, "-- agent/src/scripts/b.ts --\nimport '../other.gen';\nexport default () => 1;\n")
	want(advice(r.Bundle), "If Bazel generates it, run Gazelle (`bazel run //:gazelle`), then `bazel build //agent:plugin`")

	r.must(os.Remove(filepath.Join(r.Dir, "BUILD.bazel")))
	if got := advice(nil); !strings.Contains(got, "unresolved-import") || strings.Contains(got, "Bazel") {
		t.Errorf("a project with no bundle is told:\n%s", got)
	}
}

func TestDevFollowsTheCheckoutAndBazel(t *testing.T) {
	r := start(t)
	t.Setenv("ROUTEC_STATE_DIR", t.TempDir())
	loop, err := dev.Open(r.Bundle, nil, r.Dir, r.DevDir(), func(string) error { return nil })
	r.must(err)
	ended := make(chan struct{})
	go func() {
		defer close(ended)
		loop.Run(t.Context(), func(_, _ *dev.State) {})
	}()
	t.Cleanup(func() {
		<-ended
		loop.Close()
	})
	// The text may be in a problem or in the build.
	shows := func(text string) {
		t.Helper()
		for state := loop.State(); !strings.Contains(state.Problems.String(), text) && !holds(state, text); state = loop.State() {
			select {
			case <-state.Next:
			case <-time.After(time.Minute):
				t.Fatalf("gave up waiting for %q; the problems are:\n%s", text, state.Problems)
			}
		}
	}
	shows("first word")

	fixture.Write(t, r.workspace, "-- lib/index.ts --\nexport default 'an edit';\n")
	shows("an edit")
	fixture.Write(t, r.runfiles, "-- agent/src/word.gen.ts --\nexport default 'regenerated';\n")
	shows("regenerated")
	fixture.Write(t, r.runfiles, "-- agent/gen/name.ts --\nexport const name = 'renamed-plugin';\n")
	shows("renamed-plugin")
	r.pack("pad", "a patched package")
	shows("a patched package")

	fixture.Write(t, r.workspace, "-- agent/src/scripts/new.ts --\nimport extra from 'extra';\nexport default () => extra;\n")
	shows("then `bazel build //agent:plugin`")
	r.pack("extra", "a new package")
	fixture.Write(t, r.runfiles, "-- "+manifestFile+" --\n"+manifest+`["archive", "node_modules/extra", "../npm/extra.zip"]`)
	shows("a new package")
}

func holds(state *dev.State, text string) bool {
	if state.Build == nil || state.Problems.HasErrors() {
		return false
	}
	for _, file := range state.Build.Files {
		if bytes.Contains(file.Data, []byte(text)) {
			return true
		}
	}
	return false
}
