import assert from 'node:assert/strict';
import { test } from 'node:test';
import { TasksClientExtension } from '@modelcontextprotocol/client/ext/tasks';
import { openMcpClient, renderRoute } from 'agent-bundle/test';

test('renderRoute makes an ordinary call', async () => {
  const { document } = await renderRoute('tool:jobs/sized', { input: { length: 2 } });
  assert.deepEqual(document.root.children, [{ kind: 'text', text: 'xx' }]);
});

test('a client that takes tasks gets one, if it has the scope', async () => {
  for (const scopes of [['jobs:write'], []]) {
    const tasks = new TasksClientExtension();
    const client = await openMcpClient('jobs', {
      actor: { id: 'ann', scopes },
      client: { extensions: [tasks], versionNegotiation: { mode: 'auto' } },
    });
    const started = await tasks.callTool({ name: 'scoped' });
    assert.equal(started.kind, scopes.length > 0 ? 'task' : 'result');
    if (started.kind === 'task') {
      const task = await tasks.waitFor(started.task.taskId, { pollIntervalMs: 10 });
      assert.deepEqual(task.status === 'completed' && task.result.content, [{ type: 'text', text: 'ran' }]);
    }
    await client.close();
  }
});
