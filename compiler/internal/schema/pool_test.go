package schema

import (
	"testing"
	"testing/fstest"
	"time"

	"github.com/routec/routec/compiler/diag"
	"github.com/routec/routec/compiler/imports"
	"github.com/routec/routec/compiler/internal/esm"
)

// project has one route and a zod whose toJSONSchema gives a title, which shows which copy ran.
func project(t *testing.T, version, title, route string) *esm.Scope {
	resolver := imports.NewResolver(fstest.MapFS{
		"route.ts":                      {Data: []byte(route)},
		"node_modules/zod/package.json": {Data: []byte(`{"name": "zod", "version": "` + version + `", "exports": {"./v4/core": "./core.js"}}`)},
		"node_modules/zod/core.js":      {Data: []byte(`export const toJSONSchema = () => ({ title: "` + title + `" })`)},
	}, ".")
	module, err := resolver.Open("route.ts")
	if err != nil {
		t.Fatal(err)
	}
	scope, problems := esm.NewLoader(resolver).Open(module, imports.Options{})
	if problems != nil {
		t.Fatal(problems)
	}
	return scope
}

const plain = "export const s = { _zod: {} }"

func evaluate(e *Evaluator, scope *esm.Scope) (string, diag.List) {
	result, problems := e.Evaluate(scope, []Export{{Name: "s", IO: Input}}, nil)
	return string(result.Schemas["s"]), problems
}

func TestEnginesStayWarmOnlyForTheSameZod(t *testing.T) {
	pool := NewPool()
	defer pool.Close()
	var last *engine
	for _, step := range []struct {
		version, title string
		warm           bool
	}{{"4.0.0", "a", false}, {"4.0.0", "a", true}, {"4.0.0", "patched", false}, {"4.1.0", "patched", false}} {
		got, problems := evaluate(NewEvaluator(pool), project(t, step.version, step.title, plain))
		if got != `{"title":"`+step.title+`"}` || len(pool.idle) != 1 || (pool.idle[0] == last) != step.warm {
			t.Fatalf("%+v: got %s\n%v", step, got, problems)
		}
		last = pool.idle[0]
	}
}

func TestEndlessCodeIsStopped(t *testing.T) {
	pool := NewPool()
	defer pool.Close()
	for _, endless := range []string{
		"(() => { for (;;) try { while (true) {} } catch {} })()",
		"/^(a+)+$/.test('a'.repeat(60) + 'b')",
	} {
		evaluator := NewEvaluator(pool)
		// The second route would hang, were the first one's fate not remembered.
		for _, pool.timeLimit = range []time.Duration{300 * time.Millisecond, time.Hour} {
			_, problems := evaluate(evaluator, project(t, "4.0.0", "a", "const slow = "+endless+";\nexport const s = slow"))
			if len(problems) != 1 || problems[0].Code != "schema-limit" || problems[0].Line != 1 {
				t.Fatalf("%s: %v", endless, problems)
			}
		}
	}
	if got, problems := evaluate(NewEvaluator(pool), project(t, "4.0.0", "a", plain)); got == "" {
		t.Errorf("the next route failed: %v", problems)
	}
}
