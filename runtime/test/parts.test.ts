// A route that is compiled apart from its imports must mean what it would if they were linked together.

import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { SourceMap } from 'node:module';
import { join } from 'node:path';
import { test } from 'node:test';
import { promisify } from 'node:util';
import { routec } from './support/build.ts';
import { editable } from './support/dev.ts';
import { connectStdio, textOf } from './support/mcp.ts';

const tool = (imports: string, value: string) =>
  `${imports}\nexport const config = { description: 'A tool' };\nexport default async () => String(${value});`;

const tools = {
  count: tool("import { bump } from '../../../counter.ts';", 'bump()'),
  read: tool("import * as counter from '../../../counter.ts';", 'counter.count'),
  lazy: tool('', "(await import('../../../counter.ts')).count"),
  owner: tool('export const seen: string[] = [];', 'seen'),
  borrower: tool("import { seen } from './owner.ts';", "seen.push('borrowed')"),
  order: tool("import '../../../second.ts';\nimport '../../../first.ts';", 'globalThis.order'),
  node: tool("import * as fs from 'node:fs';", '[typeof fs.readFileSync, typeof fs.notYetInNode]'),
  mutable: tool("import { set, value } from '../../../old.cjs';", '(set(), value)'),
  request: tool("import { agent } from '@agent-bundle/runtime';", '(await agent()).signal.aborted'),
  sdk: tool(
    "import { ProtocolError } from '@modelcontextprotocol/server';\nimport * as sdk from '../../../sdk.ts';",
    'ProtocolError === sdk.ProtocolError',
  ),
  zod: tool(
    "import { z } from 'zod';\nimport { schema } from '../../../schema.ts';",
    '[schema.constructor === z.ZodString, /[a-z]/.test("z.string")]',
  ),
  mapped: tool("import { z } from 'zod';", "z.string().parse('here')"),
};

test('routes share each module, and see it as they would in one bundle', async (t) => {
  const project = editable();
  project.write({
    'agent-bundle.config.ts': "export default { plugin: { name: 'demo' } };",
    'src/counter.ts': 'export let count = 0;\nexport const bump = () => ++count;',
    'src/first.ts': "(globalThis.order ??= []).push('first');",
    'src/second.ts': "(globalThis.order ??= []).push('second');",
    'src/old.cjs': "exports.value = 'old';\nexports.set = () => { exports.value = 'new'; };",
    'src/sdk.ts': "export { ProtocolError } from '@modelcontextprotocol/server';",
    'src/schema.ts': "import { z } from 'zod';\nexport const schema = z.string();",
    ...Object.fromEntries(Object.entries(tools).map(([name, code]) => [`src/mcp/s/tools/${name}.ts`, code])),
  });
  await promisify(execFile)(routec, ['build', project.dir]);
  const target = join(project.dir, 'dist/portable');
  const { client } = await connectStdio(join(target, 'mcp/s.mjs'));
  t.after(() => client.close());
  for (const [name, answer] of [
    ['read', '0'],
    ['count', '1'],
    ['read', '1'],
    ['lazy', '1'],
    ['borrower', '1'],
    ['owner', 'borrowed'],
    ['order', 'second,first'],
    ['node', 'function,undefined'],
    ['mutable', 'new'],
    ['request', 'false'],
    ['sdk', 'true'],
    ['zod', 'true,true'],
  ] as const) {
    assert.equal(textOf(await client.callTool({ name })), answer, name);
  }

  const name = readdirSync(join(target, 'chunks')).find((file) => /^mapped-.*mjs$/.test(file));
  const chunk = join(target, 'chunks', String(name));
  const map = new SourceMap(JSON.parse(readFileSync(`${chunk}.map`, 'utf8')));
  assert.partialDeepStrictEqual(map.findEntry(0, readFileSync(chunk, 'utf8').indexOf('"here"')), {
    originalSource: 'src/mcp/s/tools/mapped.ts',
    originalLine: 2,
    originalColumn: tools.mapped.split('\n')[2]?.indexOf("'here'"),
  });
});
