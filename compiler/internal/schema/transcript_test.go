package schema

import (
	"maps"
	"reflect"
	"testing"
	"testing/fstest"

	"github.com/routec/routec/compiler/diag"
	"github.com/routec/routec/compiler/imports"
	"github.com/routec/routec/compiler/internal/esm"
)

const (
	checkedRoute = `import { make } from 'maker';
import { shape, allowed } from './shared';
export const s = make(shape.title, (value) => allowed(value));
`
	sharedShape = "export const shape = { title: 'a' };\n"
	sharedCheck = "const most = 1;\nexport const allowed = (value) => value < most;\n"
	// makerCode builds the least that passes for a zod schema with a refinement.
	makerCode = `let calls = 0;
export const make = (title, test) => ({ title, _zod: { def: { type: 'custom', check: 'custom', fn: (value) => calls++ && test(value) } } });`
)

var beforeEdit = map[string]string{
	"src/route.ts":                    checkedRoute + "export default () => 1;",
	"src/shared.ts":                   sharedShape + sharedCheck,
	"node_modules/maker/package.json": `{"name": "maker", "version": "1.0.0", "type": "module"}`,
	"node_modules/maker/index.js":     makerCode,
	"node_modules/zod/package.json":   `{"name": "zod", "version": "4.0.0", "exports": {"./v4/core": "./core.js"}}`,
	"node_modules/zod/core.js":        "export const toJSONSchema = ({ title }, { io }) => ({ title, io });",
}

// evaluateEdited also reports whether it needed an engine.
func evaluateEdited(t *testing.T, edit map[string]string, io IO, last *Transcript) (Result, diag.List, bool) {
	texts, files := maps.Clone(beforeEdit), fstest.MapFS{}
	maps.Copy(texts, edit)
	for name, text := range texts {
		files[name] = &fstest.MapFile{Data: []byte(text)}
	}
	resolver := imports.NewResolver(files, ".")
	module, err := resolver.Open("src/route.ts")
	if err != nil {
		t.Fatal(err)
	}
	scope, problems := esm.NewLoader(resolver).Open(module, imports.Options{})
	if problems != nil {
		t.Fatal(problems)
	}
	pool := NewPool()
	defer pool.Close()
	result, problems := NewEvaluator(pool).Evaluate(scope, []Export{{Name: "s", IO: io}}, last)
	return result, problems, pool.served > 0
}

func TestUnchangedSchemaNeedsNoEngine(t *testing.T) {
	first, problems, _ := evaluateEdited(t, nil, Input, nil)
	if problems != nil || len(first.Checks) != 1 {
		t.Fatalf("%+v\n%v", first, problems)
	}
	for name, edit := range map[string]struct {
		files        map[string]string
		output       bool
		runs, faulty bool
	}{
		"the handler":           {files: map[string]string{"src/route.ts": checkedRoute + "export default () => 2;"}},
		"lines above":           {files: map[string]string{"src/route.ts": "import 'node:fs';\nconst unread = 1;\n" + checkedRoute}},
		"a statement alters it": {files: map[string]string{"src/route.ts": checkedRoute + "s.title = 'b';"}, faulty: true},
		"a value that it reads": {files: map[string]string{"src/shared.ts": "export const shape = { title: 'b' };\n" + sharedCheck}, runs: true},
		"what a check mentions": {files: map[string]string{"src/shared.ts": sharedShape + "const most = 2;\nexport const allowed = (value) => value < most;"}, runs: true},
		"the side":              {output: true, runs: true},
		"a nearer copy of a release": {files: map[string]string{
			"src/node_modules/zod/package.json": beforeEdit["node_modules/zod/package.json"],
			"src/node_modules/zod/core.js":      "export const toJSONSchema = () => ({ title: 'patched' });",
		}, runs: true},
	} {
		io := Input
		if edit.output {
			io = Output
		}
		want, wantProblems, _ := evaluateEdited(t, edit.files, io, nil)
		got, problems, ran := evaluateEdited(t, edit.files, io, first.Transcript)
		if ran != edit.runs || problems.HasErrors() != edit.faulty || !reflect.DeepEqual(got, want) || !reflect.DeepEqual(problems, wantProblems) {
			t.Errorf("%s: ran is %v\ngot  %+v %v\nwant %+v %v", name, ran, got, problems, want, wantProblems)
		}
	}
}
