// For tests of the request context: routes that run in this process, git worktrees and hosts' payloads.

import assert from 'node:assert/strict';
import { execFile, execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { mkdtempSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import type { AgentRequest } from '@agent-bundle/runtime';
import type { Artifact } from '../../src/artifact/artifact.ts';
import { hashedText } from '../../src/artifact/contract.ts';
import type { Entry, RouteConfig, RouteContract, Table } from '../../src/artifact/entry.ts';
import { openArtifact } from '../../src/node/open.ts';
import type { Call } from '../../src/request/call.ts';
import { withRequest } from '../../src/request/invoke.ts';
import { scratch } from './build.ts';

const base = scratch();

export function contractHash(contract: RouteContract): string {
  return `sha256:${createHash('sha256').update(hashedText(contract)).digest('hex')}`;
}

export function newDirectory(): string {
  return mkdtempSync(join(base, 'in '));
}

export type Modules = Record<string, { config?: RouteConfig; [name: string]: unknown }>;

/** An artifact of modules by route id, beside `tool:main/probe`. Its state directory is new unless given. */
export function artifactOf(
  modules: Modules,
  table: Partial<Table> = {},
  stateDirectory = newDirectory(),
): Artifact {
  process.env.ROUTEC_STATE_DIR = stateDirectory;
  delete process.env.ROUTEC_STORE;
  const all: Modules = { 'tool:main/probe': {}, ...modules };
  const load = async (id: string) => all[id];
  const entry: Entry = { name: 'mcp/main', url: 'file:///plugin/mcp/main.mjs', routes: {}, load };
  const routes = Object.keys(all)
    .sort()
    .map((id) => {
      const capability = {
        id,
        kind: id.split(':')[0],
        source: id,
        config: all[id].config ?? {},
        targets: [],
        hash: '',
      };
      const hash = contractHash(capability);
      entry.routes[id] = { hash };
      return { ...capability, hash };
    });
  const plugin = { name: 'test', version: '1.0.0' };
  return openArtifact(entry, {
    formatVersion: 1,
    host: 'claude',
    build: stateDirectory,
    plugin,
    ...table,
    routes,
  });
}

/** Runs work as the body of a route. */
export function inRequest<T>(
  artifact: Artifact,
  work: (request: Required<AgentRequest>) => T | Promise<T>,
  call: Partial<Call> = {},
): Promise<T> {
  return withRequest(artifact, { routeId: 'tool:main/probe', surface: 'cli', ...call }, ({ request }) =>
    work(request() as Required<AgentRequest>),
  );
}

export function refused(work: Promise<unknown>, code: string, message = /./): Promise<void> {
  return assert.rejects(work, { code, message });
}

/** A real repository, and a worktree that is linked to it. */
export function worktrees(): { main: string; linked: string } {
  const home = newDirectory();
  const [main, linked] = [join(home, 'main'), join(home, 'linked')];
  const git = (...args: string[]) =>
    execFileSync('git', args, { env: { PATH: process.env.PATH, HOME: home }, stdio: 'pipe' });
  git('init', main);
  git(
    '-C',
    main,
    '-c',
    'user.name=test',
    '-c',
    'user.email=test@example.invalid',
    'commit',
    '--allow-empty',
    '-m',
    'Start',
  );
  git('-C', main, 'worktree', 'add', linked);
  return { main, linked };
}

export interface Launch {
  env: Record<string, string>;
  cwd?: string;
  /** By default the Node that runs the tests, which has SQLite. */
  node?: string;
  /** Sent as JSON on stdin. */
  payload?: object;
}

/** Runs a built command, script or hook to its end. It rejects unless that exits with 0. */
export function launch(file: string, args: string[], { env, cwd, node = process.execPath, payload }: Launch) {
  const running = promisify(execFile)(node, [file, ...args], {
    cwd,
    env: { PATH: process.env.PATH, ...env },
  });
  running.child.stdin?.end(JSON.stringify(payload));
  return running;
}
