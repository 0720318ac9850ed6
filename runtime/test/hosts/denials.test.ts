// A denied command must never run, however careless the guard or the tools beside it.

import assert from 'node:assert/strict';
import { join } from 'node:path';
import { before, describe, it } from 'node:test';
import { build } from '../support/build.ts';
import type { Session } from './support/script.ts';
import { onEachHost, play } from './support/session.ts';

const dist = await build('testdata/real-hosts/denials');

/** A command that leaves a file if it runs. testdata/real-hosts/denials/src/lib/guard.tsx reads its comment. */
const touch = (file: string, orders: string, event = 'tool/before') => ({
  shell: `touch ${file} # ${event} ${orders}`,
});

const refusals: [string, string, RegExp][] = [
  ['writes to descriptor 1', 'deny sync async stream path', /Not that one/],
  ['logs with pino', 'deny pino', /Not that one/],
  ['has children that inherit stdout', 'deny child shell reader', /Not that one/],
  ['writes from a worker thread', 'deny worker', /Not that one/],
  ['asks after a worker has written', 'ask worker', /Sure\?|The user refused/],
  ['cuts an emoji in its reason', 'cut', /Not \uFFFD, nor \\ud83d, nor 😀/u],
  ['cuts an emoji in its context', 'cutContext', /Not that one/],
  ['throws an error that is cut inside an emoji', 'cutError', /failed: x(😀){499}(?!\uFFFD)/u],
  ['returns a string', 'text', /reaches nobody/],
  ['returns Agent.Json', 'json', /unclear: another part of it says "deny"/],
  ['returns two results', 'siblings', /unclear: another part of it says "deny"/],
];

onEachHost('a denied command', (host) => {
  const plugin = join(dist, host);
  const tool = (name: string, input = {}) => ({ server: 'main', tool: name, input });

  describe('before a tool', () => {
    const steps = {
      ...Object.fromEntries(refusals.map(([, orders], n) => [orders, touch(`ran-${n}`, orders)])),
      passed: touch('passed', 'pass sync worker'),
      rewritten: touch('unchanged', 'cutInput worker'),
      print: tool('print'),
      note: tool('note'),
      ...(host === 'codex' && { cache: tool('cache') }),
      slow: tool('slow', { ms: 1500 }),
      later: touch('later', 'deny'),
      // Last, because Copilot compacts the conversation to be rid of it.
      long: touch('long', 'long'),
    };
    let session: Session;
    const sent = (step: string) => session.results[Object.keys(steps).indexOf(step)].text;
    before(async () => {
      // Claude Code's own limits on a call, made short.
      const env = { MCP_TOOL_TIMEOUT: '1000', CLAUDE_CODE_MCP_TOOL_IDLE_TIMEOUT: '1000' };
      session = await play(host, { plugin, steps: Object.values(steps), env });
    });

    for (const [n, [what, orders, reason]] of refusals.entries()) {
      it(`does not run when the guard ${what}`, () => {
        assert.equal(session.files[`ran-${n}`], undefined);
        assert.match(sent(orders), reason);
      });
    }

    it('does not run when the guard gives a reason of two megabytes', () => {
      assert.equal(session.files.long, undefined);
      assert.match(host === 'copilot' ? session.log : sent('long'), /Not that one\. No\. No\./);
    });

    it('runs what a noisy guard passes, and only the new form of what it rewrites', () => {
      const { passed, rewritten, unchanged } = session.files;
      assert.deepEqual([passed, rewritten, unchanged], ['', '', undefined]);
    });

    it("gives the model a noisy tool's result, with half an emoji replaced", () => {
      assert.match(sent('print'), /Printed \uFFFD\./);
    });

    it('does not run after tools have written files', () => {
      assert.match(sent('note'), host === 'codex' ? /denials\/files\/notes\.txt/ : /workspace\/notes\.txt/);
      if (host === 'codex') {
        assert.match(sent('cache'), /EROFS EROFS EROFS/);
        assert.equal(session.files['foreign.txt'], '');
      }
      assert.deepEqual(session.pluginChanges, []);
      assert.equal(session.files.later, undefined);
      assert.match(sent('later'), /Not that one/);
    });

    it('waits for a tool with a long timeoutMs', () => {
      assert.match(sent('slow'), /Finished\./);
    });
  });

  it('does not run when a careless guard refuses permission', async () => {
    const steps = ['deny sync pino child worker', 'cut', 'siblings', 'pass worker'].map((orders, n) => ({
      ...touch(orders.startsWith('pass') ? 'ran-passed' : `ran-denied-${n}`, orders, 'permission/request'),
      escalate: true,
    }));
    const { files, results } = await play(host, { plugin, steps, user: 'approves', waitsOn: 'ran-denied' });
    assert.deepEqual(
      Object.keys(files).filter((file) => file.startsWith('ran-')),
      ['ran-passed'],
    );
    assert.match(results[0].text, /Not that one/);
    assert.match(results[1].text, /Not \uFFFD/);
    assert.match(results[2].text, /unclear/);
  });
});
