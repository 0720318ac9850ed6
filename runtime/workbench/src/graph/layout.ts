// Lays a part of the build out in three columns: sources, routes and entries.

import type { Kind } from '../kinds.gen.ts';
import { type Box, fold } from './fold.ts';
import { type Column, type Part, strandsOf } from './part.ts';

export interface GraphNode extends Box {
  column: Column;
  /** Set for routes that are all of one kind. */
  kind?: Kind;
  row: number;
  inputs: Set<GraphNode>;
  outputs: Set<GraphNode>;
}

export function layOut(part: Part): Record<Column, GraphNode[]> {
  const sources = nodesOf(part, 'sources');
  const routes = nodesOf(part, 'routes');
  const entries = nodesOf(part, 'entries');
  const listed = new Set<GraphNode>();
  for (const strand of strandsOf(part)) {
    const node = routes.get(strand.id) as GraphNode;
    node.kind = listed.has(node) && node.kind !== strand.kind ? undefined : strand.kind;
    listed.add(node);
    for (const source of strand.sources.flatMap((path) => sources.get(path) ?? [])) {
      link(source, node);
    }
    for (const entry of strand.entries.flatMap((name) => entries.get(name) ?? [])) {
      link(node, entry);
    }
  }

  const boxed = [...new Set(routes.values())];
  // The list has a server's routes together, but puts `t10` before `t2`.
  const middle = boxed.every(({ kind }) => kind === boxed[0]?.kind) ? boxed : [...listed];
  const [left, right] = [[...new Set(sources.values())], [...new Set(entries.values())]];
  const rows = Math.max(left.length, middle.length, right.length);
  for (const [index, node] of middle.entries()) {
    node.row = ((index + 0.5) * rows) / middle.length - 0.5;
  }
  return { sources: besideNeighbours(left, rows), routes: middle, entries: besideNeighbours(right, rows) };
}

/** The node of each name in a column. */
function nodesOf(part: Part, column: Column): Map<string, GraphNode> {
  const nodes = fold(part[column]).map(
    (box): GraphNode => ({ ...box, column, row: 0, inputs: new Set(), outputs: new Set() }),
  );
  return new Map(nodes.flatMap((node) => node.members.map((name) => [name, node] as const)));
}

function link(from: GraphNode, to: GraphNode): void {
  from.outputs.add(to);
  to.inputs.add(from);
}

/** Puts each node as near to the middle of its routes as the others allow, which keeps crossings few. */
function besideNeighbours(column: GraphNode[], rows: number): GraphNode[] {
  for (const node of column) {
    const neighbours = [...node.inputs, ...node.outputs];
    // A hook that only keeps the lineage has no route, and goes last.
    node.row =
      neighbours.length === 0 ? rows : neighbours.reduce((sum, { row }) => sum + row, 0) / neighbours.length;
  }
  let next = 0;
  for (const [index, node] of column.sort((a, b) => a.row - b.row).entries()) {
    node.row = Math.min(Math.max(node.row, next), rows - (column.length - index));
    next = node.row + 1;
  }
  return column;
}
