// The simulated machine of one harness: its processes, its state directory and its state. Each artifact
// stands for one process. So a server's artifact is kept, and each command, script or hook gets a new one.

import { AsyncLocalStorage } from 'node:async_hooks';
import { randomUUID } from 'node:crypto';
import { rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { HarnessOptions, TestContext } from 'agent-bundle/test';
import type { Artifact } from '../artifact/artifact.ts';
import { hosts } from '../hosts.gen.ts';
import { available, unavailable } from '../identity/observed.ts';
import { environmentOf } from '../node/environment.ts';
import { answerQuestion } from '../node/lineage/live.ts';
import { equip, openArtifact } from '../node/open.ts';
import { hosted } from '../node/socket/ask.ts';
import { keepLocal } from '../state/cluster.ts';
import { memoryStore } from '../state/memory.ts';
import type { Store } from '../state/store.ts';
import type { Placed } from './project.ts';

/** Requests to one server may overlap, each with a context of its own. */
const contexts = new AsyncLocalStorage<TestContext>();

export function withContext<T>(context: TestContext, work: () => T): T {
  return contexts.run(context, work);
}

/** The state directories of the harnesses that are still open. */
const directories = new Set<string>();

function removeDirectory(directory: string): void {
  rmSync(directory, { recursive: true, force: true });
  directories.delete(directory);
}

process.on('exit', () => directories.forEach(removeDirectory));

export class World {
  readonly #options: HarnessOptions;
  readonly #directory = join(tmpdir(), `routec-state-${randomUUID()}`);
  readonly #databases = new Map<string, Store>();
  readonly #servers = new Map<string, Artifact>();
  readonly #clients: { close(): Promise<void> }[] = [];

  constructor(options: HarnessOptions) {
    this.#options = options;
    directories.add(this.#directory);
  }

  /** A request's own options over the harness's. */
  contextOf(own: TestContext = {}): TestContext {
    if (!directories.has(this.#directory)) {
      throw new Error('This harness is closed.');
    }
    const shared = this.#options;
    return {
      target: own.target ?? shared.target,
      actor: own.actor ?? shared.actor,
      signal: own.signal ?? shared.signal,
      identity: { ...shared.identity, ...own.identity },
      providers: { ...shared.providers, ...own.providers },
    };
  }

  server(placed: Placed): Artifact {
    const key = `${placed.table.host}/${placed.entry.name}`;
    const artifact = this.#servers.get(key) ?? this.#open(placed);
    this.#servers.set(key, artifact);
    return artifact;
  }

  /** Runs work in a process that ends with it. */
  once<T>(placed: Placed, work: (artifact: Artifact) => Promise<T>): Promise<T> {
    const artifact = this.#open(placed);
    return work(artifact).finally(artifact.close);
  }

  adopt(client: { close(): Promise<void> }): void {
    this.#clients.push(client);
  }

  async close(): Promise<void> {
    for (const client of this.#clients.splice(0)) {
      await client.close();
    }
    for (const artifact of this.#servers.values()) {
      await artifact.close();
    }
    removeDirectory(this.#directory);
  }

  #database(file: string): Store {
    const store = this.#databases.get(file) ?? memoryStore();
    this.#databases.set(file, store);
    return store;
  }

  #open({ entry, table }: Placed): Artifact {
    const artifact = openArtifact(entry, table);
    keepLocal(artifact);
    // Nothing of the developer's own session reaches a test. Like a host, the harness names the workspace.
    const told = Object.values(hosts).flatMap(({ workspaceVariable: name }) =>
      name ? [[name, process.cwd()]] : [],
    );
    environmentOf(artifact, { ROUTEC_STATE_DIR: this.#directory, ...Object.fromEntries(told) });
    hosted.set(artifact, async (question) => answerQuestion(artifact, question));
    equip(artifact, {
      get identity() {
        return observed(contexts.getStore()?.identity ?? {});
      },
      get providers() {
        return contexts.getStore()?.providers;
      },
      state: { initial: this.#options.state, durable: (file) => this.#database(file) },
    });
    return artifact;
  }
}

function observed(identity: Required<TestContext>['identity']): object {
  const axes = Object.entries(identity).filter(([, value]) => value !== undefined);
  return Object.fromEntries(
    axes.map(([axis, value]) => [
      axis,
      value === null ? unavailable('the test left it out') : available({ ...value }, 'test'),
    ]),
  );
}
