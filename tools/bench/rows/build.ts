// Builds with an empty cache, and after one edit.

import { checkServer } from '../client.ts';
import { build, type Project, rebuild, routecProject, sdkProject, xmcpProject } from '../projects.ts';
import { interleave } from '../sample.ts';
import { count, mib, ms, type Row } from '../table.ts';

const sizes = [
  { tools: 10, ofXmcp: 0.5 },
  { tools: 100, ofXmcp: 0.3 },
  { tools: 1000, ofXmcp: 0.6 },
];

/** Times a cold build of each project and, as `edited`, a build of routec's after one edit. */
async function timeBuilds<Name extends string>(runs: number, projects: Record<Name | 'routec', Project>) {
  const trials = Object.entries<Project>(projects).map(([name, project]) => [name, () => build(project)]);
  const figures = await interleave<Name | 'routec' | 'edited', 'ms' | 'mib'>(runs, {
    ...Object.fromEntries(trials),
    edited: (round: number) => rebuild(projects.routec, round),
  });
  for (const project of Object.values<Project>(projects)) {
    await checkServer(project);
  }
  return figures;
}

export async function buildRows(root: string, runs: number): Promise<Row[]> {
  const rows: Row[] = [];
  for (const { tools, ofXmcp } of sizes) {
    const { routec, edited, xmcp, esbuild } = await timeBuilds(runs, {
      routec: routecProject(root, tools),
      xmcp: xmcpProject(root, tools),
      esbuild: sdkProject(root, tools),
    });
    const row = { measure: `Build, ${count(tools)} tools`, routec: ms(routec.ms) };
    const large = tools === 1000;
    rows.push(
      { ...row, against: { name: 'xmcp', ...ms(xmcp.ms) }, limit: ofXmcp },
      { ...row, against: { name: 'plain esbuild', ...ms(esbuild.ms) }, limit: large ? 5 : undefined },
    );
    if (large) {
      rows.push({ measure: "That build's peak memory", routec: mib(routec.mib), limit: 600 });
    }
    rows.push({
      measure: `Build after one edit, ${count(tools)} tools`,
      routec: ms(edited.ms),
      against: { name: 'plain esbuild', ...ms(esbuild.ms) },
      limit: large ? 1.5 : undefined,
    });
  }
  return rows;
}

export async function scaleRows(root: string, runs: number): Promise<Row[]> {
  const { routec, edited, small } = await timeBuilds(runs, {
    routec: routecProject(root, 10_000, 20),
    small: routecProject(root, 1000),
  });
  const against = { name: '1,000 tools', ...ms(small.ms) };
  return [
    { measure: 'Build, 10,000 tools in 20 servers', routec: ms(routec.ms), against, limit: 12 },
    { measure: "That build's peak memory", routec: mib(routec.mib) },
    {
      measure: 'Build after one edit, 10,000 tools in 20 servers',
      routec: ms(edited.ms),
      against: { name: 'cold', ...ms(routec.ms) },
      limit: 0.1,
    },
  ];
}
