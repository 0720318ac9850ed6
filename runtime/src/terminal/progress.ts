// One line of a terminal that shows the latest progress. Elsewhere, progress prints nothing.

import type { AgentProgress } from '@agent-bundle/runtime';
import { isTerminal, type Output } from './streams.ts';
import { printable } from './text.ts';

const eraseLine = '\r\x1b[K';
const barWidth = 20;

export function progressLine(output: Output): { show(progress: AgentProgress): void; clear(): void } {
  let shown = '';
  const draw = (text: string) => {
    if (text !== shown && isTerminal(output)) {
      shown = text;
      // The cursor goes back to the start, so that a line which the route prints covers this one.
      output.write(`${eraseLine}${text.slice(0, (output.columns || 80) - 1)}\r`);
    }
  };
  return { show: (progress) => draw(describe(progress)), clear: () => draw('') };
}

function describe({ completed, total, message = '' }: AgentProgress): string {
  const words = printable(message).replace(/\s+/g, ' ');
  if (!total) {
    return `[${completed}] ${words}`;
  }
  const share = Math.min(Math.max(completed / total, 0), 1);
  const bar = '#'.repeat(Math.round(share * barWidth)).padEnd(barWidth, '.');
  return `[${bar}] ${Math.round(share * 100)}% ${words}`;
}
