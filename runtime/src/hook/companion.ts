// Answers the second native events that start a hook. No route runs for them.
//
// A host may ignore `ask` in the route's own event, and enforce it in one that follows. The route still runs
// once, in its own event, which leaves its question in a file for the companion.

import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import type { JsonObject } from '../artifact/entry.ts';
import { addressOf, type Installed, isPrivate } from '../node/socket/address.ts';
import { canonicalJson } from '../schema/canonical.ts';
import { type Answer, fill, neutralAnswer, type Question } from './answer.ts';
import type { Companion, Hook } from './table.ts';

/**
 * How long a saved question is kept. One is left over when another hook denies the call, as no companion
 * follows.
 */
const questionLastsMs = 24 * 60 * 60 * 1000;

interface Left extends Question {
  session: unknown;
  turn: unknown;
  at: number;
}

export function answerCompanion(
  installed: Installed,
  hook: Hook,
  companion: Companion,
  native: JsonObject,
): Answer {
  const { watch, files = [] } = companion;
  if (watch) {
    return { output: fill([watch], { $paths: files.map((file) => resolve(String(native.cwd), file)) }) };
  }
  const output = takeQuestion(installed, hook, companion, native);
  return output ? { output } : neutralAnswer(hook);
}

/** Gives the answer to send. If its question cannot be left, that is a denial. */
export function leaveQuestion(installed: Installed, hook: Hook, native: JsonObject, answer: Answer): Answer {
  if (!answer.question) {
    return answer;
  }
  try {
    const { directory } = addressOf(installed);
    mkdirSync(questionsOf(installed), { recursive: true, mode: 0o700 });
    if (!isPrivate(directory)) {
      throw new Error(`${directory} is not private`);
    }
    // By the call's id, so that a call which is delivered twice leaves one question.
    const call = Buffer.from(String(sent(hook, native, 'toolUseId') ?? process.pid)).toString('base64url');
    const file = join(questionsOf(installed), call.slice(-200));
    const left: Left = { ...answer.question, ...turnOf(hook, native), at: Date.now() };
    writeFileSync(`${file}.${process.pid}`, JSON.stringify(left));
    renameSync(`${file}.${process.pid}`, `${file}.json`);
    return answer;
  } catch {
    return answer.question.otherwise;
  }
}

function takeQuestion(
  installed: Installed,
  hook: Hook,
  companion: Companion,
  native: JsonObject,
): JsonObject | undefined {
  const { session, turn } = turnOf(hook, native);
  const open = questionsIn(installed).filter(
    (left) => left.companion === companion.native && left.session === session,
  );
  const exact = open.find((left) => isAbout(left, companion, native));
  if (exact) {
    rmSync(exact.file, { force: true });
  }
  // The companion's payload may spell the call differently. With no exact match, use any question of this
  // turn: asking once too often is safer than letting the call run.
  return (exact ?? open.find((left) => left.turn === turn))?.output;
}

function isAbout({ tool, input }: Left, { inputKey = '', argument }: Companion, native: JsonObject): boolean {
  const repeated = native[inputKey];
  if (argument) {
    return Object(input)[argument] === repeated;
  }
  const parsed = typeof repeated === 'string' ? JSON.parse(repeated || '{}') : repeated;
  return tool.endsWith(String(native.tool_name)) && canonicalJson(parsed ?? {}) === canonicalJson(input);
}

function questionsIn(installed: Installed): (Left & { file: string })[] {
  const directory = questionsOf(installed);
  const isThere = existsSync(directory) && isPrivate(addressOf(installed).directory);
  const names = isThere ? readdirSync(directory).filter((name) => name.endsWith('.json')) : [];
  return names.flatMap((name) => {
    const file = join(directory, name);
    try {
      const left: Left = JSON.parse(readFileSync(file, 'utf8'));
      if (left.at > Date.now() - questionLastsMs) {
        return { ...left, file };
      }
      rmSync(file);
    } catch {
      // Another call's companion has just taken it.
    }
    return [];
  });
}

function questionsOf(installed: Installed): string {
  return addressOf(installed).socket.replace(/\.sock$/, '.questions');
}

function turnOf(hook: Hook, native: JsonObject): Pick<Left, 'session' | 'turn'> {
  return { session: sent(hook, native, 'sessionId'), turn: sent(hook, native, 'turnId') };
}

function sent({ fields }: Hook, native: JsonObject, field: string): unknown {
  return native[fields[field]?.[0]?.key ?? ''];
}
