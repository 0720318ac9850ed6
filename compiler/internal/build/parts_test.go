package build

import (
	"bytes"
	"path"
	"slices"
	"testing"

	"github.com/routec/routec/compiler/internal/fixture"
	"github.com/routec/routec/compiler/internal/output"
)

func chunkOf(t *testing.T, files output.Tree, stem string) string {
	t.Helper()
	for _, name := range files.Paths() {
		if is, _ := path.Match("portable/chunks/"+stem+"-????????.mjs", name); is {
			return name
		}
	}
	t.Fatalf("%s has no chunk among %v", stem, files.Paths())
	return ""
}

func TestWhichRoutesAreCompiledApart(t *testing.T) {
	t.Parallel()
	routes := map[string]struct {
		code  string
		apart bool
	}{
		"plain":     {"export default () => 'we require a path';", true},
		"named":     {"import { one } from '../lib'; export default () => one;", true},
		"members":   {"import * as z from '../lib'; export default () => [z.one, /[a-z]/, 'z.two', { z: 1 }, (z) => z];", true},
		"builtin":   {"import * as fs from 'node:fs'; export default () => Object.keys(fs);", true},
		"default":   {"import old from 'old'; export default () => old;", true},
		"importer":  {"import { shared } from './imported'; export default () => shared;", true},
		"imported":  {"export const shared = {}; export default () => shared;", false},
		"namespace": {"import * as lib from '../lib'; export default () => Object.keys(lib);", false},
		"lazy":      {"export default () => import('../lib');", false},
		"located":   {"export default () => import.meta.url;", false},
		"required":  {"export default () => require('old');", false},
		"mutable":   {"import { count } from 'old'; export default () => count;", false},
	}
	sources := config("") + "-- src/lib.ts --\nexport const one = Math.random();\n" + pkg("old", "", "exports.count = 0;")
	for name, route := range routes {
		sources += "-- src/cli/" + name + ".ts --\n" + route.code + "\n"
	}
	result, problems, err := open(t, fixture.Project(t, sources)).Build()
	if result == nil {
		t.Fatal(problems, err)
	}
	for name, route := range routes {
		// Only what esbuild has linked starts with the banner.
		if code := result.Files[chunkOf(t, result.Files, name)].Data; bytes.Contains(code, []byte("__routecRequire")) == route.apart {
			t.Errorf("%s should be apart: %t\n%s", name, route.apart, code)
		}
	}
}

func TestAMistakeInAnImportIsReportedInItsRoute(t *testing.T) {
	t.Parallel()
	const lib = "-- src/lib.ts --\nexport const one = 1;\n-- src/cli/a.ts --\n"
	for code, want := range map[string]string{
		"import { two } from '../lib';\nexport default () => two;":        "bundle-error",
		"import * as lib from '../lib';\nexport default () => lib.two;":   "suspicious-code",
		"import { one } from '../lib';\nexport default () => (one = 2);":  "bundle-error",
		"import * as l from '../lib';\nexport default () => (l.one = 2);": "bundle-error",
	} {
		_, problems, _ := open(t, fixture.Project(t, config("")+lib+code)).Build()
		if len(problems) != 1 || string(problems[0].Code) != want || problems[0].File != "src/cli/a.ts" {
			t.Errorf("%s\nwant %s in the route, got:\n%s", code, want, problems)
		}
	}
}

func TestServersShareABaseThatAnEditLeavesAlone(t *testing.T) {
	t.Parallel()
	tool := func(server, answer string) string {
		return "-- src/mcp/" + server + "/tools/" + server + ".ts --\nimport { z } from 'zod';\nexport default () => z.string().parse('" + answer + "');\n"
	}
	dir := fixture.Project(t, config("")+tool("one", "old")+tool("two", "other"))
	c := NewCache(nil)
	defer c.Close()
	build := func() *Result {
		project := open(t, dir)
		project.Cache = c
		result, problems, err := project.Build()
		if result == nil {
			t.Fatal(problems, err)
		}
		return result
	}
	first := build()
	fixture.Write(t, dir, tool("one", "new"))
	second := build()

	sdk := path.Join("chunks", path.Base(chunkOf(t, first.Files, "server")))
	for _, entry := range slices.Concat(first.Bundles, second.Bundles) {
		if &entry.Files[sdk].Data[0] != &first.Bundles[0].Files[sdk].Data[0] {
			t.Errorf("the SDK was linked again for %s", entry.Entry)
		}
	}
	loaded := output.Tree{}
	addLoaded(loaded, second.Files, chunkOf(t, second.Files, "one"))
	if !mentions(loaded, `"new"`) || slices.ContainsFunc(loaded.Paths(), func(name string) bool { return path.Base(name)[:8] == "imports-" }) {
		t.Errorf("the route is stale, or loads a file that only passes names on: %v", loaded.Paths())
	}
}

func TestARouteThatIsApartImportsUnbundledPackages(t *testing.T) {
	t.Parallel()
	packages := config("external: ['modern', 'old']") + pkg("modern", `, "type": "module"`, "export const a = 1;") + pkg("old", "", "module.exports = 2;")
	for code, apart := range map[string]bool{
		"import { a } from '../lib'; export default () => a;":        true,
		"import * as all from 'modern'; export default () => all.a;": false,
	} {
		sources := packages + "-- src/lib.ts --\nimport old from 'old';\nimport { a as one } from 'modern';\nexport const a = one + old;\n-- src/cli/c.ts --\n" + code
		result, problems, err := open(t, fixture.Project(t, sources)).Build()
		if result == nil {
			t.Fatal(problems, err)
		}
		loaded := output.Tree{}
		addLoaded(loaded, result.Files, chunkOf(t, result.Files, "c"))
		if !mentions(loaded, `from"modern"`) || result.Files["portable/node_modules/modern/index.js"].Data == nil || mentions(loaded, "$0_a") != apart {
			t.Errorf("%s\nshould import the shipped package, and be apart: %t: %v", code, apart, loaded.Paths())
		}
	}
}
