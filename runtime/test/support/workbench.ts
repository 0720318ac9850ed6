// The Workbench in Chromium. The tests of one file share a `routec dev`, a browser and a page.

import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { after, before } from 'node:test';
import type { Browser, Page } from 'playwright-core';
import { launchChromium } from './app-host.ts';
import { type Dev, type Project, startDev } from './dev.ts';

/** Call it in a `describe`. `dev` and `page` are there once its tests run. */
export function useWorkbench(project: Project, ...flags: string[]) {
  let browser: Promise<Browser>;
  const bench = {
    dev: undefined as unknown as Dev,
    page: undefined as unknown as Page,
    /** What the page has thrown. A test that expects something takes it out. */
    errors: [] as string[],
    shows: (text: string | RegExp) => bench.page.getByText(text).filter({ visible: true }).first().waitFor(),
    field: (name: string) => bench.page.getByLabel(name, { exact: true }),
    press: (name: string) => bench.page.getByRole('button', { name, exact: true }).click(),
    tab: (name: string) => bench.page.getByRole('tab', { name }).click(),
    visit: (name: string) => bench.page.getByRole('navigation').getByRole('link', { name }).click(),
    edit: (file: string, from: string, to: string) =>
      project.write({ [file]: readFileSync(join(project.dir, file), 'utf8').replace(from, to) }),
    /** Finds a route by keyboard, which leaves the focus in its form. */
    async open(search: string): Promise<void> {
      await bench.page.getByRole('listbox', { includeHidden: true }).waitFor({ state: 'attached' });
      await bench.page.keyboard.press('Control+k');
      await bench.page.keyboard.insertText(search);
      await bench.page.keyboard.press('Enter');
    },
    async runWith(search: string, typed: string): Promise<void> {
      await bench.open(search);
      await bench.page.keyboard.insertText(typed);
      await bench.page.keyboard.press('Enter');
    },
  };

  before(async () => {
    browser = launchChromium();
    bench.dev = await startDev(project, ...flags);
    bench.page = await (await browser).newPage({ viewport: { width: 1280, height: 900 } });
    bench.page.setDefaultTimeout(60_000);
    bench.page.on('pageerror', (error) => bench.errors.push(error.message));
    await bench.page.goto(bench.dev.page.href);
  });

  after(async () => {
    await (await browser).close();
    assert.equal(await bench.dev?.stop(), 0);
    assert.deepEqual(bench.errors, []);
  });

  return bench;
}
