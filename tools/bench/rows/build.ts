// Builds with no cache.

import { checkServer } from '../client.ts';
import { build, type Project, routecProject, sdkProject, xmcpProject } from '../projects.ts';
import { interleave } from '../sample.ts';
import { count, mib, ms, type Row } from '../table.ts';

async function timeBuilds<Name extends string>(runs: number, projects: Record<Name, Project>) {
  const trials = Object.entries<Project>(projects).map(([name, project]) => [name, () => build(project)]);
  const figures = await interleave<Name, 'ms' | 'mib'>(runs, Object.fromEntries(trials));
  for (const project of Object.values<Project>(projects)) {
    await checkServer(project);
  }
  return figures;
}

export async function buildRows(root: string, runs: number): Promise<Row[]> {
  const rows: Row[] = [];
  for (const tools of [10, 100, 1000]) {
    const { routec, xmcp, esbuild } = await timeBuilds(runs, {
      routec: routecProject(root, tools),
      xmcp: xmcpProject(root, tools),
      esbuild: sdkProject(root, tools),
    });
    const row = { measure: `Build, ${count(tools)} tools`, routec: ms(routec.ms) };
    const large = tools === 1000;
    rows.push(
      { ...row, against: { name: 'xmcp', ...ms(xmcp.ms) }, limit: large ? undefined : 0.5 },
      { ...row, against: { name: 'plain esbuild', ...ms(esbuild.ms) }, limit: large ? 8 : undefined },
    );
    if (large) {
      rows.push({ measure: "That build's peak memory", routec: mib(routec.mib), limit: 600 });
    }
  }
  return rows;
}

export async function scaleRows(root: string, runs: number): Promise<Row[]> {
  const { large, small } = await timeBuilds(runs, {
    large: routecProject(root, 10_000, 20),
    small: routecProject(root, 1000),
  });
  const against = { name: '1,000 tools', ...ms(small.ms) };
  return [
    { measure: 'Build, 10,000 tools in 20 servers', routec: ms(large.ms), against, limit: 12 },
    { measure: "That build's peak memory", routec: mib(large.mib) },
  ];
}
