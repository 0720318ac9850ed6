// Watch mode, from the save of a handler to the moment that its new code is in the output.

import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { setTimeout as delay } from 'node:timers/promises';
import { type Command, launch, stop } from '../process.ts';
import { outputHolds, type Project, routec, routecProject, xmcp, xmcpProject } from '../projects.ts';
import { interleave } from '../sample.ts';
import { toolName } from '../sources.ts';
import { count, ms, type Row } from '../table.ts';

const tools = 100;
const manyTools = 1000;
/** Lets what follows a rebuild, such as a restart of the server, end before the other contender's turn. */
const settleMs = 1000;
const patienceMs = 120_000;

/** Starts a watcher, which prints a line that matches `done` whenever it has written its output. */
async function watch(project: Project, command: Command, done: RegExp, handler: string) {
  const child = launch(command, project.dir);
  child.stderr.pipe(process.stderr, { end: false });
  const lines = createInterface({ input: child.stdout });
  lines.on('line', (line) => done.test(line) && lines.emit('built', performance.now()));
  const nextBuild = async (): Promise<number> =>
    (await once(lines, 'built', { signal: AbortSignal.timeout(patienceMs) }))[0];
  const file = join(project.dir, handler);
  const original = readFileSync(file, 'utf8');
  await nextBuild();
  return {
    close: () => stop(child),
    async edit(round: number) {
      await delay(settleMs);
      const mark = `edition ${round} of`;
      const savedAt = performance.now();
      writeFileSync(file, original.replace('answer = `', `answer = \`${mark} `));
      let builtAt = await nextBuild();
      while (!outputHolds(project, mark)) {
        builtAt = await nextBuild();
      }
      return { ms: builtAt - savedAt };
    },
  };
}

export async function devRows(root: string, runs: number): Promise<Row[]> {
  const file = `tools/${toolName(tools / 2)}.ts`;
  const watchOwn = (size: number) =>
    watch(
      routecProject(root, size),
      [routec, 'dev', '--port', '0'],
      /^(Built|Rebuilt) /,
      `src/mcp/s0/${file}`,
    );
  const own = await watchOwn(tools);
  const large = await watchOwn(manyTools);
  const peer = await watch(xmcpProject(root, tools), [...xmcp, 'dev'], /Compiled in/, `src/${file}`);
  const figures = await interleave(runs, { routec: own.edit, large: large.edit, xmcp: peer.edit });
  await Promise.all([own.close(), large.close(), peer.close()]);
  return [
    {
      measure: `Save to rebuilt entry, ${tools} tools`,
      routec: ms(figures.routec.ms),
      against: { name: '`xmcp dev`', ...ms(figures.xmcp.ms) },
      limit: 0.5,
    },
    {
      measure: `Save to rebuilt entry, ${count(manyTools)} tools`,
      routec: ms(figures.large.ms),
      against: { name: `${tools} tools`, ...ms(figures.routec.ms) },
      limit: 2,
    },
  ];
}
