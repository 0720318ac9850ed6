import assert from 'node:assert/strict';
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { after, test } from 'node:test';
import { createHarness, type EventAnswer, type Harness, renderRoute } from 'agent-bundle/test';
import { intentLastsMs } from '../src/state';

// A repository and a linked worktree, as git lays them out.
const home = realpathSync(mkdtempSync(join(tmpdir(), 'proximity-')));
const [main, linked] = [join(home, 'main'), join(home, 'linked')];
mkdirSync(join(main, '.git/worktrees/linked'), { recursive: true });
writeFileSync(join(main, '.git/worktrees/linked/commondir'), '../..');
mkdirSync(linked);
writeFileSync(join(linked, '.git'), `gitdir: ${main}/.git/worktrees/linked`);
after(() => rmSync(home, { recursive: true }));

const ada = { sessionId: 'ada', cwd: main };
const bob = { sessionId: 'bob', cwd: linked };

function edit(harness: Harness, who: typeof ada, file: string) {
  const payload = { ...who, toolName: 'Edit', toolInput: { file_path: file } };
  return harness.simulateEvent('event:tool/before', { payload }).then(contextOf);
}

function contextOf({ document, problem }: EventAnswer): string {
  assert.equal(problem, undefined);
  return document?.root.children.flatMap((node) => (node.kind === 'context' ? node.text : [])).join() ?? '';
}

test('both agents hear of a collision, once', async (t) => {
  const harness = createHarness({ target: 'claude' });
  t.after(harness.close);
  assert.equal(await edit(harness, ada, 'a.ts'), '');
  assert.equal(await edit(harness, bob, 'b.ts'), '');
  assert.match(await edit(harness, bob, 'a.ts'), /Agent ada has edited a\.ts/);

  const afterTool = () => harness.simulateEvent('event:tool/after', { payload: ada }).then(contextOf);
  assert.match(await afterTool(), /Agent bob is about to edit a\.ts/);
  assert.equal(await afterTool(), '');
});

test('the end of a session releases its files', async (t) => {
  const harness = createHarness({ target: 'claude' });
  t.after(harness.close);
  await edit(harness, ada, 'a.ts');
  await harness.simulateEvent('event:session/end', { payload: ada });
  assert.equal(await edit(harness, bob, 'a.ts'), '');
});

test('status leaves out the intents that have lapsed', async () => {
  const fresh = { agent: 'ada', session: 'ada', worktree: main, path: 'a.ts', at: Date.now() };
  const lapsed = { ...fresh, path: 'b.ts', at: fresh.at - intentLastsMs };
  const { value } = await renderRoute('tool:coordinator/status', { state: { intents: [fresh, lapsed] } });
  assert.deepEqual(value.intents, { state: 'available', value: [fresh], source: 'state' });
});

test('with no workspace, status still shows the agents', async () => {
  const lineage = { conversation: 'ada', root: 'ada', depth: 0 };
  const { value } = await renderRoute('tool:coordinator/status', { identity: { workspace: null, lineage } });
  assert.deepEqual(value.agents, { state: 'available', value: lineage, source: 'test' });
  assert.equal(value.intents.state, 'unavailable');
});
