package reach

import (
	"fmt"
	"path"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/routec/routec/compiler/imports"
	"github.com/routec/routec/compiler/internal/contract"
	"github.com/routec/routec/compiler/internal/esm"
)

// find analyses route.ts, which is the text before the archive's first file.
func find(t *testing.T, memory *Memory, archive string) []Use {
	t.Helper()
	parsed := txtar.Parse([]byte(archive))
	fsys := fstest.MapFS{"route.ts": {Data: parsed.Comment}}
	for _, file := range parsed.Files {
		fsys[file.Name] = &fstest.MapFile{Data: file.Data}
	}
	for _, file := range parsed.Files {
		if manifest := path.Dir(file.Name) + "/package.json"; path.Base(file.Name) == "index.js" && fsys[manifest] == nil {
			fsys[manifest] = &fstest.MapFile{Data: fmt.Appendf(nil, `{"name": %q, "version": "1.0.0"}`, path.Base(path.Dir(file.Name)))}
		}
	}
	resolver := imports.NewResolver(fsys, ".")
	route, err := resolver.Open("route.ts")
	if err != nil {
		t.Fatal(err)
	}
	scope, problems := esm.NewLoader(resolver).Open(route, imports.Options{})
	if scope == nil {
		t.Fatal(problems)
	}
	return NewFinder(resolver, memory, (*imports.Resolver).Digest).Route(scope.Root, imports.Options{})
}

// short gives words such as read, env:HOME and process@execa.
func short(uses []Use) string {
	var words []string
	for _, use := range uses {
		word := strings.TrimSuffix(string(use.Power)+":"+use.Variable, ":")
		words = append(words, strings.TrimSuffix(word+"@"+use.Origin, "@"+contract.FirstParty))
	}
	return strings.Join(words, " ")
}

// forms has one module on each line, after what it reaches.
const forms = `
	| import { join } from 'node:path'; join(process.cwd(), process.platform); process.stdout.write('x')
	| import { isIP } from 'net'; import http from 'node:http'; isIP(http.STATUS_CODES[200])
	| import { exec } from 'node:child_process'; const unused = () => exec('x'); class Unused { m() { fetch('x') } }
	| import { exec } from 'node:child_process'; import { promisify } from 'node:util'; const unused = promisify(exec)
	| const unused = /* @__PURE__ */ wrap(() => fetch('x'))
	| import type { Server } from 'node:http'; import { Socket } from 'node:net'; let a: Server | Socket
	| go((process, fetch) => fetch(process.env.X)); other.fetch({ eval: 1 }); fetch: for (;;) break fetch
	| go(typeof fetch, typeof process === 'object', x instanceof Function, Function.prototype.toString, Function.call.bind(f))
	| const key = Symbol.for('k'); go(globalThis[key], globalThis.Map, Object.prototype.toString.call(process))
	| go(new this.constructor(), require.main === module, import.meta.url)
	| const bind = Function.bind; go(bind.bind(bind), new Function('return this;')().Promise, process.binding('buffer').max)
	| Object.assign(globalThis, more); go(getNative(globalThis, 'Map'))
	network | go(getNative(globalThis, 'fetch'))
	read | import { readFile } from 'node:fs/promises'; readFile('x')
	read | import fs from 'fs'; fs.readFileSync('x'); fs?.promises.stat('x'); go(fs.constants)
	read | import * as fs from 'node:fs'; const { promises: { readdir: list } } = fs; list('x')
	read | const { readFile } = await import('node:fs/promises'); readFile('x')
	read | import { open } from 'node:fs/promises'; open('x'); open('x', 'r')
	read | const fs = __importStar(require('fs')); (0, fs.default.readFileSync)('x')
	read | let fs; function init() { fs ??= require('fs') } init(); fs['readFile']('x')
	read | process.getBuiltinModule('node:fs').readFileSync('x')
	read | go(() => { const e = require('fs'); e.stat('x') }, () => { const e = other(); go(e) })
	write | import { writeFile } from 'node:fs/promises'; export const when = () => writeFile('x', '')
	read write | import { open } from 'node:fs/promises'; open('x', flags)
	read write | import { open } from 'node:fs/promises'; open(...all)
	read | import fs from 'node:fs'; fs.readFileSync('x', { encoding, flag: 'r' }); fs.createReadStream('x', options)
	read write | import fs from 'node:fs'; fs.readFileSync('x', { flag: 'a+' })
	read write | import { readFile } from 'node:fs/promises'; readFile('x', { flag })
	read write | import fs from 'node:fs'; fs.createReadStream('x', { flags: 'w+' })
	read | import { open } from 'node:fs/promises'; const file = await open('x'); go(file, file.read(), file[key])
	read write | import { open } from 'node:fs/promises'; const file = await open('x'); file.chmod(0o777)
	read write | import fs from 'node:fs'; (await fs.promises.open('x', 'r')).utimes(0, 0)
	read | import fs from 'node:fs'; go(fs.readFileSync.bind(fs), fs.stat.call(fs, 'x'))
	read write | import fs from 'node:fs'; go(fs.readFileSync.bind(null, fs))
	network | go(globalThis.fetch.bind(globalThis), fetch.apply(global, all), process.cwd.bind(process))
	network dynamic | go((wanted ? fetch : other).bind(globalThis))
	network dynamic | let send = fetch; send = other; go(send.bind(globalThis))
	read write | import fs from 'node:fs'; go({ fs })
	read write | import fs from 'node:fs'; fs[name]('x')
	read write | import fs from 'node:fs'; let name = 'readFile'; go(() => { name = 'rm' }); fs[name]('x')
	read write | import fs from 'node:fs'; go((name = 'readFile') => fs[name]('x'))
	read write | import fs from 'node:fs'; const { stat, ...rest } = fs; go(rest)
	read write | import fs from 'node:fs'; fs.somethingNew()
	read write | import('node:fs').then(go)
	read write | import { DatabaseSync } from 'node:sqlite'; new DatabaseSync('x')
	network | fetch('x')
	network | const g = typeof globalThis === 'undefined' ? self : globalThis; new g.WebSocket('x')
	network | (function (root) { root.fetch('x') })(globalThis)
	network | Function('return this')().fetch('x')
	network | (function () { return this })().fetch('x')
	network | go(({ send = fetch }) => send('x'))
	network | Object.assign(globalThis, more).fetch('x')
	network | class Runs { static started = fetch('x') }
	network | const unused = (/* @__PURE__ */ wrap(() => fetch('x'))).run()
	network | export { request } from 'node:https'
	process | import { execSync } from 'node:child_process'; export default () => execSync('x')
	process | import { createRequire } from 'node:module'; const load = createRequire(import.meta.url); load('child_process').exec('x')
	process | module.require('child_process').exec('x')
	env:A env:B env:C env:D | const { A, B: b } = process.env; if ('C' in process.env) go(globalThis.process?.env['D'].length)
	env:A | import { env } from 'node:process'; const name = 'A'; go(env[name])
	env:A | const a = process.env.A; export default () => a ? 1 : 2
	env:A | go((env = process.env) => env.A)
	env:* | go(process.env[name])
	env:* | go({ ...process.env })
	env:* | go(Object.keys(process.env))
	env:* dynamic | go(process)
	env:* dynamic | process[name]()
	native | process.dlopen(m, 'x')
	native | import { createRequire } from 'node:module'; createRequire(import.meta.url)('../add.node')
	dynamic | globalThis[name]('x')
	dynamic | go(globalThis)
	dynamic | holder.root = global
	dynamic | (function (root) { go(arguments) })(globalThis)
	dynamic | eval(text)
	dynamic | (0, eval)(text)
	dynamic | new Function(text)
	dynamic | go(new Function('return this'))
	dynamic | Function.apply(null, parts)
	dynamic | go(Object.getPrototypeOf(async () => {}).constructor)
	dynamic | x.constructor.constructor(text)
	dynamic | await import(name)
	dynamic | require(name)
	dynamic | go(require)
	dynamic | import { createRequire } from 'node:module'; createRequire(elsewhere)('x')
	dynamic | import { createRequire } from 'node:module'; const load = createRequire(import.meta.url); load('./shipped.cjs')
	dynamic | process.getBuiltinModule(name)
	dynamic | process.binding('fs')
	dynamic | import vm from 'node:vm'; vm.runInThisContext(text)
	dynamic | import { Worker } from 'node:worker_threads'; new Worker(file)
	dynamic | WebAssembly.instantiate(bytes)
	dynamic | import { call } from 'node:something-new'; call()
	dynamic | await import('data:text/javascript,1')
	read write dynamic | import { WASI } from 'node:wasi'; new WASI()`

func TestForms(t *testing.T) {
	for line := range strings.Lines(strings.TrimPrefix(forms, "\n")) {
		want, code, _ := strings.Cut(strings.TrimSpace(line), "| ")
		want = strings.TrimSpace(want)
		if got := short(find(t, &Memory{}, code)); got != want {
			t.Errorf("%s\nreaches %q, want %q", code, got, want)
		}
		// An imported module is parsed only if its text shows a sign.
		if got := short(find(t, &Memory{}, "import * as all from './lib'; go(all)\n-- lib.ts --\n"+code)); got != want {
			t.Errorf("%s\nreaches %q when it is imported, want %q", code, got, want)
		}
	}
}

const shared = `
-- lib/index.ts --
export * from './files';
export * as web from './web';
export const env = process.env;
export const add = (a, b) => a + b;
-- lib/files.ts --
import { readFileSync, writeFileSync } from 'node:fs';
const save = (text) => writeFileSync('x', text);
export const load = () => readFileSync('x');
export function update() { save(load()); }
-- lib/web.ts --
export const get = () => fetch('x');
export const encode = encodeURIComponent;
`

const runner = `
-- node_modules/runner/package.json --
{"name": "runner", "version": "1.0.0", "dependencies": {"inner": "1"}}
-- node_modules/runner/index.js --
exports.run = require('inner');
-- node_modules/inner/index.js --
if (done) return;
module.exports = () => require('child_process').spawn('x');
`

func TestModules(t *testing.T) {
	for name, c := range map[string]struct{ want, archive string }{
		"an unused helper":        {"", "import { add } from './lib'; add()" + shared},
		"through a star":          {"read", "import { load } from './lib'; load()" + shared},
		"through a helper":        {"read write", "import * as lib from './lib'; lib.update()" + shared},
		"a nested namespace":      {"", "import { web } from './lib'; web.encode()" + shared},
		"an exported alias":       {"env:HOME", "import { env } from './lib'; go(env.HOME)" + shared},
		"a whole namespace":       {"read write network env:*", "import * as lib from './lib'; lib[name]()" + shared},
		"a lazy import":           {"network", "export default async () => (await import('./lib/web')).get()" + shared},
		"a computed path":         {"read write network env:* dynamic", "await import(`./lib/${name}.ts`)" + shared},
		"a top-level statement":   {"network", "import { a } from './a'; go(a)\n-- a.ts --\nexport const a = 1; const b = fetch('x')"},
		"a circle":                {"network", "import { a } from './a'; a()\n-- a.ts --\nexport * from './b'\n-- b.ts --\nexport * from './a'; import './c'\n-- c.ts --\nimport './a'; fetch('x')"},
		"a variable's own member": {"network", "import { a } from './a'; let n = a; for (;;) n = n.x ?? n.y ?? n.z\n-- a.ts --\nexport const a = { get x() { fetch('x') } }"},
		"a kept import": {"network", "import { type A } from './a'; let a: A\n-- a.ts --\nexport type A = 1; fetch('x')\n" +
			"-- tsconfig.json --\n" + `{"compilerOptions": {"verbatimModuleSyntax": true}}`},
		"an imports map":      {"read", "import { stat } from '#fs'; stat()\n-- package.json --\n" + `{"imports": {"#fs": "fs"}}`},
		"code that is unread": {"dynamic@odd", "import 'odd'\n-- node_modules/odd/index.js --\nprocess.("},
		"the direct package":  {"process process@runner", "import { run } from 'runner'; run(process.kill)" + runner},
		"a module with no side effects": {"", "import { a } from 'p'; a()\n-- node_modules/p/package.json --\n" + `{"name": "p", "sideEffects": false}` +
			"\n-- node_modules/p/index.js --\nexport { a } from './a.js'; export { b } from './b.js'\n-- node_modules/p/a.js --\nexport const a = 1" +
			"\n-- node_modules/p/b.js --\nexport const b = fetch('x')"},
		"a shared global object": {"", "import p from 'p'; p()\n-- node_modules/p/index.js --\nmodule.exports = require('./root').Date.now\n" +
			"-- node_modules/p/root.js --\nvar free = typeof global == 'object' && global; module.exports = free || Function('return this')()"},
		"a power of a shared global object": {"network@p", "import p from 'p'; p.fetch()\n-- node_modules/p/index.js --\nmodule.exports = global"},
		"plumbing":                          {"", "import { z } from 'zod'; z()\n-- node_modules/zod/index.js --\nexports.z = Function"},
		"a stand-in for plumbing": {"dynamic@other", "import { z } from 'zod'; z()\n-- node_modules/zod/index.js --\nexports.z = Function\n" +
			"-- node_modules/zod/package.json --\n" + `{"name": "other"}`},
	} {
		if got := short(find(t, &Memory{}, c.archive)); got != c.want {
			t.Errorf("%s: reaches %q, want %q", name, got, c.want)
		}
	}
}

func TestEveryInstallationGivesTheSame(t *testing.T) {
	const spawns = "\nrequire('child_process').spawn('x')\n"
	for name, c := range map[string]struct{ want, manifest, specifier, sometimes string }{
		"a platform's package": {"native@p dynamic@p", `, "optionalDependencies": {"p-linux-x64": "1"}`, "p-linux-x64", "-- node_modules/p-linux-x64/index.js --"},
		"an optional peer":     {"dynamic@p", `, "peerDependencies": {"q": "1"}, "peerDependenciesMeta": {"q": {"optional": true}}`, "q", "-- node_modules/q/index.js --"},
		"a hoisted package":    {"dynamic@p", "", "q", "-- node_modules/q/index.js --"},
		"a compiled addon":     {"native@p", "", "./build/Release/p", "-- node_modules/p/build/Release/p.node --"},
	} {
		archive := fmt.Sprintf("import 'p'\n-- node_modules/p/package.json --\n{\"name\": \"p\"%s}\n-- node_modules/p/index.js --\ntry { require(%q) } catch {}\n", c.manifest, c.specifier)
		without, with := short(find(t, &Memory{}, archive)), short(find(t, &Memory{}, archive+c.sometimes+spawns))
		if without != c.want || with != c.want {
			t.Errorf("%s: reaches %q without it and %q with it, want %q", name, without, with, c.want)
		}
	}
	route := "await import('mac').catch(go)\n"
	without := short(find(t, &Memory{}, route))
	with := short(find(t, &Memory{}, route+"-- node_modules/mac/package.json --\n{\"name\": \"mac\", \"os\": [\"darwin\"]}\n-- node_modules/mac/index.js --"+spawns))
	if without != "dynamic@mac" || with != without {
		t.Errorf("the project's own optional package reaches %q without it and %q with it", without, with)
	}
}

func TestChainGoesDownToTheLine(t *testing.T) {
	var got []string
	for _, step := range find(t, &Memory{}, "\nimport { go } from './go'; go()\n-- go.ts --\n\n\nexport { run as go } from 'runner'"+runner)[0].Chain {
		got = append(got, step.At.String()+" "+step.What)
	}
	want := `route.ts:2:20 imports ./go
go.ts:3:27 imports runner
npm/runner@1.0.0/index.js:1:23 imports inner
npm/inner@1.0.0/index.js:2:24 uses spawn of node:child_process`
	if strings.Join(got, "\n") != want {
		t.Errorf("got\n%s\nwant\n%s", strings.Join(got, "\n"), want)
	}
}

func TestMemoryFollowsAPackagesContent(t *testing.T) {
	memory := &Memory{}
	for _, c := range [][2]string{{"fetch('x')", "network@p"}, {"eval(x)", "dynamic@p"}, {"fetch('x')", "network@p"}} {
		if got := short(find(t, memory, "import 'p'\n-- node_modules/p/index.js --\n"+c[0])); got != c[1] {
			t.Errorf("%s reaches %q, want %q", c[0], got, c[1])
		}
	}
}
