// Three replicas behind nginx, under constant calls, while they and their database die and return.

import assert from 'node:assert/strict';
import { cpSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { after, describe, test } from 'node:test';
import { setTimeout as delay } from 'node:timers/promises';
import { build, repository, scratch } from '../support/build.ts';
import { connectHttp, type Era, eras, listen, textOf } from '../support/mcp.ts';
import { startNginx, withoutNginx } from '../support/nginx.ts';
import { freePort, password, startPostgres, withoutPostgres } from '../support/postgres.ts';
import { eventually } from '../support/process.ts';
import { callerThrough } from '../support/tasks.ts';

const taskTool = (idempotentHint: boolean) => `
import { setTimeout as delay } from 'node:timers/promises';
import pin from './pin';
export { inputSchema } from './pin';
export const config = { task: true, annotations: { idempotentHint: ${idempotentHint} } };
export default (props) => delay(2500).then(() => pin(props));
`;

/** testdata/replicas, with two tools that pin a note slowly, as tasks. */
async function buildWithTasks(): Promise<string> {
  const project = join(scratch(), 'project');
  cpSync(join(repository, 'testdata/replicas'), project, { recursive: true });
  symlinkSync(join(repository, 'node_modules'), join(project, 'node_modules'));
  writeFileSync(join(project, 'src/mcp/board/tools/redo.ts'), taskTool(true));
  writeFileSync(join(project, 'src/mcp/board/tools/once.ts'), taskTool(false));
  return join(await build(relative(repository, project)), 'portable/mcp/board.mjs');
}

describe('three replicas behind nginx', { skip: withoutPostgres || withoutNginx }, async () => {
  const [file, postgres] = await Promise.all([buildWithTasks(), startPostgres()]);
  const ports = [await freePort(), await freePort(), await freePort()];
  const env = { ROUTEC_STORE: postgres.url, PATH: dirname(process.execPath) };
  const everStarted = [];
  const start = async (port: number) => {
    const server = await listen(file, ['--http', String(port)], env);
    everStarted.push(server);
    return server;
  };
  const replicas = await Promise.all(ports.map(start));
  const nginx = await startNginx(ports);
  after(() => Promise.all([nginx, postgres, ...everStarted].map((one) => one.close())));

  const as = (user: string) => (options) => connectHttp(nginx, { ...options, headers: { 'x-user': user } });
  const replace = async (n: number, signal: string) => {
    replicas[n].child.kill(signal);
    await replicas[n].exited;
    replicas[n] = await start(ports[n]);
  };

  /** Never sends anything twice, so that a retry cannot hide a loss. */
  function keepSending(send: (note: string) => Promise<unknown>, name: string, pauseMs: number) {
    const tally = { acknowledged: new Map<string, unknown>(), failures: [] as string[] };
    let isOn = true;
    const sending = (async () => {
      for (let n = 0; isOn; n++, await delay(pauseMs)) {
        const note = `${name} ${n}`;
        await send(note).then(
          (receipt) => tally.acknowledged.set(note, receipt),
          (error) => tally.failures.push(error.message),
        );
      }
    })();
    const stop = () => {
      isOn = false;
      return sending;
    };
    return { ...tally, stop };
  }

  /** Two of these share an actor, and so contend for one state. */
  async function pinner(t, user: string, era: Era) {
    const { client, close } = await as(user)({ era });
    t.after(close);
    const pin = async (note: string) => {
      const result = await client.callTool({ name: 'pin', arguments: { note } }, { timeout: 20_000 });
      assert.equal(textOf(result), 'pinned');
    };
    return { user, client, ...keepSending(pin, era, 150) };
  }

  async function starter(t, user: string, tool: string) {
    const caller = await callerThrough(as(user));
    t.after(caller.close);
    return { user, tool, ...caller, ...keepSending((note) => caller.start(tool, { note }), tool, 900) };
  }

  /** Gives the failures that callers saw, and the tasks that failed. */
  async function survive(t, trouble: () => Promise<void>) {
    const pinners = await Promise.all(
      [1, 2, 3].flatMap((n) => eras.map((era) => pinner(t, `${t.name} ${n}`, era))),
    );
    const starters = await Promise.all(['redo', 'once'].map((tool) => starter(t, `${t.name} ${tool}`, tool)));
    const all = [...pinners, ...starters];
    t.after(() => Promise.all(all.map(({ stop }) => stop())));
    const progress = () => {
      const before = all.map(({ acknowledged }) => acknowledged.size);
      return eventually(
        () => all.every(({ acknowledged }, n) => acknowledged.size > before[n] + 2),
        () => `calls to succeed: ${all.map(({ failures }) => failures.at(-1))}`,
      );
    };
    await progress();
    await trouble();
    // The clients go on as they were, with the sessions that they had.
    await progress();
    await Promise.all(all.map(({ stop }) => stop()));

    const failedTasks = [];
    for (const { tool, acknowledged, ended } of starters) {
      for (const [note, taskId] of acknowledged) {
        const task = await ended(taskId as string);
        if (tool === 'once' && task.status === 'failed') {
          assert.ok(task.error.message);
          failedTasks.push(task.error.message);
          acknowledged.delete(note);
        } else {
          assert.equal(task.result && textOf(task.result), 'pinned', JSON.stringify(task));
        }
      }
    }
    for (const { client, acknowledged } of all) {
      const { notes, notices } = (await client.callTool({ name: 'show' })).structuredContent;
      for (const kept of [notes, notices]) {
        const lost = [...acknowledged.keys()].filter((note) => !kept.includes(note));
        assert.deepEqual([lost, new Set(kept).size], [[], kept.length]);
      }
    }
    assert.ok(everStarted.every(({ stderr }) => !stderr.text.includes(password)));
    const count = (group) => group.reduce((sum, { acknowledged }) => sum + acknowledged.size, 0);
    const failures = all.flatMap((one) => one.failures);
    t.diagnostic(`kept ${count(pinners)} calls and ${count(starters)} tasks`);
    t.diagnostic(
      `${failures.length} calls and ${failedTasks.length} tasks failed: ${[...new Set([...failures, ...failedTasks])]}`,
    );
    return { failures, failedTasks };
  }

  test('kill -9', async (t) => {
    await survive(t, async () => {
      await replace(0, 'SIGKILL');
      await replace(1, 'SIGKILL');
      await Promise.all([0, 1, 2].map((n) => replace(n, 'SIGKILL')));
    });
  });

  test('a rolling restart', async (t) => {
    const { failedTasks } = await survive(t, async () => {
      for (const n of [0, 1, 2]) {
        await replace(n, 'SIGTERM');
        await delay(1100); // nginx's fail_timeout
      }
    });
    assert.deepEqual(failedTasks, []);
  });

  test('a restart of the database', async (t) => {
    const { client, close } = await as('listener')({ era: '2026-07-28' });
    t.after(close);
    const heard = [];
    client.setNotificationHandler('notifications/resources/updated', ({ params }) => heard.push(params.uri));
    const uris = ['board://a', 'board://b', 'board://c'];
    await client.listen({ resourceSubscriptions: uris });
    await survive(t, async () => {
      await postgres.restart('fast');
      await delay(1000);
      await postgres.stop('crash');
      for (const [n, replica] of replicas.entries()) {
        const direct = await connectHttp(replica, { era: '2026-07-28' });
        await direct.client.callTool({ name: 'touch', arguments: { uris: [uris[n]] } });
        await direct.close();
      }
      await delay(1000);
      await postgres.start();
    });
    await eventually(() => heard.length >= uris.length);
    assert.deepEqual(heard.sort(), uris);
  });
});
