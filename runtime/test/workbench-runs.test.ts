// What the Workbench says of a run, in Chromium: it must be what happened.

import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { withoutChromium } from './support/app-host.ts';
import { useRuns } from './support/workbench-runs.ts';

describe("the Workbench's runs", { skip: withoutChromium }, () => {
  const { bench, verdict, outcome, app, click, start } = useRuns();
  const { shows, field, press, tab, edit, open } = bench;

  test('a throw shows its file and line, and the whole log', async () => {
    await open('tools/drop');
    await field('what').fill('tea');
    await press('Run');
    await verdict('Failed');
    assert.match(await outcome(), /Thrown at src\/mcp\/shop\/tools\/drop\.ts:9:\d+/);
    await tab('Log');
    assert.match(await outcome(), /last words on tea\n.*Dropped tea/);
    await tab('Document');
    await field('what').fill('text');
    await press('Run');
    await shows('Thrown under src/mcp/shop/tools/drop.ts');
    await open('cli/burn');
    await press('Run');
    await shows(/Thrown at src\/cli\/burn\.ts:3:\d+/);
  });

  test('a tool that exits the process is not said not to have run', async () => {
    await open('tools/crash');
    await press('Run');
    await shows('mcp/shop ended with exit code 7 before it answered');
    assert.match(await outcome(), /^No answer/);
  });

  test('a cancel that a loop keeps the server from hearing says so, and offers a restart', async () => {
    const finish = await start('tools/block');
    await shows('spinning');
    await press('Cancel');
    await shows('It is still running');
    await verdict('Cancelling');
    finish();
    await shows('Too late to cancel');
    await shows('Unblocked');

    await start('tools/block');
    await shows('spinning');
    await press('Cancel');
    await press('Restart the server');
    await shows('The server was stopped');
    assert.equal(await bench.page.getByText('It is still running').count(), 0);
    (await start('tools/block'))();
    await verdict('Done');
  });

  test('a call goes on while another route is open', async () => {
    const finish = await start('tools/wait');
    await shows('Waiting for the file');
    await open('tools/order');
    await press('Run');
    await shows('Which size?');
    await open('tools/');
    await bench.page.getByRole('option', { name: 'wait running' }).waitFor();
    await bench.page.getByRole('option', { name: 'order asking' }).click();
    await press('Cancel');
    await verdict('Cancelled');
    finish();
    await open('tools/wait');
    await shows('one of the first edition');
  });

  test('the simulator tells an allow, a denial and a crash apart, and keeps a payload', async () => {
    await open('tool/before');
    const payload = field('The payload of claude');
    const sample = await payload.inputValue();
    assert.ok(await payload.evaluate((box) => box.scrollHeight <= box.clientHeight));
    const send = async (text: string, label: string) => {
      await payload.fill(text);
      await press('Send to claude');
      await verdict(label);
    };
    await send(sample, 'Denied');
    await send(sample.replace('"ls"', '"open sesame"'), 'Allowed');
    await send(sample.replace('"ls"', '"explode"'), 'Failed, and denied');
    assert.match(await outcome(), /Thrown at src\/events\/tool\/before\.ts:6:/);
    await send('{"half', 'Failed');
    assert.match(await outcome(), /^It did not run\s+The payload is not JSON/);
    await open('tools/order');
    await open('tool/before');
    assert.equal(await payload.inputValue(), '{"half');
    await press('Reset to the sample');
    assert.equal(await payload.inputValue(), sample);
  });

  test("an App's call outlasts a save and a reload, and the App hears a cancel", async () => {
    const finish = await start('apps/desk', 'Run and show');
    await app().getByText('Desk one, call running').waitFor();
    edit('src/mcp/shop/apps/desk.tsx', 'Desk one', 'Desk two');
    await app().getByText('Desk two, call running').waitFor();
    await press('Reload');
    finish();
    await app().getByText('Desk two, call done').waitFor();
    await verdict('Done');

    await start('apps/desk', 'Run and show');
    await shows('Waiting for the file');
    await press('Cancel');
    await app().getByText('call cancelled').waitFor();
    await bench.dev.stderr.shows(/wait was cancelled/);
  });

  test("an App's question stays while it sends a message, a link and a form", async () => {
    await click('Order');
    await shows('Which size?');
    await click('Message');
    await click('Link');
    await click('Submit');
    await shows('A form was not submitted');
    await shows('One tea, please');
    await shows('https://tea.example/');
    assert.equal(await app().getByText('submitted').count(), 0);
    await field('size').fill('small');
    await press('Accept');
    await app().getByText('small of the first edition').waitFor();
  });

  test('a frame grows with its App, but not with a page that always overflows it', async () => {
    const frame = await bench.page.locator('iframe').elementHandle();
    for (let rows = 1; rows <= 5; rows++) {
      await click('Row');
      await bench.page.waitForFunction(([box, n]) => box.clientHeight > n * 200, [frame, rows] as const);
    }
    assert.equal(await bench.page.getByText('follows its frame').count(), 0);
    await press('Reload');
    await click('Fill');
    await shows("The App's height follows its frame");
    assert.equal(await bench.page.locator('iframe').evaluate((box) => box.clientHeight), 480);
  });

  test('it acts as a caller, with scopes', async () => {
    // Keys do not leave an App's frame.
    await bench.page.getByRole('heading', { level: 1 }).click();
    await open('back/refund');
    await press('Run');
    await verdict('Done');
    await field('Act as a caller').check();
    await field("The caller's id").fill('ann');
    await press('Run');
    await shows('insufficient-scope');
    await field("The caller's scopes").fill('orders:read orders:write');
    await field("The caller's other members").fill('{"team": "blue"}');
    await press('Run');
    await shows(/Refunded by .*"team":"blue".*"id":"ann"/);
    await shows(/^Called as .*"ann"/);
    await field('Act as a caller').uncheck();
  });

  test("it shows what each host's model is sent, and a route's scopes, middleware and reach", async () => {
    await tab('Sent to the model');
    const sentTo = (name: string) => bench.page.getByRole('region', { name }).innerText();
    assert.match(await sentTo('claude'), /text\s+\{"currency":"EUR"\}$/i);
    assert.match(await sentTo('portable'), /structured content/i);
    await tab('Hosts');
    await tab('portable');
    await shows('"outputSchema"');
    await tab('claude');
    await shows('mcp__plugin_shop_shop__back_refund');
    assert.equal(await bench.page.getByText('"outputSchema"').count(), 0);
    await tab('Access');
    await bench.page.getByRole('listitem').getByText('orders:write').waitFor();
    await bench.page.getByText('It reads the environment variable "CURRENCY"').click();
    await shows(/back\/refund\.tsx:10:/);
    await bench.page.getByRole('link', { name: 'src/mcp/shop/tools/back/+middleware.ts' }).click();
    await shows(/^Middleware/);
  });

  test('a task shows its progress, outlasts a rebuild, asks, and can be cancelled', async () => {
    const finish = await start('tools/export');
    await shows(/^Task .+: working$/);
    await shows('3 of 10 · Exporting');
    await bench.dev.after(() => edit('src/edition.ts', 'first', 'second'), /^Rebuilt/m);
    await open('tools/edition');
    await press('Run');
    await shows('second');
    finish();
    await open('tools/export');
    await shows(/^Task .+: input required$/);
    await field('format').fill('xls');
    await press('Accept');
    await shows('Not xls');
    assert.equal(await field('format').inputValue(), 'xls');
    await field('format').fill('csv');
    await press('Accept');
    await shows('Exported the first edition as csv');
    await shows(/^Task .+: completed$/);

    await start('tools/export');
    await shows('Exporting');
    await press('Cancel');
    await shows(/^Task .+: cancelled$/);
    await bench.dev.stderr.shows(/export was cancelled/);
  });

  test('a route keeps its target and "as a task" while another is shown', async () => {
    const host = bench.page.getByLabel('As built for');
    const asTask = bench.page.getByLabel('as a task');
    await open('tools/export');
    await host.selectOption('claude');
    await asTask.uncheck();
    await open('tools/edition');
    assert.equal(await host.inputValue(), 'portable');
    await open('tools/export');
    assert.deepEqual([await host.inputValue(), await asTask.isChecked()], ['claude', false]);
  });
});
