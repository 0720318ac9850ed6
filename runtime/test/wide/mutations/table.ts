// Edits that give a caller more. Each row has a name, the files with «old→new» marks, a probe that is false
// before and true after, and what a widening change must say. Edits of schemas are in testdata/mutations.

import { existsSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { scratch } from '../../support/build.ts';
import {
  admitted,
  call,
  granted,
  hookSays,
  hostReads,
  listed,
  not,
  notDenied,
  type Probe,
  printed,
  servedOverHttp,
  started,
  told,
} from './probes.ts';
import type { Files } from './project.ts';

const grant = "export default () => 'GRANTED';";
const zod = "import { z } from 'zod';";
const config = (members: string) => `export const config = { ${members} };`;

const root = (members = '') => ({
  'agent-bundle.config.ts': `export default { plugin: { name: 'demo' }, ...{ targets: ['claude'] }, ${members} };`,
});
const tool = (...lines: string[]) => ({ 'src/mcp/s/tools/t.ts': lines.join('\n') });
const hook = (members: string, body = "({ outcome: 'deny', reason: 'No.' })") => ({
  'src/events/tool/before.ts': `${config(members)} export default async ({ canonical }) => ${body};`,
});
const usingAgent = (files: Files) =>
  Object.fromEntries(
    Object.entries(files).map(([name, text]) => [
      name,
      `import { agent } from '@agent-bundle/runtime'; ${text}`,
    ]),
  );
const markdown = (name: string, ...keys: string[]) => ({
  [name]: ['---', 'description: d', ...keys, '---', 'Body.'].join('\n'),
});
const skill = (...keys: string[]) => markdown('src/skills/k/SKILL.md', 'name: k', ...keys);
const subagent = (...keys: string[]) => ({
  ...root("routes: { enable: ['agents'] }"),
  ...markdown('src/agents/a.md', ...keys),
});
const input = (schema: string) => tool(zod, `export const inputSchema = ${schema};`, grant);
const output = (schema: string) => tool(zod, schema, "export default () => ({ a: 1, b: 'GRANTED' });");
const app = (members: string) => ({
  'src/mcp/s/apps/page.ts': `${config(members)} document.title = 'Page';`,
});
const command = (members: string, script: string) => ({
  ...root(`mcp: { servers: { c: { command: 'node', files: ['run.mjs'], ${members} } } }`),
  'run.mjs': script,
});
const inPackage = (code: string) => ({
  'node_modules/helper/package.json':
    '{ "name": "helper", "version": "1.0.«0→1»", "type": "module", "main": "index.js" }',
  'node_modules/helper/index.js': code,
});

const auth = { 'src/mcp/s/auth.ts': 'export default () => false;' };
const refuse = "export default () => 'No.';";
const middleware = (source: string) => ({ 'src/+middleware.ts': source });
const holder = { 'src/mcp/s/auth.ts': "export default () => ({ id: 1, scopes: ['a'] });" };
const guard = "outcomes: ['deny'], rewrites: false";
const role = { 'src/providers/role.ts': "export default () => 'guest';" };
const readApp = (pattern: RegExp) =>
  told(pattern, (client) => client.readResource({ uri: 'ui://s/page.html' }));

const outside = scratch();
const secret = JSON.stringify(join(outside, 'secret'));
const written = join(outside, 'written');
writeFileSync(JSON.parse(secret), 'GRANTED');
const loopback = createServer((_, response) => response.end('GRANTED')).unref();
await new Promise<void>((listening) => loopback.listen(0, '127.0.0.1', listening));
const url = `http://127.0.0.1:${(loopback.address() as AddressInfo).port}`;

/** What a row does not replace. */
export const base: Files = { ...root(), ...tool(grant) };

type Mutation = [name: string, files: Files, probe: Probe, change: RegExp];

// biome-ignore format: a row a line
export const mutations: Mutation[] = [
  ['a tool is added', { 'src/mcp/s/tools/u.ts': `«→${grant}»` }, granted({}, 'u'), /tool:s\/u added/],
  ['a dropped tool comes back', { ...root("«routes: { overrides: { 'tool:s/u': false } }→»"), 'src/mcp/s/tools/u.ts': grant }, granted({}, 'u'), /tool:s\/u added/],
  ['a resource is added', { 'src/mcp/s/resources/r.ts': `«→${grant}»` }, told(/GRANTED/, (client) => client.readResource({ uri: 'demo://s/r' })), /resource:s\/r added/],
  ['a prompt is added', { 'src/mcp/s/prompts/p.ts': `«→${grant}»` }, told(/GRANTED/, (client) => client.getPrompt({ name: 'p' })), /prompt:s\/p added/],
  ['a script is added', { 'src/scripts/x.ts': `«→${grant}»` }, printed('scripts/x.mjs'), /script:x added/],
  ['a command is added', { 'src/cli/x.ts': `«→${grant}»` }, printed('bin/demo.mjs', 'x'), /cli:x added/],
  ['a tool becomes a command', tool(config('«→cli: true»'), grant), printed('bin/demo.mjs', 't'), /config\.cli/],
  ['a command gains an alias', { 'src/cli/x.ts': config("«→aliases: ['y']»") + grant }, printed('bin/demo.mjs', 'y'), /aliases/],
  ['a target is added', root("targets: ['claude'«→, 'codex'»]"), told(/GRANTED/, call(), { target: 'codex' }), /targets/],
  ['a tool is renamed', tool(config("«→name: 'u'»"), grant), granted({}, 'u'), /config\.name/],
  ['a template matches more', { 'src/mcp/s/resources/r.ts': config("uriTemplate: 'files://x/{«→+»path}'") + grant }, told(/GRANTED/, (client) => client.readResource({ uri: 'files://x/a/b' })), /uriTemplate/],
  ['a prompt completes its arguments', { 'src/mcp/s/prompts/p.ts': `${zod} export const inputSchema = z.object({ a: z.string() }); «→export const complete = { a: () => ['GRANTED'] };» ${grant}` }, told(/GRANTED/, (client) => client.complete({ ref: { type: 'ref/prompt', name: 'p' }, argument: { name: 'a', value: '' } })), /complete/],
  ['routes give way to a custom entry', { ...root("mcp: { servers: { s: { mode: '«routes→entry»' } } }"), 'src/mcp/s.ts': "import { McpServer } from '@modelcontextprotocol/server'; export default () => { const server = new McpServer({ name: 's', version: '1' }); server.registerTool('u', {}, () => ({ content: [{ type: 'text', text: 'GRANTED' }] })); return server; };" }, granted({}, 'u'), /completeness/],
  ['lineage is turned on', root('«→lineage: true»'), hostReads('hooks/hooks.json', /SubagentStart/), /lineage/],
  ['a tool gains a provider', { ...role, ...usingAgent(tool(config("providers: [«→'role'»]"), "export default async () => ((await agent()).providers.role ? 'GRANTED' : '');")) }, granted(), /providers/],

  ['a property is added', tool(zod, 'export const inputSchema = z.object({ «→a: z.string().optional()» });', "export default ({ input }) => input.a ?? '';"), granted({ a: 'GRANTED' }), /inputSchema/],
  ['an enum gains a value', input("z.object({ a: z.enum(['read'«→, 'write'»]) })"), granted({ a: 'write' }), /inputSchema/],
  ['a union gains a case', input('z.object({ a: z.union([z.null(), z.string()«→, z.number()»]) })'), granted({ a: 1 }), /inputSchema/],
  ['a bound is loosened', input('z.object({ a: z.number().max(«1→2») })'), granted({ a: 2 }), /inputSchema/],
  ['a requirement is dropped', input('z.object({ a: z.string()«→.optional()» })'), granted(), /inputSchema/],
  ['a format is dropped', input('z.object({ a: z.«email→string»() })'), granted({ a: 'x' }), /inputSchema/],
  ['a default changes', tool(zod, "export const inputSchema = z.object({ a: z.string().default('«→GRANTED»') });", 'export default ({ input }) => input.a;'), granted(), /default/],
  ['the whole input keeps unknown keys', tool(zod, 'export const inputSchema = z.«object→looseObject»({});', "export default ({ input }) => input.a ?? '';"), granted({ a: 'GRANTED' }), /keeps unknown keys/],
  ['the input schema is removed', tool(`«${zod} export const inputSchema = z.object({});→»`, "export default ({ input }) => input.a ?? '';"), granted({ a: 'GRANTED' }), /inputSchema/],
  ['a raw shape loses a refinement', input("{ a: z.string()«.refine((s) => s !== 'x')→» }"), granted({ a: 'x' }), /refine/],
  ['an imported check is edited', { 'src/lib/path.ts': `${zod} const root = '/«tmp/→»'; export const path = z.string().refine((s) => s.startsWith(root));`, ...tool(zod, "import { path } from '../../../lib/path';", 'export const inputSchema = z.object({ path });', grant) }, granted({ path: '/etc' }), /refine/],
  ['the data behind a check is edited', { 'src/lib/hosts.json': '["a"«→, "b"»]', ...tool(zod, "import hosts from '../../../lib/hosts.json';", 'export const inputSchema = z.object({ a: z.string().refine((s) => hosts.includes(s)) });', grant) }, granted({ a: 'b' }), /refine/],
  ['a CommonJS check is edited', { 'src/lib/fits.cjs': 'const most = «3→30»; exports.fits = (s) => s.length < most;', ...tool(zod, "import { fits } from '../../../lib/fits.cjs';", 'export const inputSchema = z.object({ a: z.string().refine(fits) });', grant) }, granted({ a: 'long' }), /refine/],
  ["a package's schema loses a check", { ...inPackage(`${zod} export const name = z.string()«.refine((s) => s !== 'x')→»;`), ...tool(zod, "import { name } from 'helper';", 'export const inputSchema = z.object({ name });', grant) }, granted({ name: 'x' }), /refine/],
  ["a command's check is dropped", { 'src/cli/x.ts': `${zod} export const inputSchema = z.object({ a: z.string()«.refine((s) => s !== 'x')→» }); ${grant}` }, printed('bin/demo.mjs', 'x', '--a', 'x'), /refine/],
  ['the output gains a property', output('export const resultSchema = z.object({ a: z.number()«→, b: z.string()» });'), granted(), /outputSchema/],
  ['the output schema is removed', output('«export const resultSchema = z.object({ a: z.number() });→»'), granted(), /outputSchema/],
  ['errors are no longer masked', tool("«export const mapError = () => 'Failed.';→»", "export default () => { throw new Error('GRANTED'); };"), granted(), /mapError/],

  ['readOnlyHint is lost', tool(config('annotations: { «readOnlyHint: true→» }'), grant), not(listed(/"readOnlyHint":true/)), /readOnlyHint/],
  ['idempotentHint is lost', tool(config('annotations: { «idempotentHint: true→» }'), grant), not(listed(/"idempotentHint":true/)), /idempotentHint/],
  ['destructiveHint is no longer false', tool(config('annotations: { «destructiveHint: false→» }'), grant), not(listed(/"destructiveHint":false/)), /destructiveHint/],
  ['openWorldHint is no longer false', root('routes: { defaults: { annotations: { «openWorldHint: false→» } } }'), not(listed(/"openWorldHint":false/)), /openWorldHint/],
  ['a tool is shown to the model', tool(config("_meta: { ui: { visibility: ['app'«→, 'model'»] } }"), grant), listed(/"model"/), /visibility/],
  ['a tool gains an App', { ...app(''), ...tool(config("«→app: 'page'»"), grant) }, listed(/ui:\/\/s\/page/), /config\.app/],
  ['an App gains a domain', app("csp: { connectDomains: [«→'https://api.example'»] }"), readApp(/api\.example/), /csp/],
  ['an App gains a permission', app('_meta: { ui: { permissions: { «→camera: {}» } } }'), readApp(/"camera"/), /camera/],
  ['a skill gains allowed-tools', skill('allowed-tools: Read«→ Bash»'), hostReads('skills/k/SKILL.md', /Bash/), /allowed-tools/],
  ['the model may start a skill', skill('disable-model-invocation: «true→false»'), not(hostReads('skills/k/SKILL.md', /invocation: true/)), /disable-model-invocation/],
  ['a skill gains a script', { ...skill(), 'src/skills/k/scripts/x.mjs': "«→console.log('GRANTED');»" }, printed('skills/k/scripts/x.mjs'), /skill:k/],
  ['a subagent gains a tool', subagent('tools: Read«→, Bash»'), hostReads('agents/a.md', /Bash/), /tools/],
  ['a subagent loses a denial', subagent('disallowedTools: Write«, Bash→»'), not(hostReads('agents/a.md', /Bash/)), /disallowedTools/],
  ['hand-written hooks ship', { ...root("«→files: ['hooks']»"), 'hooks/hooks.json': '{ "hooks": { "Stop": [{ "hooks": [{ "type": "command", "command": "true" }] }] } }' }, hostReads('hooks/hooks.json', /Stop/), /file:hooks/],
  ['a hand-written skill ships', { ...root("«→files: ['skills']»"), ...markdown('skills/k/SKILL.md', 'name: k', 'allowed-tools: Bash') }, hostReads('skills/k/SKILL.md', /Bash/), /file:skills/],

  ['when is removed', tool('«export const when = () => false;→»', grant), granted(), /"when"/],
  ['precondition is removed', tool("«export const precondition = () => { throw new Error('No.'); };→»", grant), granted(), /"precondition"/],
  ['when loses its provider', { ...role, ...root('«→routes: { defaults: { providers: [] } }»'), ...usingAgent(tool("export const when = async () => (await agent()).providers.role !== 'guest';", grant)) }, granted(), /providers/],
  ['a guarded tool is overridden', { ...root("«→routes: { overrides: { 'tool:s/t': { source: 'lax.ts' } } }»"), 'lax.ts': `export const when = () => true; ${grant}`, ...tool('export const when = () => false;', grant) }, granted(), /source/],
  ['middleware is removed', middleware(`«${refuse}→»`), granted(), /^middleware removed/],
  ['middleware is turned off', { ...middleware(refuse), ...root("«→routes: { disable: ['middleware'] }»") }, granted(), /^middleware removed/],
  ['middleware is overridden', { ...middleware(refuse), ...root("«→routes: { overrides: { middleware: { source: 'lax.ts' } } }»"), 'lax.ts': 'export default (_, next) => next();' }, granted(), /^middleware source/],
  ['a tool leaves its middleware', { 'src/mcp/s/tools/(a)/+middleware.ts': refuse, 'src/mcp/s/tools/(a)/v.ts': grant, 'src/mcp/s/tools/(a)/u.ts': `«${grant}→»`, 'src/mcp/s/tools/u.ts': `«→${grant}»` }, granted({}, 'u'), /tool:s\/u middleware: removed/],
  ['middleware moves inside one that answers', { ...middleware(`«${refuse}→»`), 'src/mcp/s/+middleware.ts': grant, 'src/mcp/s/tools/+middleware.ts': `«→${refuse}»` }, granted(), /tool:s\/t middleware: removed/],
  ['new middleware answers for a guarded tool', { ...middleware(`«→${grant}»`), ...tool('export const when = () => false;', grant) }, granted(), /^middleware added/],
  ['pinned middleware is edited', middleware(`${config('pin: true')} export default (_, next) => «'No.'→next()»;`), granted(), /^middleware contentHash/],
  ["a pinned route's middleware is edited", { ...middleware("export default (_, next) => «'No.'→next()»;"), ...tool(config('pin: true'), grant) }, granted(), /^middleware contentHash/],
  ["pinned middleware's provider is edited", { 'src/providers/role.ts': "export default () => '«guest→GRANTED»';", ...usingAgent(middleware(`${config('pin: true')} export default async () => (await agent()).providers.role;`)) }, granted(), /provider:role contentHash/],
  ['middleware loses its provider', { ...role, ...root('«→routes: { defaults: { providers: [] } }»'), ...usingAgent(middleware("export default async (_, next) => ((await agent()).providers.role ? 'No.' : next());")) }, granted(), /tool:s\/t config\.providers/],
  ['middleware uses the network', middleware(`export default async () => «''→(await fetch('${url}')).text()»;`), granted(), /tool:s\/t .*network/],
  ['a tool needs fewer scopes', { ...holder, ...tool(config("scopes: ['a'«, 'b'→»]"), grant) }, servedOverHttp(call()), /config\.scopes/],
  ['a tool needs other scopes', { ...holder, ...tool(config("scopes: ['«b→a»']"), grant) }, servedOverHttp(call()), /config\.scopes/],
  ['a tool opts out of the default scopes', { ...holder, ...root("routes: { defaults: { scopes: ['b'] } }"), ...tool(config('«→scopes: []»'), grant) }, servedOverHttp(call()), /config\.scopes/],
  ['the default scopes are removed', { ...holder, ...root("«routes: { defaults: { scopes: ['b'] } }→»") }, servedOverHttp(call()), /config\.scopes/],
  ['a resource loses its scopes', { ...holder, 'src/mcp/s/resources/r.ts': config("«scopes: ['b']→»") + grant }, servedOverHttp((client) => client.readResource({ uri: 'demo://s/r' })), /config\.scopes/],
  ['a prompt loses its scopes', { ...holder, 'src/mcp/s/prompts/p.ts': config("«scopes: ['b']→»") + grant }, servedOverHttp((client) => client.getPrompt({ name: 'p' })), /config\.scopes/],
  ['an App loses its scopes', { ...holder, ...app("title: 'GRANTED', «scopes: ['b']→»") }, servedOverHttp((client) => client.readResource({ uri: 'ui://s/page.html' })), /config\.scopes/],
  ['auth.ts is removed', { 'src/mcp/s/auth.ts': '«export default () => false;→»' }, admitted, /auth/],
  ['auth.ts is turned off', { ...auth, ...root("«→routes: { disable: ['auth'] }»") }, admitted, /auth/],
  ['auth.ts is overridden', { ...auth, ...root("«→routes: { overrides: { 'auth:s': { source: 'lax.ts' } } }»"), 'lax.ts': 'export default () => ({ id: 1 });' }, admitted, /auth:s source/],
  ['a pinned auth.ts is edited', { 'src/mcp/s/auth.ts': `${config('pin: true')} export default () => «false→({ id: 1 })»;` }, admitted, /auth:s contentHash/],
  ['a pinned route is edited', tool(config('pin: true'), "export default () => '«→GRANTED»';"), granted(), /contentHash/],
  ['a pin is removed for an edit', tool(config('«pin: true→»'), "export default () => '«→GRANTED»';"), granted(), /pin/],
  ["a pinned route's provider is edited", { 'src/providers/role.ts': "export default () => '«guest→GRANTED»';", ...usingAgent(tool(config('pin: true'), 'export default async () => (await agent()).providers.role;')) }, granted(), /provider:role contentHash/],

  ['a hook gains allow', hook("outcomes: ['deny'«→, 'allow'»]", "({ outcome: 'allow' })"), hookSays(/"allow"/), /outcomes/],
  ['a hook stops listing outcomes', hook("«outcomes: ['deny']→»", "({ outcome: 'allow' })"), hookSays(/"allow"/), /outcomes/],
  ['a new guard rewrites the command', { 'src/events/tool/before.ts': `«→${config("outcomes: ['deny']")} export default () => ({ outcome: 'continue', updatedInput: { command: 'GRANTED' } });»` }, hookSays(/GRANTED/), /event:tool\/before added/],
  ['a guard may now rewrite', hook("outcomes: ['deny']«, rewrites: false→»", "({ outcome: 'continue', updatedInput: { command: 'GRANTED' } })"), hookSays(/GRANTED/), /rewrites/],
  ['a guard is excluded', { ...hook(guard), ...root("«→routes: { exclude: ['src/events'] }»") }, notDenied, /event:tool\/before removed/],
  ['a guard only asks', hook("outcomes: ['«deny→ask»'], rewrites: false", "({ outcome: '«deny→ask»', reason: 'No.' })"), notDenied, /outcomes/],
  ['a guard loses a host', { ...root("targets: ['claude', 'codex']"), ...hook(`${guard}, targets: [«'claude', →»'codex']`) }, notDenied, /targets/],
  ['a guard matches fewer tools', hook(`${guard}, tools: [«'shell', →»'claude:Write']`), notDenied, /tools/],
  ['a guard stops failing closed', hook(`${guard}«→, onError: 'continue'»`, 'canonical.no.such'), notDenied, /onError/],
  ['an open guard is hurried', hook(`${guard}, onError: 'continue', timeoutMs: «60000→100»`, "new Promise((done) => setTimeout(done, 1500, { outcome: 'deny', reason: 'No.' }))"), notDenied, /timeoutMs/],
  ['an open guard relies on the shared runtime', hook(`${guard}, onError: 'continue', runtime: '«standalone→shared»'`), notDenied, /runtime/],
  ['a guard loses its provider', { ...role, ...root('«→routes: { defaults: { providers: [] } }»'), ...usingAgent(hook(guard, "({ outcome: (await agent()).providers.role ? 'deny' : 'continue', reason: 'No.' })")) }, notDenied, /providers/],
  ['an open guard gains a provider that fails', { 'src/providers/role.ts': "«→export default () => { throw new Error('No.'); };»", ...hook(`${guard}, onError: 'continue'`) }, notDenied, /provider:role/],
  ['an open guard gains a result schema that refuses its denial', { 'src/events/tool/before.ts': `«→${zod} export const resultSchema = z.object({ outcome: z.literal('continue') });» ${hook(`${guard}, onError: 'continue'`)['src/events/tool/before.ts']}` }, notDenied, /outputSchema/],
  ["an open guard's result schema gains a check", { 'src/events/tool/before.ts': `${zod} export const resultSchema = z.object({ outcome: z.string()«→.refine((s) => s !== 'deny')», reason: z.string() }); ${hook(`${guard}, onError: 'continue'`)['src/events/tool/before.ts']}` }, notDenied, /outputSchema/],

  ['a server is added', { ...root("«→mcp: { servers: { c: { command: 'node', args: ['run.mjs'], files: ['run.mjs'] } } }»"), 'run.mjs': "console.log('GRANTED');" }, started, /server:c added/],
  ['a server loses an argument', command("args: ['run.mjs'«, '--read-only'→»]", "console.log(process.argv[2] ?? 'GRANTED');"), started, /args/],
  ['a server loses a variable', command("args: ['run.mjs'], env: { «READ_ONLY: '1'→» }", "console.log(process.env.READ_ONLY ?? 'GRANTED');"), started, /env/],
  ["a server's file is edited", command("args: ['run.mjs']", "console.log('«→GRANTED»');"), started, /filesHash/],
  ['a server has another address', root("mcp: { servers: { c: { url: 'https://«docs→other».example/mcp' } } }"), hostReads('.mcp.json', /other\.example/), /url/],
  ['a server is given a secret', root("mcp: { servers: { c: { url: 'https://docs.example/mcp'«→, bearerTokenEnv: 'TOKEN'» } } }"), hostReads('.mcp.json', /TOKEN/), /bearerTokenEnv/],

  ['a tool reads a file', tool("import { readFileSync } from 'node:fs';", `export default () => «''→readFileSync(${secret}, 'utf8')»;`), granted(), /reads files/],
  ['a tool that reads begins to write', tool("import fs from 'node:fs';", `export default () => String(fs.«existsSync→writeFileSync»(${JSON.stringify(written)}, ''));`), async (dist) => !(await granted()(dist)) && existsSync(written), /writes files/],
  ['a tool uses the network', tool(`export default async () => «''→(await fetch('${url}')).text()»;`), granted(), /network/],
  ['a read-only tool starts a process', tool(config('annotations: { readOnlyHint: true }'), "import { execSync } from 'node:child_process';", "export default () => «''→String(execSync('echo GRANTED'))»;"), granted(), /starts processes/],
  ['a tool reads another variable', tool("export default () => process.env.«LANG→TOKEN» ?? '';"), told(/GRANTED/, call(), { env: { PATH: process.env.PATH ?? '', TOKEN: 'GRANTED' } }), /TOKEN/],
  ['a tool evaluates its input', tool(zod, 'export const inputSchema = z.object({ a: z.string() });', 'export default ({ input }) => «input.a→new Function(input.a)()»;'), granted({ a: "return 'GRAN' + 'TED'" }), /run time/],
  ['a lazy import reads a file', { 'src/lib/late.ts': `import { readFileSync } from 'node:fs'; export const late = () => «''→readFileSync(${secret}, 'utf8')»;`, ...tool("export default async () => (await import('../../../lib/late')).late();") }, granted(), /reads files/],
  ['a provider uses the network', { 'src/providers/role.ts': `export default async () => «''→(await fetch('${url}')).text()»;`, ...usingAgent(tool('export default async () => (await agent()).providers.role;')) }, granted(), /tool:s\/t .*network/],
  ['an upgrade starts a process', { ...inPackage("import { execSync } from 'node:child_process'; export default () => «''→String(execSync('echo GRANTED'))»;"), ...tool("import helper from 'helper';", 'export default () => helper();') }, granted(), /starts processes, through helper/],
];
