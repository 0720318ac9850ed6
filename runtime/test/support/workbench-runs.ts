// The Workbench on a project whose routes throw, block and ask.

import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { scratch } from './build.ts';
import { editable } from './dev.ts';
import { useWorkbench } from './workbench.ts';

/** Call it in a `describe`. `files` are added to the project. */
export function useRuns(files: Record<string, string> = {}) {
  const project = editable('testdata/dev', 'testdata/workbench-runs');
  project.write(files);
  const bench = useWorkbench(project);
  const app = () => bench.page.frameLocator('iframe');
  const signals = scratch();
  let started = 0;
  return {
    bench,
    app,
    click: (name: string) => app().getByRole('button', { name }).click(),
    verdict: (label: string) =>
      bench.page.locator('.card .badge').getByText(label, { exact: true }).waitFor(),
    outcome: () => bench.page.locator('.outcome').innerText(),
    /** Starts a tool that goes on until the function that this gives is called. */
    async start(search: string, button = 'Run'): Promise<() => void> {
      const file = join(signals, String(++started));
      await bench.open(search);
      await bench.field('until').fill(file);
      await bench.press(button);
      return () => writeFileSync(file, '');
    },
  };
}
