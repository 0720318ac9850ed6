// The Workbench with many generated forms, and with the graph of 300 routes.

import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { withoutChromium } from '../support/app-host.ts';
import { editable } from '../support/dev.ts';
import { checkForm, generatedTool } from '../support/generated-form.ts';
import { toolsWithHelpers } from '../support/many-routes.ts';
import { useWorkbench } from '../support/workbench.ts';

describe('the Workbench on a large project', { skip: withoutChromium }, () => {
  const project = editable('testdata/workbench-form');
  const tools = Array.from({ length: 3 }, (_, index) => generatedTool(7919 * (index + 1)));
  project.write(Object.assign(toolsWithHelpers(300), ...tools.map(({ files }) => files)));
  const bench = useWorkbench(project);
  const { shows, field, visit, edit } = bench;

  for (const tool of tools) {
    test(`the form of ${tool.name} sends what it shows`, () => checkForm(bench, tool, 3));
  }

  test('the graph stays short when every route changes, and leads to each', async () => {
    await visit('Graph');
    edit('src/mark.ts', '.', '!');
    await shows('changed 1 source and 300 routes');
    for (const picture of await bench.page.locator('.graph').all()) {
      assert.ok(((await picture.boundingBox())?.height ?? Number.NaN) < 1400);
    }
    const last = field('The last edit');
    await last.getByRole('button', { name: 'tool:many/t288 to t299 12 changed' }).click();
    await last.getByRole('link', { name: 'tool:many/t299' }).click();
    await bench.page.getByRole('heading', { name: 't299' }).waitFor();
  });

  test('Markdown that is too long to format is shown whole', async () => {
    await bench.open('tools/print');
    for (const [name, text] of Object.entries({
      lines: `${'word '.repeat(2000)}\n`.repeat(30),
      line: '[a]('.repeat(5000),
    })) {
      await field('text').fill(`${text}**${name}**`);
      await bench.press('Run');
      const prose = bench.page.locator('.prose:not([aria-busy])', { hasText: `**${name}**` });
      await prose.getByText('It is too long to format.').waitFor();
    }
  });
});
