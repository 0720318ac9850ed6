// Turns a template into the automaton of the URIs that it expands to. Each function gives the state that reads
// one piece, and then goes on to `next`.
//
// A URI can often be read in several ways: under `{id}{.ext}`, `a.txt` could be an id with no extension. So
// the less likely readings have a cost, such as a variable that is left out or empty, and the cheapest wins.

import { characters, type Edge as EdgeOf, type State as StateOf } from './automaton.ts';
import type { Expression, Part, Variable } from './template.ts';

/** A variable at one place in a template. */
export interface Slot extends Variable {
  readonly expression: Expression;
}

export type State = StateOf<Slot>;
type Edge = EdgeOf<Slot>;

/** The cost of each character that is unlikely to be part of a value. */
type Costs = Record<string, number>;

interface Context {
  /** The variables whose schema wants a list. */
  readonly lists: ReadonlySet<string>;
  /** The characters that start the expressions further on. */
  readonly stops: Costs;
}

const unlikely = 1;
const omitted = 3;
const lastResort = 1000;
const never = Infinity;
const stopCosts: Costs = { '?': never, '#': never, ';': lastResort, '&': lastResort };

/** RFC 6570 allows no longer prefix. */
const longestPrefix = 9999;

export function automatonOf(parts: readonly Part[], lists: ReadonlySet<string>, end: State): State {
  const stops: Costs = {};
  return joinQueries(parts).reduceRight((next: State, part, index) => {
    if (typeof part === 'string') {
      return literal(part, next, index > 0 && next !== end && !part.includes('/'));
    }
    const context = { lists, stops: { ...stops } };
    for (const { first } of part.filter(({ first }) => first in stopCosts)) {
      stops[first] = stopCosts[first] as number;
    }
    return part[0].named ? pairs(part, context, next) : values(part[0], context, next);
  }, end);
}

type Group = [Expression, ...Expression[]];

/** `{?a}{&b}` is one query, whose variables may come in any order. */
function joinQueries(parts: readonly Part[]): (string | Group)[] {
  const joined: (string | Group)[] = [];
  for (const part of parts) {
    const last = joined.at(-1);
    if (typeof part === 'string') {
      joined.push(part);
    } else if (part.first === '&' && Array.isArray(last) && last[0].separator === '&') {
      last.push(part);
    } else {
      joined.push([part]);
    }
  }
  return joined;
}

function reading(expected: string, to: State, cost = 0): Edge {
  return { read: (character) => (character === expected ? cost : never), to };
}

/** Text beyond ASCII may come percent-encoded. Between two variables, that is more likely part of a value. */
function literal(text: string, next: State, separates = false): State {
  return (text.match(characters) ?? []).reduceRight((to: State, character) => {
    const encoded = /[^!-~\p{Surrogate}]/u.test(character) && encodeURIComponent(character);
    return [reading(character, to), ...(encoded ? [reading(encoded, to, separates ? unlikely : 0)] : [])];
  }, next);
}

/** `{x,y}`, `{/x,y}` and their kin: values in order, of which the last ones may be left out. */
function values(expression: Expression, { lists, stops }: Context, next: State): State {
  const { first, separator, reserved, variables } = expression;
  return variables.reduceRight((rest: State, variable, index) => {
    const costs: Costs = { ...stops, ...(reserved ? {} : { '/': never, ',': never }) };
    if (index < variables.length - 1) {
      costs[separator] = never;
    }
    const between: Costs = variable.exploded || lists.has(variable.name) ? { ',': unlikely } : {};
    if (variable.exploded) {
      // The SDK's matcher takes a list only at its commas, so those are the likely reading.
      Object.assign(between, { [separator]: unlikely, ',': separator === '.' ? unlikely : 0 });
    }
    const lead = index === 0 ? first : separator;
    // With no prefix such as `/` before it, a value cannot be empty. Otherwise `books://{id}` would fit
    // `books://`.
    const shape = { costs, between, emptyCost: lead ? unlikely : never };
    const value = capture({ ...variable, expression }, shape, rest);
    const leftOut = { to: next, cost: omitted * (variables.length - index) };
    return lead ? [reading(lead, value), leftOut] : value;
  }, next);
}

/** `{?x,y}`, `{&x,y}` and `{;x,y}`: named values, in any order, each of which may be left out. */
function pairs(group: Group, { stops }: Context, next: State): State {
  const [{ first, separator }] = group;
  const costs: Costs = { ...stops, [separator]: never, ...(first === ';' ? { '/': never } : {}) };
  const pair: State = [];
  const after: State = [reading(separator, pair), { to: next }];
  // `{?a}{&b}` expands to `&b=1` when `a` has no value.
  const latePair: State = [];
  for (const expression of group) {
    for (const variable of expression.variables) {
      const slot = { ...variable, longest: undefined, expression: group[0] };
      const value = reading('=', capture(slot, { costs, between: {}, emptyCost: 0 }, after));
      const none = { opens: true, to: [{ closes: slot, to: after }] };
      pair.push({ to: literal(variable.name, [value, none]) });
      if (expression.first !== first) {
        latePair.push({ to: literal(variable.name, [value]) });
      }
    }
  }
  if (first === '?') {
    // A query may have empty pairs, as in `?` and `?a=1&`.
    pair.push({ to: after });
  }
  return [reading(first, pair), reading('&', latePair), { to: next, cost: first === '?' ? 0 : omitted }];
}

interface Shape {
  readonly costs: Costs;
  /** What may stand between the items of a list. */
  readonly between: Costs;
  readonly emptyCost: number;
}

/** One variable's text. It takes as much as it can. */
function capture(slot: Slot, { costs, between, emptyCost }: Shape, next: State): State {
  const read = (character: string) => costs[character] ?? 0;
  const ended: State = [{ closes: slot, to: next }];
  let started: State = [{ to: ended }];
  if (slot.longest && slot.longest <= longestPrefix) {
    for (let count = 1; count < slot.longest; count++) {
      started = [{ read, to: started }, { to: ended }];
    }
  } else {
    started.push({ read, to: started });
  }
  const nextItem: State = [
    { read, to: started },
    { to: ended, cost: unlikely },
  ];
  ended.push(...Object.entries(between).map(([character, cost]) => reading(character, nextItem, cost)));
  return [
    {
      opens: true,
      to: [
        { read, to: started },
        { to: ended, cost: emptyCost },
      ],
    },
  ];
}
