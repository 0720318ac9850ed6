package analyze_test

import (
	"strings"
	"testing"

	"github.com/routec/routec/compiler/convention"
	"github.com/routec/routec/compiler/diag"
)

func analyzeApp(source string) diag.List {
	return inMemory(map[string]string{
		"app.ts":                        source,
		"shared.ts":                     "export const size = 1;\nexport const home = () => process.env.HOME;",
		"app.css":                       "p { color: red }",
		"where.ts":                      "export const isNode = typeof process !== 'undefined';",
		"node_modules/lib/package.json": `{"name": "lib", "version": "1.0.0"}`,
		"node_modules/lib/index.js":     "export const bytes = () => Buffer.from('');",
	}).Route(convention.Route{ID: "app:s/a", Kind: convention.App, Server: "s", Name: "a", Source: "app.ts"}).Diagnostics
}

func TestNodeGlobalsInApps(t *testing.T) {
	const code = "server-code-in-app "
	for source, want := range map[string]string{
		"alert(process.env.NODE_ENV + 'é😀' + process.env.KEY, process.cwd());":                          code + "process",
		"const { KEY } = process.env;\nalert(`${KEY}\n${__dirname}`);":                                  code + "process; " + code + "__dirname",
		"import './app.css'; export default () => Buffer.from('');":                                     code + "Buffer",
		"if (typeof process === 'object') alert(process.title);\nalert(global.x);":                      code + "global",
		"try { alert(process.env.KEY); } catch {}":                                                      "warning " + code + "process",
		"import { home } from './shared'; import { isNode } from './where'; if (isNode) alert(home());": "warning " + code + "process",

		"alert(process.env.NODE_ENV, 'process.env.KEY', { process: 1 }.process);":                       "",
		"if (process.env.NODE_ENV !== 'production') alert(process.env.KEY);":                            "",
		"alert(typeof process !== 'undefined' && process.env.KEY, typeof Buffer);":                      "",
		"alert(typeof window === 'undefined' ? process.env.KEY : globalThis.process?.env);":             "",
		"alert(globalThis.Buffer && Buffer.from(''), 'process' in globalThis && process.title);":        "",
		"export default () => { if (typeof Buffer === 'undefined') return; alert(Buffer.from('')); }":   "",
		"export default () => { const has = typeof Buffer === 'function'; return has && Buffer.of(); }": "",
		"import { isNode } from './where'; if (isNode) alert(process.env.KEY);":                         "",
		"export default (process: { id: Buffer }) => process.id;":                                       "",
		"window.Buffer = class {}; alert(new Buffer());":                                                "",
		"import { size } from './shared'; alert(size);":                                                 "",
		"import { bytes } from 'lib'; alert(bytes());":                                                  "",
	} {
		if got := analyzeApp(source); verdict(got) != want {
			t.Errorf("%s\ngot %q, want %q\n%s", source, verdict(got), want, got)
		}
	}
	got := analyzeApp("import { home } from './shared'; alert(home());").String()
	if !strings.Contains(got, "shared.ts:2:27: error") || !strings.Contains(got, "imported through app.ts > shared.ts") {
		t.Errorf("no place or no chain in %s", got)
	}
}
