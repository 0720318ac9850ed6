// A hook's process, from spawn to exit.

import assert from 'node:assert/strict';
import { openSession } from '../client.ts';
import { bareNode, run } from '../process.ts';
import { built, type Project, renderedProject, routec } from '../projects.ts';
import { interleave } from '../sample.ts';
import { ms, type Row } from '../table.ts';

/** The route says which runtime ran it, so a hook that took the other way fails the check. */
async function hookOf({ dir }: Project, event: string, runtime: string) {
  const { stdout: payload } = await run([routec, 'hook', event, '--sample'], dir);
  const expected = `${runtime} saw ${JSON.parse(payload).session_id}`;
  return async () => {
    const hook = await run(['node', `dist/claude/hooks/${event.replace('/', '-')}.cjs`], dir, payload);
    assert.equal(JSON.parse(hook.stdout).hookSpecificOutput?.additionalContext, expected, hook.stderr);
    return { ms: hook.ms };
  };
}

export async function hookRows(root: string, runs: number): Promise<Row[]> {
  const project = await built(renderedProject(root, 10));
  const server = await openSession(project);
  const { shared, standalone, guard, node } = await interleave(runs, {
    shared: await hookOf(project, 'tool/after', 'shared'),
    standalone: await hookOf(project, 'session/start', 'standalone'),
    guard: await hookOf(project, 'tool/before', 'standalone'),
    node: async () => ({ ms: await bareNode() }),
  });
  await server.close();
  const against = { name: '`node -e 0`', ...ms(node.ms) };
  return [
    { measure: 'A rendered hook, through the shared runtime', routec: ms(shared.ms), against, limit: 1.5 },
    { measure: 'A rendered hook, standalone', routec: ms(standalone.ms), against, limit: 3.5 },
    { measure: 'The same as a guard, which fails closed', routec: ms(guard.ms), against, limit: 3.5 },
  ];
}
