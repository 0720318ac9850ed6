// The agents that hooks have told of. They are held in memory and mirrored in one small file each, so that a
// runtime that restarts or takes over knows them, and a hook that finds no runtime can still report.

import { mkdirSync, readdirSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { messageOf } from '../../error/error.ts';
import { digestOfText } from '../digest.ts';

/** A tool call that has had its `tool/before` and not yet its `tool/after`. */
export interface OpenCall {
  readonly id: string;
  readonly at: number;
  /** An MCP tool's name, or the type of subagent that a spawn asks for. */
  readonly name?: string;
  /** Of an MCP tool's arguments. The arguments themselves are never kept. */
  readonly digest?: string;
}

export interface Agent {
  readonly conversation: string;
  readonly root: string;
  readonly host: string;
  /** The session id that its own events carry. A Cursor subagent has none until it is first heard from. */
  session?: string;
  /** Absent on a root, and on a subagent whose parent is in doubt. */
  parent?: string;
  type?: string;
  spawnCall?: string;
  workspace?: string;
  repository?: string;
  isLive: boolean;
  readonly startedAt: number;
  seenAt: number;
  spawns: OpenCall[];
  calls: OpenCall[];
}

/** A host that crashes sends no `session/end`. */
const forgetAfterMs = 24 * 60 * 60 * 1000;
const mostAgents = 1000;

export class Roster {
  readonly #directory?: string;
  readonly #agents = new Map<string, Agent>();
  /** What each file holds. */
  readonly #saved = new Map<string, string>();
  #stamp?: bigint;
  /** A write to the files has failed, so they are out of date and must not be read back. */
  #isBehind = false;

  constructor(directory: string | undefined) {
    this.#directory = directory;
  }

  get(conversation: string | undefined): Agent | undefined {
    return conversation === undefined ? undefined : this.#agents.get(conversation);
  }

  all(): Agent[] {
    return [...this.#agents.values()];
  }

  /** Takes in what other processes wrote. While there is none of that, it costs one `stat`. */
  refresh(): void {
    this.#onDisk((directory) => {
      const stamp = stampOf(directory);
      if (stamp !== undefined && stamp !== this.#stamp && !this.#isBehind) {
        this.#stamp = stamp;
        for (const name of readdirSync(directory).filter((file) => file.endsWith('.json'))) {
          this.#load(join(directory, name));
        }
      }
    });
    const newestFirst = this.all().sort((a, b) => b.seenAt - a.seenAt);
    for (const [index, { conversation, seenAt }] of newestFirst.entries()) {
      if (index >= mostAgents || seenAt < Date.now() - forgetAfterMs) {
        this.#agents.delete(conversation);
        this.#saved.delete(conversation);
        this.#onDisk((directory) => rmSync(fileOf(directory, conversation), { force: true }));
      }
    }
  }

  save(agent: Agent): void {
    const text = JSON.stringify(agent);
    this.#agents.set(agent.conversation, agent);
    if (this.#saved.get(agent.conversation) === text) {
      return;
    }
    this.#saved.set(agent.conversation, text);
    this.#onDisk((directory) => {
      const file = fileOf(directory, agent.conversation);
      mkdirSync(directory, { recursive: true, mode: 0o700 });
      writeFileSync(`${file}.${process.pid}`, text, { mode: 0o600 });
      renameSync(`${file}.${process.pid}`, file);
      this.#stamp = stampOf(directory);
    });
  }

  #load(file: string): void {
    try {
      const text = readFileSync(file, 'utf8');
      const agent: Agent = JSON.parse(text);
      if (Array.isArray(agent.calls)) {
        this.#agents.set(agent.conversation, agent);
        this.#saved.set(agent.conversation, text);
      }
    } catch {
      // Just removed, or cut short by a power failure. The agent's next event writes it again.
    }
  }

  /** The tree works without its mirror, so a disk that fails is no reason to fail a hook. */
  #onDisk(work: (directory: string) => void): void {
    try {
      if (this.#directory) {
        work(this.#directory);
      }
    } catch (error) {
      if (!this.#isBehind) {
        console.error(`The agent tree will not survive a restart: ${messageOf(error)}`);
      }
      this.#isBehind = true;
    }
  }
}

function fileOf(directory: string, conversation: string): string {
  return join(directory, `${digestOfText(conversation)}.json`);
}

function stampOf(directory: string): bigint | undefined {
  return statSync(directory, { bigint: true, throwIfNoEntry: false })?.mtimeNs;
}
