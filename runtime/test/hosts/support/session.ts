// Runs a host's own program with a built plugin, against a scripted model. Each session has a network
// namespace of its own and an empty home, so it can reach no account and no service.

import { execFile, spawnSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe } from 'node:test';
import { promisify } from 'node:util';
import { scratch } from '../../support/build.ts';
import { programOf } from './host.ts';
import { type HostName, hosts } from './hosts.ts';
import type { Script, Session } from './script.ts';

const asUser = process.getuid?.() === 0 ? [] : ['--map-current-user', '--keep-caps'];
/** The arguments of `unshare` that give the command after them a network with only loopback. */
export const isolated = ['--net', ...asUser, 'sh', '-c', 'ip link set lo up && exec "$@"', 'sh'];

export function whyNotIsolated(): string | false {
  const { status, stderr, error } = spawnSync('unshare', [...isolated, 'true'], { encoding: 'utf8' });
  return status !== 0 && `no network namespace can be made here: ${error?.message ?? stderr.trim()}`;
}

/** Declares tests for each host. Where hosts cannot be isolated, they are skipped with the reason. */
export function onEachHost(subject: string, declare: (host: HostName) => void): void {
  const skip = whyNotIsolated();
  for (const host of Object.keys(hosts) as HostName[]) {
    describe(`${subject}, on ${host}`, { skip }, () => declare(host));
  }
}

export async function play(host: HostName, script: Script): Promise<Session> {
  if (!programOf(hosts[host])) {
    throw new Error(`${host} is not installed: run \`make test-hosts\``);
  }
  const directory = scratch();
  writeFileSync(join(directory, 'script.json'), JSON.stringify(script));
  const inside = [process.execPath, join(import.meta.dirname, 'inside.ts'), host, directory];
  await promisify(execFile)('unshare', [...isolated, ...inside]);
  return JSON.parse(readFileSync(join(directory, 'session.json'), 'utf8'));
}

/** Whether any request to the model holds the text. */
export function wasSent({ requests }: Session, text: string): boolean {
  return JSON.stringify(requests).includes(JSON.stringify(text).slice(1, -1));
}
