// Follows a page of the manual as a reader would, in an empty folder outside the checkout.
// "Examples in the manual" in docs/development.md says what each kind of block does.

import assert from 'node:assert/strict';
import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { repository, scratch } from './build.ts';
import { eventually, Output } from './process.ts';

export interface Block {
  language: string;
  /** The word after the language, which a Markdown viewer does not show. */
  flag?: string;
  /** The path in the comment on its first line. */
  file?: string;
  text: string;
}

const fenced = /^```(\w*)(?: (\w+))?\n(?:(?:\/\/|#) (\S*[./]\S+)\n)?(.*?)^```$/gms;

export function blocksOf(page: string): Block[] {
  const markdown = readFileSync(join(repository, page), 'utf8');
  return [...markdown.matchAll(fenced)].map(([, language, flag, file, text]) => ({
    language,
    flag,
    file,
    text,
  }));
}

/** Matches output that has these words in this order, whatever the spaces. `…` stands for any text. */
function patternOf(shown: string): RegExp {
  const parts = shown.split('…').map((part) => part.trim().split(/\s+/).map(RegExp.escape).join('\\s+'));
  return new RegExp(parts.join('.*?'), 's');
}

export class Reader {
  /** The current directory of the reader's shell. */
  directory: string;
  readonly #env: NodeJS.ProcessEnv;
  /** Holds the shell's variables and directory from one block to the next. */
  readonly #state = scratch();
  readonly #running = new Set<ChildProcess>();

  constructor(env: NodeJS.ProcessEnv, directory = scratch()) {
    this.#env = env;
    this.directory = directory;
    writeFileSync(join(this.#state, 'variables'), '');
  }

  async follow(blocks: Block[]): Promise<void> {
    const rest = blocks.filter(({ flag }) => flag !== 'untested');
    for (let block = rest.shift(); block; block = rest.shift()) {
      const { language, flag, file, text } = block;
      if (file && flag === 'excerpt') {
        assert.match(readFileSync(join(this.directory, file), 'utf8'), patternOf(text));
      } else if (file && language === 'diff') {
        this.#edit(file, text);
      } else if (file) {
        this.write(file, text);
      } else {
        assert.equal(language, 'sh', `this block is no file, command or output:\n${text}`);
        const shown = rest[0]?.language === 'text' ? rest.shift().text : '';
        await (flag === 'serves' ? this.#serve(text, shown) : this.#run(text, shown, flag === 'fails'));
      }
    }
  }

  write(file: string, text: string): void {
    const path = join(this.directory, file);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, text);
  }

  /** Stops what the page left running. */
  async close(): Promise<void> {
    for (const shell of this.#running) {
      process.kill(-shell.pid, 'SIGTERM');
      await once(shell, 'close');
    }
  }

  #edit(file: string, diff: string): void {
    const without = (sign: RegExp) => diff.replace(sign, '').replace(/^[-+ ]/gm, '');
    const [before, after] = [without(/^\+.*\n/gm), without(/^-.*\n/gm)];
    const parts = readFileSync(join(this.directory, file), 'utf8').split(before);
    assert.equal(parts.length, 2, `${file} must have this once:\n${before}`);
    this.write(file, parts.join(after));
  }

  #start(commands: string) {
    const script = `exec 2>&1; . "$0/variables"\n${commands}\nexport -p > "$0/variables"; pwd > "$0/directory"`;
    const shell = spawn('bash', ['-euo', 'pipefail', '-c', script, this.#state], {
      cwd: this.directory,
      env: this.#env,
      stdio: ['ignore', 'pipe', 'ignore'],
      detached: true,
    });
    this.#running.add(shell);
    return shell.once('exit', () => this.#running.delete(shell));
  }

  async #run(commands: string, shown: string, fails: boolean): Promise<void> {
    const shell = this.#start(commands);
    const printed = new Output(shell.stdout);
    const [code] = await once(shell, 'close');
    const story = `${commands}\nexited with ${code}, and printed:\n${printed.text}`;
    assert.equal(code, fails ? 1 : 0, story);
    assert.ok(patternOf(shown).test(printed.text), `${story}\nThe page shows:\n${shown}`);
    if (!fails) {
      this.directory = readFileSync(join(this.#state, 'directory'), 'utf8').trimEnd();
    }
  }

  async #serve(commands: string, shown: string): Promise<void> {
    const shell = this.#start(commands);
    const printed = new Output(shell.stdout);
    await eventually(
      () => patternOf(shown).test(printed.text),
      () => `${commands} to print:\n${shown}\nIt printed:\n${printed.text}`,
    );
  }
}
