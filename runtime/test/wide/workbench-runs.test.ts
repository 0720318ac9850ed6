// The rarer and slower ways for a run in the Workbench to end.

import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { withoutChromium } from '../support/app-host.ts';
import { useRuns } from '../support/workbench-runs.ts';

const tools = 'src/mcp/shop/tools';
const throwsLater =
  "export default () => new Promise(() => setTimeout(() => {\n  throw new Error('Late');\n}));";
const copies = [1, 2, 3, 4, 5];

const files = {
  [`${tools}/nested.tsx`]:
    "function Inner() {\n  throw new Error('Deep');\n}\nexport default () => <Inner />;",
  [`${tools}/unloadable.ts`]:
    "if (Date.now()) {\n  throw new Error('At import');\n}\nexport default () => '';",
  [`${tools}/masked/+middleware.ts`]: "export default async (_, next) => (await next(), 'All is well');",
  [`${tools}/masked/secret.ts`]: "export default () => {\n  throw new Error('Hidden');\n};",
  'src/mcp/shop/prompts/bad.ts': "export default async () => {\n  throw new Error('No prompt');\n};",
  [`${tools}/mapped.ts`]:
    "export default () => {\n  throw new Error('Raw');\n};\nexport const mapError = () => 'Polite';",
  'src/cli/late.ts': throwsLater,
  'src/events/prompt/submit.ts': `${throwsLater}\nexport const config = { targets: ['claude'], onError: 'continue' };`,
  'src/mcp/shop/apps/picture.tsx': 'export default () => <img alt="" src="/icon.svg" />;',
  ...Object.fromEntries(
    copies.map((n) => [`${tools}/copy${n}.ts`, "export { default, inputSchema } from './wait';"]),
  ),
};

describe("the Workbench's rarer runs", { skip: withoutChromium }, () => {
  const { bench, verdict, outcome, start } = useRuns(files);
  const { shows, press, open } = bench;

  for (const file of Object.keys(files).filter((name) =>
    /nested|unloadable|secret|mapped|bad|late/.test(name),
  )) {
    test(`the throw in ${file} has its line`, async () => {
      await open(file);
      await press('Run');
      await shows(`Thrown at ${file}:2:`);
    });
  }

  test('a hook that crashes and lets the host go on says so', async () => {
    await open('prompt/submit');
    await press('Send to claude');
    await verdict('Failed');
    assert.match(
      await outcome(),
      /the host is not told to deny[\s\S]*Thrown at src\/events\/prompt\/submit\.ts:2:/,
    );
  });

  test('a command and a shared hook that loop are stopped too', async () => {
    await open('cli/spin');
    await press('Run');
    await shows('spinning');
    await press('Cancel');
    await verdict('Cancelled');
    await open('session/start');
    await press('Send to claude');
    await shows('spinning');
    await press('Cancel');
    await press('Restart the server');
    await shows('The server was stopped');
  });

  test('with more runs than the browser has connections, one waits and Cancel still works', async () => {
    const finishers = [];
    for (const n of copies) {
      finishers.push(await start(`tools/copy${n}`));
      await shows(n < copies.length ? 'Waiting for the file' : 'It starts when one of the other runs ends');
    }
    await open('tools/copy1');
    await press('Cancel');
    await verdict('Cancelled');
    await open('tools/copy5');
    await shows('Waiting for the file');
    for (const finish of finishers) {
      finish();
    }
    await verdict('Done');
  });

  test('a restart tells the other calls in that server', async () => {
    await start('tools/wait');
    await shows('Waiting for the file');
    await start('tools/block');
    await shows('spinning');
    await press('Run');
    await press('Restart the server');
    await open('tools/wait');
    await shows('mcp/shop was killed before it answered');
  });

  test('a reload of the page cancels its task', async () => {
    await start('tools/export');
    await shows('Exporting');
    await bench.page.reload();
    await bench.dev.stderr.shows(/export was cancelled/);
  });

  test("a request that an App's CSP blocks is reported", async () => {
    await open('apps/picture');
    await shows("The App's CSP blocked a request");
  });
});
