// Starts a server on HTTP, checks it, and puts it under load.

import assert from 'node:assert/strict';
import type { ChildProcessWithoutNullStreams } from 'node:child_process';
import { isDeepStrictEqual } from 'node:util';
import autocannon from 'autocannon';
import { checkList } from '../client.ts';
import { launch, peakMiB, stop } from '../process.ts';
import { type Project, range } from '../projects.ts';
import { expectedAnswer, sampleInput, toolName } from '../sources.ts';
import { answerIn, type Client, handshake, initialized, post, type Revision, requestOf } from './client.ts';
import type { Issuer } from './issuer.ts';
import { refusal, refusedQuery } from './projects.ts';

const connections = 64;
const secondsPerRun = 1.25;
const tool = 0;
const callOf = (input?: object) => ({ name: toolName(tool), arguments: { ...sampleInput, ...input } });
const expected = [{ type: 'text', text: expectedAnswer(tool) }];

export interface Contender {
  project: Project;
  args?: string[];
  /** Given for a guarded server. */
  issuer?: Issuer;
}

export interface Loaded {
  run(): Promise<{ rate: number; p99: number }>;
  peakMiB(): number;
  close(): Promise<void>;
}

export async function serve({ project, args = [], issuer }: Contender, revision: Revision): Promise<Loaded> {
  const child = launch(['node', project.server, ...args], project.dir);
  const url = await addressOf(child);
  const connect = async () => {
    const client = { url, revision, token: await issuer?.token() };
    return revision === handshake ? initialized(client) : client;
  };
  const first = await connect();
  await checkTools(project, first);
  if (issuer) {
    await checkGuards(first, issuer);
  }
  const clients = await Promise.all(range(connections).map(connect));
  return { run: () => load(project, url, clients), peakMiB: () => peakMiB(child), close: () => stop(child) };
}

function addressOf(child: ChildProcessWithoutNullStreams): Promise<string> {
  return new Promise((resolve, reject) => {
    let printed: string | undefined = '';
    const read = (chunk: Buffer) => {
      printed = printed?.concat(chunk.toString());
      const [url] = printed?.match(/http:\/\/127\.0\.0\.1:\d+\/mcp/) ?? [];
      if (url) {
        printed = undefined;
        resolve(url);
      }
    };
    child.stdout.on('data', read);
    child.stderr.on('data', read);
    child.once('close', () => reject(new Error(`${child.spawnargs.join(' ')} did not listen:\n${printed}`)));
  });
}

async function checkTools(project: Project, client: Client): Promise<void> {
  checkList(project, answerIn((await post(client, 'tools/list')).body));
  const { body } = await post(client, 'tools/call', callOf());
  assert.deepEqual(answerIn(body).result?.content, expected, `${project.dir}: ${body}`);
  const { error, result } = answerIn((await post(client, 'tools/call', callOf({ limit: 0 }))).body);
  assert.ok(error ?? result?.isError, `${project.dir} accepted invalid arguments`);
}

async function checkGuards(client: Client, issuer: Issuer): Promise<void> {
  const statusWith = async (token?: string) =>
    (await post({ ...client, token }, 'tools/call', callOf())).status;
  assert.equal(await statusWith(undefined), 401, 'a call with no token');
  assert.equal(await statusWith(`${client.token?.slice(0, -8)}AAAAAAAA`), 401, 'a wrong signature');
  assert.equal(await statusWith(await issuer.token({ aud: 'another' })), 401, 'a token for another server');
  assert.equal(await statusWith(await issuer.token({ scope: 'another' })), 403, 'a token without the scope');
  const { body } = await post(client, 'tools/call', callOf({ query: refusedQuery }));
  assert.ok(answerIn(body).result?.isError && body.includes(refusal), `the middleware did not run: ${body}`);
}

/**
 * Node accepts one connection in each turn of its loop, so under load the last would wait for 2,000 calls. Until
 * all are open, each connection sends this request instead, which Node rejects cheaply before any handler runs.
 */
const knock = { method: 'GET' as const, headers: { expect: 'nothing' } };
const knockStatus = 417;

async function load({ dir }: Project, url: string, clients: Client[]) {
  const accepted = new Set<unknown>();
  const times: number[] = [];
  let [sent, right, start, end] = [0, 0, 0, 0];
  const nextCall = () => requestOf(clients[sent++ % clients.length] as Client, 'tools/call', callOf());
  const next = () => (accepted.size < connections ? knock : nextCall());
  const { errors } = await autocannon({
    url,
    connections,
    duration: secondsPerRun,
    // A run ends at the first sample after its time.
    sampleInt: 50,
    requests: [{ setupRequest: (request) => ({ ...request, ...next() }) }],
    setupClient(connection) {
      connection.on('response', (status, _bytes, ms) => {
        if (status === knockStatus) {
          start = accepted.size < connections ? performance.now() : start;
          accepted.add(connection);
        } else {
          end = performance.now();
          times.push(ms);
        }
      });
    },
    verifyBody(body) {
      right += body && isDeepStrictEqual(answerIn(String(body)).result?.content, expected) ? 1 : 0;
      return true;
    },
  } as autocannon.Options);
  assert.deepEqual({ errors, right }, { errors: 0, right: times.length }, `${dir} failed under load`);
  const p99 = times.toSorted((a, b) => a - b)[Math.floor(times.length * 0.99)] ?? 0;
  return { rate: right && (right * 1000) / (end - start), p99 };
}
