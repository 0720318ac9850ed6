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

async function load({ dir }: Project, url: string, clients: Client[]) {
  let sent = 0;
  let answered = 0;
  const nextCall = () => requestOf(clients[sent++ % clients.length] as Client, 'tools/call', callOf());
  const { start, finish, latency, errors, non2xx, mismatches } = await autocannon({
    url,
    connections,
    duration: secondsPerRun,
    // A run ends at the first sample after its time.
    sampleInt: 50,
    requests: [{ setupRequest: (request) => ({ ...request, ...nextCall() }) }],
    verifyBody(body) {
      answered++;
      return isDeepStrictEqual(answerIn(String(body)).result?.content, expected);
    },
  } as autocannon.Options);
  assert.deepEqual(
    { errors, non2xx, mismatches },
    { errors: 0, non2xx: 0, mismatches: 0 },
    `${dir} failed under load`,
  );
  return { rate: (answered * 1000) / (finish.getTime() - start.getTime()), p99: latency.p99 };
}
