// Delivers an event as a host would, and reads the answer as that host would.

import { randomUUID } from 'node:crypto';
import type { EventName } from 'agent-bundle';
import type { EventAnswer, EventOptions, TestContext } from 'agent-bundle/test';
import type { Artifact } from '../artifact/artifact.ts';
import type { JsonObject, Table } from '../artifact/entry.ts';
import type { Runtime } from '../hook/canonical.ts';
import { observe } from '../hook/observe.ts';
import { outcomeOf } from '../hook/outcome.ts';
import { runEvent } from '../hook/run.ts';
import { samplePayload } from '../hook/sample.ts';
import { type FieldPlace, hookOf } from '../hook/table.ts';
import { asSent } from './client.ts';
import { entriesUnder, place, placeServer } from './project.ts';
import type { World } from './world.ts';

export async function simulate(
  world: World,
  context: TestContext,
  id: string,
  options: EventOptions,
): Promise<EventAnswer> {
  const event = id.replace('event:', '') as EventName;
  const known = () => entriesUnder('hooks/').map((name) => `event:${name.replace('-', '/')}`);
  const placed = place(
    { entry: `hooks/${event.replace('/', '-')}`, what: `hook ${id}`, known },
    context.target,
  );
  const { table } = placed;
  const hook = hookOf(table, event);
  const delivery = { event, native: nativeOf(table, event, context, options) };
  const run = (artifact: Artifact, runtime: Runtime) => {
    if (table.lineage) {
      observe(artifact, delivery, runtime);
    }
    return runEvent(artifact, delivery, { runtime, signal: context.signal });
  };
  // As in a host's session, the server of the shared runtime is live.
  const server = hook.route && hook.route.runtime !== 'standalone' && table.sharedServer;
  const { output, problem, document } = server
    ? await run(world.server(placeServer(server, table.host)), 'shared')
    : await world.once(placed, (artifact) => run(artifact, 'standalone'));
  return { outcome: outcomeOf(hook.answers, output), output, problem, document };
}

function nativeOf(table: Table, event: EventName, context: TestContext, options: EventOptions): JsonObject {
  const { fields } = hookOf(table, event);
  const { payload = {} } = options;
  const workspace = payload.cwd ?? context.identity?.workspace?.root ?? process.cwd();
  const native = samplePayload(table, event, workspace);
  // A host gives each call a new id. With the sample's, two calls would be one that was delivered twice.
  const [callId] = fields.toolUseId ?? [];
  if (callId && callId.key in native) {
    native[callId.key] = randomUUID();
  }
  for (const [name, value] of Object.entries(payload)) {
    const [field] = fields[name] ?? [];
    if (!field) {
      throw new Error(
        `${table.host} sends no ${name} with ${event}. It sends: ${Object.keys(fields).join(', ')}.`,
      );
    }
    setField(native, field, value);
  }
  return asSent({ ...native, ...options.native });
}

function setField(native: JsonObject, { key, decode }: FieldPlace, value: unknown): void {
  const names = key.split('.');
  const last = names.pop() as string;
  let parent = native;
  for (const name of names) {
    parent[name] = { ...(parent[name] as JsonObject) };
    parent = parent[name] as JsonObject;
  }
  parent[last] = decode && value !== undefined ? encoders[decode](value) : value;
}

/** For each decoder of a payload's field, the function that does the reverse. */
const encoders: Record<Required<FieldPlace>['decode'], (value: unknown) => unknown> = {
  json: (value) => JSON.stringify(value),
  input: (value) => value,
  list: (value) => (value as unknown[])[0],
  positive: Number,
  patched: (files) => patchOf(files as string[]),
  firstPatched: (file) => patchOf([file as string]),
};

function patchOf(files: readonly string[]): string {
  return `*** Begin Patch\n${files.map((file) => `*** Add File: ${file}\n+\n`).join('')}*** End Patch\n`;
}
