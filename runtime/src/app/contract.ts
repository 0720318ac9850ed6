// Compares the contract that a component mounts with the copy that the build put in the page. Only that copy
// decides what the page offers. A "view" is one in-page capability.

import type { AgentComponentContract, Effect } from 'agent-bundle/app';
import { canonicalJson } from '../schema/canonical.ts';

type Schema = Readonly<Record<string, unknown>>;

/** A view as the compiler writes it. Its schema is JSON text. */
export interface PlannedView {
  readonly id: string;
  readonly hash: string;
  readonly config: { component: string; description: string; effect: Effect; confirmation: string };
  readonly inputSchema?: string;
  readonly outputSchema?: string;
}

/** An action, which has an input schema, or an observation, which has an output schema. */
export interface View extends Pick<PlannedView, 'id' | 'hash' | 'config'> {
  /** `<type>.<name>`, which is what the host calls it. */
  readonly tool: string;
  readonly type: string;
  readonly name: string;
  readonly group: Group;
  readonly schema: Schema;
}

export const groups = ['observations', 'actions'] as const;
export type Group = (typeof groups)[number];

export function readContract(planned: readonly PlannedView[]): View[] {
  return planned.map(({ id, hash, config, inputSchema, outputSchema }) => {
    const tool = id.slice('view:'.length);
    const dot = tool.lastIndexOf('.');
    const group = inputSchema ? 'actions' : 'observations';
    const schema = JSON.parse((inputSchema ?? outputSchema) as string);
    return { id, hash, config, tool, type: tool.slice(0, dot), name: tool.slice(dot + 1), group, schema };
  });
}

/** Gives the compiled views of a contract. It throws unless the contract declares exactly those. */
export function prove(compiled: readonly View[], contract: AgentComponentContract): View[] {
  const views = compiled.filter(({ type }) => type === contract.type);
  const declared = declarations(contract);
  const recorded = new Map(
    views.map(({ name, config, group, schema }) => [name, { ...config, group, schema }]),
  );
  for (const name of new Set([...declared.keys(), ...recorded.keys()])) {
    if (canonicalJson(declared.get(name)) !== canonicalJson(recorded.get(name))) {
      const problem = recorded.has(name)
        ? 'is not what the compiler read'
        : 'is not in the compiled contract';
      throw new Error(
        `view:${contract.type}.${name} ${problem}. Pass a static, top-level export of defineAgentComponentContract, unchanged.`,
      );
    }
  }
  return views;
}

function declarations({ description: component, observations, actions }: AgentComponentContract) {
  const declared = new Map<string, object>();
  for (const [name, { output, ...rest }] of Object.entries(observations ?? {})) {
    const implied = { effect: 'read', confirmation: 'never' };
    declared.set(name, { ...implied, ...rest, component, group: 'observations', schema: output?.schema });
  }
  for (const [name, { input, confirmation = 'never', ...rest }] of Object.entries(actions ?? {})) {
    declared.set(name, { ...rest, confirmation, component, group: 'actions', schema: input?.schema });
  }
  return declared;
}
