// Runs `routec dev` on a project that a test may edit.

import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { repository, routec, scratch } from './build.ts';
import { eventually, Output } from './process.ts';

export interface Project {
  dir: string;
  env: Record<string, string>;
  write(files: Record<string, string>): void;
}

/** A copy of some fixtures, one over the other, outside the repository but with its packages in reach. */
export function editable(...fixtures: string[]): Project {
  const parent = scratch();
  const dir = join(parent, 'project');
  symlinkSync(join(repository, 'node_modules'), join(parent, 'node_modules'));
  for (const fixture of fixtures) {
    cpSync(join(repository, fixture), dir, { recursive: true });
  }
  return {
    dir,
    env: { PATH: process.env.PATH ?? '', ROUTEC_STATE_DIR: join(parent, 'state') },
    write(files) {
      for (const [name, text] of Object.entries(files)) {
        mkdirSync(dirname(join(dir, name)), { recursive: true });
        writeFileSync(join(dir, name), text);
      }
    },
  };
}

export interface Dev {
  page: URL;
  stdout: Output;
  stderr: Output;
  server(name: string): URL;
  /** Makes an edit, and waits for a line about it that matches. */
  after(edit: () => void, line: RegExp): Promise<unknown>;
  /** Interrupts it, and gives its exit code. */
  stop(signal?: NodeJS.Signals): Promise<number | null>;
}

export async function startDev({ dir, env }: Project, ...flags: string[]): Promise<Dev> {
  const child = spawn(routec, ['dev', dir, '--port', '0', ...flags], { env });
  process.once('exit', () => child.kill());
  const exited = once(child, 'close');
  const stdout = new Output(child.stdout);
  const stderr = new Output(child.stderr);
  const since = (start: number, line: RegExp) =>
    eventually(
      () => line.test(stdout.text.slice(start)),
      () => `${line} in:\n${stdout.text}${stderr.text}`,
    );
  await since(0, /^Buil[dt] /m);
  if (stdout.text.includes('Build failed')) {
    child.kill();
    throw new Error(stderr.text);
  }
  const printed = (label: string) => new URL(stdout.text.split(`${label}: `)[1]?.split('\n')[0] ?? '');
  return {
    page: printed('Workbench'),
    stdout,
    stderr,
    server: (name) => printed(`MCP ${name}`),
    after(edit, line) {
      const start = stdout.text.length;
      edit();
      return since(start, line);
    },
    async stop(signal = 'SIGINT') {
      child.kill(signal);
      return (await exited)[0];
    },
  };
}
