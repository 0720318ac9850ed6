package analyze_test

import (
	"strings"
	"testing"

	"github.com/routec/routec/compiler/convention"
	"github.com/routec/routec/compiler/diag"
	"github.com/routec/routec/compiler/internal/fixture"
)

// verdict is each problem's code and the text that it underlines, with warnings marked.
func verdict(problems diag.List) string {
	var lines []string
	for _, d := range problems {
		line := fixture.Blamed(diag.List{d})
		if d.Severity == diag.Warning {
			line = "warning " + line
		}
		lines = append(lines, line)
	}
	return strings.Join(lines, "; ")
}

func TestStateDefinition(t *testing.T) {
	const head = "import { defineState } from '@agent-bundle/runtime/state'; import { fromJsonSchema } from 'agent-bundle';\n" +
		"import { base, made, slow } from './parts'; import * as parts from './parts';\n"
	const parts = "export const made = Object(), slow = async (s) => s;\n" +
		"export const base = { id: 'a', lifetime: 'process', schema: made, initial: made, events: { e: made }, reduce: (s) => s };"
	with := func(fields string) string { return "export default defineState({ ...base, " + fields + " });" }
	for source, want := range map[string]string{
		with(""): "",
		with("id: process.env.ID, lifetime: made ? 'request' : 'x', version: made.version, migrations: { 9: made }"): "",
		with("get id() { return 'a'; }, reduce(s) { return s; }, version: undefined, migrations: undefined"):         "",
		with("version: 3, migrations: { 3: (s) => s }, events: parts"):                                               "",
		with("schema: { '~standard': made }, events: { e: fromJsonSchema({ type: made.type, $ref: '#/x' }) }"):       "",
		with("id: '', ...made"): "",
		"export default base;":  "",
		"export default made;":  "",
		"const d = { ...base, id: '' }; d.id = 'a'; export default defineState(d);":       "",
		"const d = { id: 'a' }; Object.assign(d, base); export default defineState(d);":   "",
		"const d = {}; function fill(x) { x.id = 'a'; } fill(d); export default d;":       "",
		"const d = { ...base, id: '' }; made.complete(d); export default defineState(d);": "",

		"export const state = defineState(base);":      "no-default-export",
		"export default () => defineState(base);":      "invalid-value export default",
		"export default function state() {}":           "invalid-value export default",
		"export default [base];":                       "invalid-value export default",
		"const { id, ...d } = base; export default d;": "missing-key {",
		with("id: ''"):                                    "invalid-value ''",
		with("id: undefined"):                             "invalid-value undefined",
		with("per: 'user'"):                               "invalid-value 'user'",
		with("per: 'actor'"):                              "",
		with("per: undefined"):                            "",
		with("pr: 'actor'"):                               "unknown-key pr",
		with("lifetime: 'durable'"):                       "invalid-value 'durable'",
		with("version: '2'"):                              "invalid-value '2'",
		with("version: 1.5"):                              "invalid-value 1.5",
		with("versions: 2"):                               "unknown-key versions",
		with("note: 2"):                                   "warning unknown-key note",
		with("schema: { notes: made }"):                   "invalid-value { notes: made }",
		with("schema: fromJsonSchema({ type: 'objct' })"): "invalid-value 'objct'",
		with("events: ['added']"):                         "invalid-value ['added']",
		with("events: { added: { text: made } }"):         "invalid-value { text: made }",
		with("reduce: { added: made }"):                   "invalid-value { added: made }",
		with("reduce: slow"):                              "invalid-value reduce",
		with("migrations: { 2: (s) => s }"):               "invalid-value 2",
		with("version: 2, migrations: { 1: (s) => s }"):   "invalid-value 1",
		with("version: 2, migrations: { 2: null }"):       "invalid-value null",
	} {
		analyzer := inMemory(map[string]string{"state.ts": head + source, "parts.ts": parts})
		got := analyzer.Route(convention.Route{ID: "state", Kind: convention.State, Source: "state.ts"}).Diagnostics
		if verdict(got) != want {
			t.Errorf("%s\ngot %q, want %q\n%s", source, verdict(got), want, got)
		}
	}
}
