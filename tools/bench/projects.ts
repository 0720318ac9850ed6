// Writes each contender's project, and says how it is built and served.

import { mkdirSync, readdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { type Command, cacheDir, runWithPeak } from './process.ts';
import * as source from './sources.ts';

export interface Project {
  dir: string;
  /** The indexes of the tools that `server` lists. */
  tools: readonly number[];
  build: Command;
  /** What a build leaves behind, caches included. */
  outputs: readonly string[];
  server: string;
}

export const checkout = join(import.meta.dirname, '../..');
export const routec = process.env.ROUTEC ?? join(checkout, '.cache/bin/routec');
const packages = join(import.meta.dirname, 'node_modules');
export const xmcp: Command = ['node', join(packages, 'xmcp/dist/cli.js')];
// The native program. The one in .bin would add a start of Node to the floor.
const esbuild = join(packages, `@esbuild/${process.platform}-${process.arch}/bin/esbuild`);

export const range = (length: number) => Array.from({ length }, (_, index) => index);

function create(dir: string, files: Record<string, string>): void {
  const { devDependencies } = JSON.parse(readFileSync(join(import.meta.dirname, 'package.json'), 'utf8'));
  const manifest = JSON.stringify({ name: 'bench', version: '1.0.0', dependencies: devDependencies });
  const tsconfig = JSON.stringify({ compilerOptions: { strict: true, jsx: 'react-jsx' } });
  rmSync(dir, { recursive: true, force: true });
  for (const [name, text] of Object.entries({
    'package.json': manifest,
    'tsconfig.json': tsconfig,
    ...files,
  })) {
    mkdirSync(dirname(join(dir, name)), { recursive: true });
    writeFileSync(join(dir, name), text);
  }
  symlinkSync(packages, join(dir, 'node_modules'));
}

export function routeFiles(tools: number, servers: number): Record<string, string> {
  const file = (i: number) => `src/mcp/s${i % servers}/tools/${source.toolName(i)}.ts`;
  return Object.fromEntries(range(tools).map((i) => [file(i), source.routeTool(i)]));
}

export function routecFrom(
  dir: string,
  target: string,
  tools: number[],
  files: Record<string, string>,
): Project {
  const config = `export default { plugin: { name: 'bench' }, targets: ['${target}'] };\n`;
  create(dir, { 'agent-bundle.config.ts': config, ...files });
  return {
    dir,
    tools,
    build: [routec, 'build'],
    outputs: ['dist', cacheDir],
    server: `dist/${target}/mcp/s0.mjs`,
  };
}

export function routecProject(root: string, tools: number, servers = 1): Project {
  const first = range(tools).filter((i) => i % servers === 0);
  return routecFrom(join(root, `routec-${tools}`), 'portable', first, routeFiles(tools, servers));
}

/** The same tools, of which the first calls `agent()`. That makes the server track every request. */
export function trackedProject(root: string, tools: number): Project {
  const first = source.routeTool(
    0,
    'useAgent() && answer',
    "import { useAgent } from '@agent-bundle/runtime';\n",
  );
  const files = { ...routeFiles(tools, 1), [`src/mcp/s0/tools/${source.toolName(0)}.ts`]: first };
  return routecFrom(join(root, `tracked-${tools}`), 'portable', range(tools), files);
}

/** Tools that return JSX, a hook for each runtime, and a guard. */
export function renderedProject(root: string, tools: number): Project {
  const files = range(tools).map((i) => [
    `src/mcp/s0/tools/${source.toolName(i)}.tsx`,
    source.renderedTool(i),
  ]);
  return routecFrom(join(root, `rendered-${tools}`), 'claude', range(tools), {
    ...Object.fromEntries(files),
    'src/events/tool/after.tsx': source.renderedHook({ runtime: 'shared' }),
    'src/events/session/start.tsx': source.renderedHook({ runtime: 'standalone' }),
    'src/events/tool/before.tsx': source.renderedHook({ outcomes: ['continue', 'deny'] }),
  });
}

/** The official SDK over routec's own route files. Its build is the floor, plain esbuild. */
export function sdkProject(root: string, tools: number): Project {
  return sdkFrom(join(root, `sdk-${tools}`), tools, source.sdkServer(range(tools)));
}

export function sdkFrom(dir: string, tools: number, code: string): Project {
  const server = 'dist/server.cjs';
  create(dir, { ...routeFiles(tools, 1), 'server.ts': code });
  const build: Command = [
    esbuild,
    'server.ts',
    '--bundle',
    '--minify',
    '--platform=node',
    `--outfile=${server}`,
  ];
  return { dir, tools: range(tools), build, outputs: ['dist'], server };
}

export function xmcpProject(root: string, tools: number, transport: 'stdio' | 'http' = 'stdio'): Project {
  const dir = join(root, `xmcp-${transport}-${tools}`);
  const files = range(tools).map((i) => [`src/tools/${source.toolName(i)}.ts`, source.xmcpTool(i)]);
  create(dir, { ...Object.fromEntries(files), 'xmcp.config.ts': source.xmcpConfig(tools > 100, transport) });
  const outputs = ['dist', '.xmcp', 'xmcp-env.d.ts'];
  return { dir, tools: range(tools), build: [...xmcp, 'build'], outputs, server: `dist/${transport}.js` };
}

/** Builds with nothing left of an earlier build. */
export function build(project: Project): Promise<{ ms: number; mib: number }> {
  for (const output of project.outputs) {
    rmSync(join(project.dir, output), { recursive: true, force: true });
  }
  return runWithPeak(project.build, project.dir);
}

export function outputHolds(project: Project, text: string): boolean {
  const dist = join(project.dir, 'dist');
  return readdirSync(dist, { recursive: true, encoding: 'utf8' })
    .filter((name) => /\.m?js$/.test(name))
    .some((name) => readFileSync(join(dist, name), 'utf8').includes(text));
}

/** Changes the code of one handler of a routec project that has been built, and builds again. */
export async function rebuild(project: Project, round: number): Promise<{ ms: number; mib: number }> {
  const [index = 0] = project.tools;
  const mark = `edition ${round} of`;
  const edited = source.routeTool(index, `query === '${mark}' ? '' : answer`);
  writeFileSync(join(project.dir, `src/mcp/s0/tools/${source.toolName(index)}.ts`), edited);
  const figures = await runWithPeak(project.build, project.dir);
  if (!outputHolds(project, mark)) {
    throw new Error(`The build of ${project.dir} missed an edit.`);
  }
  return figures;
}

export async function built(project: Project): Promise<Project> {
  await build(project);
  return project;
}
