// The chart of docs/performance.md: build and start time against the number of tools.

import assert from 'node:assert/strict';
import { count, type Row } from './table.ts';

/** Milliseconds by the number of tools, for each contender. */
type Lines = Map<string, Map<number, number>>;

const panels = [
  { title: 'Cold build', measure: /^Build, ([\d,]+) tools$/ },
  { title: 'Spawn to tools/list', measure: /^Spawn to `tools\/list`, ([\d,]+) tools$/ },
];
const panelWidth = 440;
const height = 330;
const plot = { left: 66, right: 270, top: 48, bottom: 276 };
const lineHeight = 17;

// A page's theme does not reach an image, so every colour is a mid-tone that reads on white and on black.
const ink = '#787f88';
const colours: Record<string, string> = { routec: '#2f81f7', xmcp: '#cf6210', SDK: '#1f9365' };

export function chart(rows: readonly Row[]): string {
  const width = panels.length * panelWidth;
  const drawn = panels.map(({ title, measure }, index) => {
    const lines = linesOf(rows, measure);
    assert.ok(lines.size > 0, `No figures for "${title}". To take them: make bench ARGS='build start'`);
    return `<g transform="translate(${index * panelWidth})">\n${panel(title, lines).join('\n')}\n</g>`;
  });
  return `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" viewBox="0 0 ${width} ${height}" font-family="sans-serif" font-size="13" fill="${ink}">
<title>Build and start time against the number of tools</title>
${drawn.join('\n')}
</svg>
`;
}

function linesOf(rows: readonly Row[], pattern: RegExp): Lines {
  const lines: Lines = new Map();
  for (const { measure, routec, against } of rows) {
    const tools = Number(pattern.exec(measure)?.[1]?.replaceAll(',', ''));
    for (const { name, value } of tools && against ? [{ ...routec, name: 'routec' }, against] : []) {
      const label = name.replaceAll('`', '');
      lines.set(label, (lines.get(label) ?? new Map()).set(tools, value));
    }
  }
  return lines;
}

/** Time is linear from zero, and the number of tools logarithmic. */
function panel(title: string, lines: Lines): string[] {
  const sizes = [...(lines.get('routec')?.keys() ?? [])];
  const [fewest, most] = [Math.min(...sizes), Math.max(...sizes)];
  const ticks = ticksUpTo(Math.max(...[...lines.values()].flatMap((line) => [...line.values()])));
  const between = (from: number, to: number, share: number) => Math.round(from + (to - from) * share);
  const x = (tools: number) =>
    between(plot.left, plot.right, Math.log(tools / fewest) / Math.log(most / fewest));
  const y = (ms: number) => between(plot.bottom, plot.top, ms / Math.max(...ticks));
  const parts = [
    text(plot.left, 22, `${title}, ms`, 'font-size="15" font-weight="bold"'),
    text((plot.left + plot.right) / 2, plot.bottom + 42, 'Tools', 'text-anchor="middle"'),
    ...sizes.map((tools) => text(x(tools), plot.bottom + 22, count(tools), 'text-anchor="middle"')),
    ...ticks.map((ms) => text(plot.left - 10, y(ms) + 4, count(ms), 'text-anchor="end"')),
    ...ticks.map((ms) => `<path d="M${plot.left} ${y(ms)}H${plot.right}" stroke="${ink}" opacity="0.3"/>`),
  ];
  const ends = [...lines].map(([name, line]) => ({ name, line, end: line.get(most) ?? 0 }));
  let labelY = Number.POSITIVE_INFINITY;
  for (const { name, line, end } of ends.toSorted((a, b) => a.end - b.end)) {
    const colour = colours[name] ?? ink;
    const points = [...line].map(([tools, ms]) => [x(tools), y(ms)]);
    const dashes = name in colours ? '' : ' stroke-dasharray="5 4"';
    labelY = Math.min(y(end) + 4, labelY - lineHeight);
    parts.push(
      `<polyline points="${points.join(' ')}" fill="none" stroke="${colour}" stroke-width="2.5"${dashes}/>`,
      ...points.map(([cx, cy]) => `<circle cx="${cx}" cy="${cy}" r="3.5" fill="${colour}"/>`),
      text(
        plot.right + 12,
        labelY,
        `${name}: ${count(Math.round(end))}`,
        `fill="${colour}" font-weight="bold"`,
      ),
    );
  }
  return parts;
}

/** Round values from zero to the first that is not below `longest`. */
function ticksUpTo(longest: number): number[] {
  const power = 10 ** Math.floor(Math.log10(longest));
  const step = [power / 5, power / 2, power].find((one) => longest / one <= 6) ?? power * 2;
  return Array.from({ length: Math.ceil(longest / step) + 1 }, (_, index) => index * step);
}

function text(x: number, y: number, words: string, attributes: string): string {
  return `<text x="${x}" y="${y}" ${attributes}>${words}</text>`;
}
