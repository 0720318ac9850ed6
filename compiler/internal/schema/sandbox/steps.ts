// Collects what a schema does beyond its JSON Schema. contract/checks.go compares these steps.

import type { IO } from '../../../../runtime/src/schema/library.ts';
import type { Identities } from './identity.ts';

/** A library's internals, which its types do not describe. */
// biome-ignore lint/suspicious/noExplicitAny: each adapter reads several releases of a library.
export type Internal = any;

/** Records one node of a library's schema, and visits its parts. */
export type Adapter = (node: Internal, place: Place) => void;

interface Step {
  at: string;
  text: string;
  /** For a node that is described elsewhere: that place. */
  sameAs?: string;
}

const deepest = 200;

/** Up to here a shared node is described at each of its places, and from here on at one. */
const mostRepeated = 20_000;

const plainKey = /^[A-Za-z_$][\w$-]*$/;

export class Steps {
  readonly list: Step[] = [];
  readonly #described = [new Map<unknown, string>(), new Map<unknown, string>()] as const;
  #visited = 0;
  #depth = 0;

  readonly adapter: Adapter;
  readonly io: IO;
  readonly identities: Identities;

  constructor(adapter: Adapter, io: IO, identities: Identities) {
    this.adapter = adapter;
    this.io = io;
    this.identities = identities;
  }

  visit(node: unknown, place: Place): void {
    const described = this.#described[place.hidden ? 1 : 0];
    const sameAs = described.get(node);
    if (sameAs !== undefined) {
      this.list.push({ at: place.at, text: `same as ${sameAs}`, sameAs });
      return;
    }
    if (++this.#depth > deepest) throw new RangeError('the schema nests too deeply');
    described.set(node, place.at);
    this.adapter(node, place);
    if (++this.#visited < mostRepeated) described.delete(node);
    this.#depth--;
  }

  /**
   * The steps by place. A step that refers to another place is kept only if there are other steps, and counts
   * as a check if all of those are checks.
   */
  byPlace(): Record<string, string[]> {
    const own = this.list.filter((step) => step.sameAs === undefined);
    const onlyChecks = own.every((step) => step.text.startsWith('check '));
    const places: Record<string, string[]> = {};
    for (const { at, text, sameAs } of own.length > 0 ? this.list : []) {
      places[at] ??= [];
      places[at].push(sameAs !== undefined && onlyChecks ? `check ${text}` : text);
    }
    return places;
  }
}

/** A place in the value that a schema checks. */
export class Place {
  readonly steps: Steps;
  readonly at: string;
  /** JSON Schema says nothing of this node, or nothing true, so all of it is recorded. */
  readonly hidden: boolean;
  /** Refusing more values here may make the whole schema accept more, as in `z.xor`. */
  readonly unordered: boolean;

  constructor(steps: Steps, at: string, hidden = false, unordered = false) {
    this.steps = steps;
    this.at = at;
    this.hidden = hidden;
    this.unordered = unordered;
  }

  /** A step that can only refuse a value. */
  check(text: string): void {
    this.step(this.unordered ? text : `check ${text}`);
  }

  /** Any change to this step, its removal too, may let something through. */
  step(text: string): void {
    this.steps.list.push({ at: this.at, text });
  }

  keepsUnknownKeys(): void {
    this.step('keeps unknown keys');
  }

  /** A value in a step: as it is if it is short data, and otherwise its digest. */
  show(value: unknown): string {
    if (value instanceof RegExp) return String(value);
    const isData = (one: unknown) => one === null || /^(string|number|boolean)$/.test(typeof one);
    const flat = isData(value) || (Array.isArray(value) && value.every(isData));
    const text = flat ? JSON.stringify(value) : undefined;
    return text !== undefined && text.length <= 72 ? text : this.steps.identities.of(value);
  }

  /** The members of an object that are set, but for some. */
  options(object: Internal, ignored: ReadonlySet<string>): string {
    const keys = Object.keys(object).filter((key) => !ignored.has(key) && (object[key] ?? false) !== false);
    return keys
      .map((key) => ` ${key}=${this.show(object[key])}`)
      .sort()
      .join('');
  }

  hide(hidden = true): Place {
    return hidden && !this.hidden ? new Place(this.steps, this.at, true, this.unordered) : this;
  }

  visit(node: unknown, suffix = ''): void {
    if (!node) return;
    this.steps.visit(
      node,
      suffix ? new Place(this.steps, this.at + suffix, this.hidden, this.unordered) : this,
    );
  }

  property(key: string, node: unknown): void {
    this.visit(node, plainKey.test(key) ? `.${key}` : `[${JSON.stringify(key)}]`);
  }

  properties(shape: Internal): void {
    for (const key of Object.keys(shape).sort()) this.property(key, shape[key]);
  }

  items(nodes: readonly unknown[] = []): void {
    for (const [i, node] of nodes.entries()) this.visit(node, `[${i}]`);
  }

  /** Runs a walk, and tells whether it found a step that may change the value. */
  rewrites(walk: () => void): boolean {
    const { list } = this.steps;
    const from = list.length;
    walk();
    return list.slice(from).some(({ text, sameAs }) => sameAs === undefined && !/^(check|keeps) /.test(text));
  }

  /**
   * The cases of a union, each at the place that its label names. Where two have one label, JSON Schema
   * cannot tell which has which steps, so one that has any is recorded whole.
   */
  cases(nodes: readonly Internal[], labelOf: (node: Internal) => string, exclusive = false): void {
    const labels = nodes.map(labelOf);
    const counts = new Map<string, number>();
    for (const label of labels) counts.set(label, (counts.get(label) ?? 0) + 1);
    const { list } = this.steps;
    for (const [i, label] of labels.entries()) {
      const shared = counts.get(label) !== 1;
      const place = new Place(
        this.steps,
        `${this.at}(${label}${shared ? ` ${i}` : ''})`,
        this.hidden,
        this.unordered || exclusive,
      );
      const from = list.length;
      place.visit(nodes[i]);
      if (shared && !place.hidden && list.slice(from).some((step) => step.sameAs === undefined)) {
        list.length = from;
        place.hide().visit(nodes[i]);
      }
    }
  }
}
