// Calls over HTTP from many connections, in each protocol era, with and without OAuth and a middleware.

import assert from 'node:assert/strict';
import { handshake, modern, type Revision } from '../http/client.ts';
import { startIssuer } from '../http/issuer.ts';
import { type Contender, type Loaded, serve } from '../http/load.ts';
import { guardedProject, sdkGuardedProject, sdkHttpProject } from '../http/projects.ts';
import { built, routecProject, xmcpProject } from '../projects.ts';
import { interleave } from '../sample.ts';
import { type Figure, mib, ms, type Row } from '../table.ts';

const tools = 10;
const args = ['--http', '0'];

type Figures = Record<'rate' | 'p99' | 'peak', number>;

const perSecond = (value: number): Figure => ({ value, unit: 'calls/s' });

export async function httpRows(root: string, runs: number): Promise<Row[]> {
  const issuer = await startIssuer();
  const open = {
    routec: { project: await built(routecProject(root, tools)), args },
    sdk: { project: await built(sdkHttpProject(root, tools)) },
    xmcp: { project: await built(xmcpProject(root, tools, 'http')) },
  };
  const stateless = { ...open.routec, args: [...args, '--stateless'] };
  const guarded = {
    routec: { project: await built(guardedProject(root, tools, issuer.url)), args, issuer },
    sdk: { project: await built(sdkGuardedProject(root, tools, issuer.url)), issuer },
  };

  const newer = await compare(runs, modern, open);
  const older = await compare(runs, handshake, { ...open, stateless });
  const rows = [
    ...rowsOf(modern, 1, newer.routec, { SDK: newer.sdk, xmcp: newer.xmcp }),
    ...rowsOf(handshake, 1, older.routec, { SDK: older.sdk, xmcp: older.xmcp }),
    ...rowsOf(`${handshake}, \`--stateless\``, 1, older.stateless, { SDK: older.sdk }),
  ];
  for (const revision of [modern, handshake] as const) {
    const { routec, sdk } = await compare(runs, revision, guarded);
    rows.push(...rowsOf(`${revision}, OAuth and a middleware`, 0.8, routec, { 'SDK, same checks': sdk }));
  }
  return rows;
}

async function compare<Name extends string>(
  runs: number,
  revision: Revision,
  contenders: Record<Name, Contender>,
): Promise<Record<Name, Figures>> {
  const servers: [Name, Loaded][] = [];
  for (const [name, contender] of Object.entries<Contender>(contenders)) {
    servers.push([name as Name, await serve(contender, revision)]);
  }
  const trials = Object.fromEntries(servers.map(([name, { run }]) => [name, run]));
  const medians = await interleave(runs, trials);
  assert.ok(
    Object.values(medians).every(({ rate }) => rate),
    'A server answered no call in time. Use an idle machine.',
  );
  const figures = servers.map(([name, server]) => [name, { ...medians[name], peak: server.peakMiB() }]);
  await Promise.all(servers.map(([, server]) => server.close()));
  return Object.fromEntries(figures);
}

function rowsOf(setting: string, limit: number, routec: Figures, peers: Record<string, Figures>): Row[] {
  const rows = (measure: string, key: keyof Figures, figure: (value: number) => Figure): Row[] =>
    Object.entries(peers).map(([name, peer]) => ({
      measure,
      routec: figure(routec[key]),
      against: { name, ...figure(peer[key]) },
    }));
  return [
    ...rows(`HTTP calls, ${setting}`, 'rate', perSecond).map((row) => ({ ...row, limit, atLeast: true })),
    ...rows('Their p99', 'p99', ms),
    ...rows("That server's peak memory", 'peak', mib),
  ];
}
