// Walks the tree that the Flight client rebuilds and gives its document. The walk is synchronous until it
// meets a part that has not arrived, and siblings wait side by side, so fallbacks are reported as they stream.

import type { AgentDocument, AgentNode, AgentProgress } from '@agent-bundle/runtime';
import { RequestError } from '../error/error.ts';
import { documentOf, withLeftOut } from './document.ts';
import { type Element, isElement } from './element.ts';
import { documentLimits, tooLarge } from './limits.ts';

const lazyTag = Symbol.for('react.lazy');
const suspenseTag = Symbol.for('react.suspense');

interface Lazy {
  $$typeof: symbol;
  _payload: unknown;
  _init(payload: unknown): unknown;
}

/** The props of an `Agent.Result`. */
interface Head {
  kind: 'head';
  value?: unknown;
  metadata?: Record<string, unknown>;
  /**
   * `Agent.Result` has no such prop. It is read so that a decision which was put here by mistake is noticed.
   */
  outcome?: unknown;
}

/** Loose text stays a string until it is known what encloses it. */
type Piece = AgentNode | Head | string;
type Pieces = Piece[] | Promise<Piece[]>;

interface Walk {
  elements: number;
  progress(progress: AgentProgress): void;
}

export async function decode(tree: unknown, progress: Walk['progress']): Promise<AgentDocument> {
  const children: AgentNode[] = [];
  const leftOut: unknown[] = [];
  let value: unknown;
  let metadata: Head['metadata'];
  for (const piece of joinLooseText(await walkNode(tree, 0, { elements: 0, progress }))) {
    if (typeof piece === 'string') {
      if (piece.trim() !== '') {
        children.push({ kind: 'text', text: piece });
      }
    } else if (piece.kind === 'head') {
      if (value !== undefined && piece.value !== undefined) {
        leftOut.push(piece.value);
      }
      if (piece.outcome !== undefined) {
        leftOut.push({ outcome: piece.outcome });
      }
      // The outermost Result comes first, and wins.
      value = value === undefined ? piece.value : value;
      metadata = piece.metadata ? { ...piece.metadata, ...metadata } : metadata;
    } else {
      children.push(piece);
    }
  }
  return withLeftOut(documentOf(children, value, metadata), leftOut);
}

function walkNode(node: unknown, depth: number, walk: Walk): Pieces {
  if (node === null || node === undefined || typeof node === 'boolean') {
    return [];
  }
  if (typeof node !== 'object') {
    return [String(node)];
  }
  if (depth > documentLimits.depth) {
    throw tooLarge('depth');
  }
  if (isElement(node)) {
    return walkElement(node, depth + 1, walk);
  }
  if ((node as Lazy).$$typeof === lazyTag) {
    return walkLazy(node as Lazy, depth, walk);
  }
  if (isThenable(node)) {
    return Promise.resolve(node).then((arrived) => walkNode(arrived, depth, walk));
  }
  if (Symbol.iterator in node) {
    return walkList(node as Iterable<unknown>, depth + 1, walk);
  }
  throw new RequestError('invalid-result', 'An object cannot be a child. Use <Agent.Json value={…} />.');
}

function walkList(nodes: Iterable<unknown>, depth: number, walk: Walk): Pieces {
  const parts: Pieces[] = [];
  let waiting = false;
  for (const node of nodes) {
    const part = walkNode(node, depth, walk);
    if (part instanceof Promise) {
      waiting = true;
      // A later sibling may throw before anything awaits this one.
      part.catch(() => {});
    }
    parts.push(part);
  }
  return waiting ? Promise.all(parts).then((arrived) => arrived.flat()) : (parts as Piece[][]).flat();
}

function walkLazy(lazy: Lazy, depth: number, walk: Walk): Pieces {
  let node: unknown;
  try {
    node = lazy._init(lazy._payload);
  } catch (thrown) {
    if (!isThenable(thrown)) {
      throw thrown;
    }
    node = thrown;
  }
  return walkNode(node, depth, walk);
}

function walkElement({ type, props }: Element, depth: number, walk: Walk): Pieces {
  if (++walk.elements > documentLimits.elements) {
    throw tooLarge('elements');
  }
  const children = walkNode(props.children, depth, walk);
  switch (type) {
    case 'agent-node':
      return [JSON.parse(props.json as string)];
    case 'agent-result':
      return after(children, (pieces) => [{ kind: 'head', ...JSON.parse(props.json as string) }, ...pieces]);
    case 'agent-text':
      return after(children, (pieces) => [{ kind: props.kind as 'text', text: textOf(pieces) }]);
    case 'agent-error':
      return after(children, (pieces) => [
        { kind: 'error', code: String(props.code), message: textOf(pieces) },
      ]);
    case suspenseTag:
      return children instanceof Promise ? suspend(children, props.fallback, depth, walk) : children;
  }
  if (typeof type === 'symbol') {
    return children;
  }
  Promise.resolve(children).catch(() => {});
  if (typeof type !== 'string') {
    throw new RequestError('invalid-result', 'The result is JSX, but the compiler saw none in its source.');
  }
  throw new RequestError('invalid-result', `<${type}> cannot be part of a result. Use the Agent components.`);
}

/** Reports the fallback's progress, unless the children arrive before the fallback does. */
function suspend(children: Promise<Piece[]>, fallback: unknown, depth: number, walk: Walk): Pieces {
  let pending = true;
  const arrived = children.finally(() => {
    pending = false;
  });
  const shown = (async () => {
    const pieces = await walkNode(fallback, depth, walk);
    for (const piece of pending ? pieces : []) {
      if (typeof piece !== 'string' && piece.kind === 'progress') {
        const { kind: _, ...progress } = piece;
        walk.progress(progress);
      }
    }
    return arrived;
  })();
  return Promise.race([arrived, shown]);
}

function after(pieces: Pieces, next: (pieces: Piece[]) => Piece[]): Pieces {
  return pieces instanceof Promise ? pieces.then(next) : next(pieces);
}

function isThenable(value: unknown): value is PromiseLike<unknown> {
  return typeof (value as PromiseLike<unknown> | null)?.then === 'function';
}

function textOf(pieces: Piece[]): string {
  return pieces.map(inlineText).join('');
}

function inlineText(piece: Piece): string {
  if (typeof piece === 'string') {
    return piece;
  }
  if (piece.kind === 'text' || piece.kind === 'markdown' || piece.kind === 'context') {
    return piece.text;
  }
  if (piece.kind === 'json') {
    return JSON.stringify(piece.value);
  }
  const name = piece.kind === 'head' ? 'result' : piece.kind;
  throw new RequestError(
    'invalid-result',
    `Text cannot hold a node of kind "${name}". Put it beside the text.`,
  );
}

function joinLooseText(pieces: Piece[]): Piece[] {
  const joined: Piece[] = [];
  for (const piece of pieces) {
    const last = joined.at(-1);
    if (typeof piece === 'string' && typeof last === 'string') {
      joined[joined.length - 1] = last + piece;
    } else {
      joined.push(piece);
    }
  }
  return joined;
}
