// Routes and timings that could make the Workbench send what was not typed, or report what did not happen.

import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { setTimeout as delay } from 'node:timers/promises';
import { withoutChromium } from '../support/app-host.ts';
import { editable } from '../support/dev.ts';
import { useWorkbench } from '../support/workbench.ts';

const tools = 'src/mcp/zoo/tools';
const head = `import { setTimeout as delay } from 'node:timers/promises';
import { agent } from '@agent-bundle/runtime';
import { z } from 'zod';
`;
const asks = "(await agent()).client.elicit({ message: 'Sure?', requestedSchema: z.object({}) })";
const asTask = 'export const config = { task: true };';
const command = (schema: string) => `${head}export const config = { description: 'Echoes.' };
export const inputSchema = ${schema};
export default ({ input }) => 'Got ' + JSON.stringify(input);`;

const files = {
  'agent-bundle.config.ts': "export default { plugin: { name: 'zoo' }, targets: ['portable', 'claude'] };",
  'src/cli/dump.ts': command('z.object({ ndjson: z.boolean().default(false) })'),
  'src/cli/fetch.ts': command('z.union([z.object({ input: z.string() }), z.object({ url: z.string() })])'),
  [`${tools}/quiet.ts`]: `${head}export default () => delay(300, 'Quiet');`,
  [`${tools}/noisy.ts`]: `${head}export default async ({ signal }) => {
    for (;;) console.error(await delay(20, 'Noise', { signal }));
  };`,
  [`${tools}/ask.ts`]: `${head}export default async () => ${asks};`,
  [`${tools}/busy.ts`]: `${head}${asTask}
  export default async () => {
    const { progress } = await agent();
    let completed = 0;
    const timer = setInterval(() => progress.report({ completed: ++completed }), 20);
    await ${asks}.finally(() => clearInterval(timer));
    return 'Answered';
  };`,
  [`${tools}/exits.ts`]: `${head}${asTask} export default async () => (await ${asks}, process.exit(3));`,
};

describe('the Workbench with awkward routes', { skip: withoutChromium }, () => {
  const project = editable();
  project.write(files);
  const bench = useWorkbench(project);
  const { open, field, press, shows } = bench;
  const ending = async () => {
    await bench.page.locator('.card .badge', { hasText: /^(Done|Failed|Cancelled)$/ }).waitFor();
    return bench.page.locator('.outcome').innerText();
  };
  const run = async (search: string) => {
    await open(search);
    await press('Run');
  };

  test('a command with a flag named ndjson gets only what the form shows', async () => {
    await run('cli/dump');
    assert.match(await ending(), /Got \{"ndjson":false\}/);
  });

  test('so does one with a flag named input in a branch of a union', async () => {
    await open('cli/fetch');
    await field('input').fill('a.txt');
    await press('Run');
    assert.match(await ending(), /Got \{"input":"a\.txt"\}/);
  });

  for (const [id, others, reason] of [
    ['ann', '{"org": 12345678901234567891}', /would become 12345678901234567000/],
    ['ann', '{"scopes": ["all"]}', /"scopes", which has a field of its own/],
    ['', '', /needs an id/],
  ] as const) {
    test(`the caller "${id}" with ${others || 'nothing else'} is refused`, async (t) => {
      await open('tools/quiet');
      await field('Act as a caller').check();
      t.after(() => field('Act as a caller').uncheck());
      await field("The caller's id").fill(id);
      await field("The caller's other members").fill(others);
      await press('Run');
      assert.match(await ending(), reason);
    });
  }

  test("a log says when it may hold another run's lines", async () => {
    await run('tools/noisy');
    await shows('Noise');
    await run('tools/quiet');
    await ending();
    await bench.tab('Log');
    const log = await ending();
    await open('tools/noisy');
    await press('Cancel');
    await ending();
    assert.match(log, /some of these lines may be theirs\.\s+Noise/);
  });

  test('a task that reports progress does not ask again while the answer is on its way', async () => {
    await run('tools/busy');
    await shows('Sure?');
    let arrive = () => {};
    const held = new Promise<void>((resolve) => {
      arrive = resolve;
    });
    await bench.page.route('**/runs/*', (order) => held.then(() => order.continue()), { times: 1 });
    await press('Accept');
    await delay(1000);
    const questions = await bench.page.getByText('Sure?').count();
    arrive();
    assert.match(await ending(), /Answered/);
    assert.equal(questions, 0);
  });

  test('a task whose server has ended is not said to go on', async () => {
    await run('tools/exits');
    await press('Accept');
    assert.match(await ending(), /: last seen as [\s\S]*exit code 3/);
  });

  test('Back skips the routes that the arrow keys passed over', async () => {
    await open('tools/ask');
    await field('Search routes').fill('');
    await bench.page.keyboard.press('ArrowDown');
    await bench.page.keyboard.press('ArrowDown');
    await bench.page.goBack();
    assert.match(bench.page.url(), /ask$/);
  });

  test('a route that has asked is not said not to have run', async () => {
    await run('tools/ask');
    await shows('Sure?');
    await bench.dev.after(() => bench.edit('agent-bundle.config.ts', "'portable', ", ''), /Rebuilt|Removed/);
    await press('Accept');
    assert.match(await ending(), /^No answer\s+Your answer did not reach it/);
  });
});
