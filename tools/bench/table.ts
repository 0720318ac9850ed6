// The result: one row for each target, printed as the Markdown of docs/performance.md.

export interface Figure {
  value: number;
  unit: 'ms' | 's' | 'MiB' | 'calls/s';
}

export interface Row {
  measure: string;
  routec: Figure;
  /** What routec is compared with. Without it, `limit` is in routec's own unit. */
  against?: Figure & { name: string };
  /** Without it, the row is for reference only. */
  limit?: number;
  /** The limit is the least that routec may reach, not the most. */
  atLeast?: boolean;
}

export function median(values: readonly number[]): number {
  const sorted = values.toSorted((a, b) => a - b);
  const middle = (sorted.length - 1) / 2;
  return ((sorted[Math.floor(middle)] ?? Number.NaN) + (sorted[Math.ceil(middle)] ?? Number.NaN)) / 2;
}

export const ms = (value: number): Figure => ({ value, unit: 'ms' });
export const mib = (value: number): Figure => ({ value, unit: 'MiB' });

export function count(value: number): string {
  return value.toLocaleString('en-US');
}

function figure({ value, unit }: Figure): string {
  const digits = value >= 1000 ? { maximumFractionDigits: 0 } : { maximumSignificantDigits: 3 };
  return `${value.toLocaleString('en-US', digits)} ${unit}`;
}

function cells({ measure, routec, against, limit, atLeast }: Row): string[] {
  const score = routec.value / (against?.value ?? 1);
  const compared = against ? [`${against.name}: ${figure(against)}`, score.toFixed(2)] : ['', ''];
  if (limit === undefined) {
    return [measure, figure(routec), ...compared, '', ''];
  }
  const target = `${atLeast ? '≥' : '≤'} ${against ? limit : figure({ value: limit, unit: routec.unit })}`;
  const isMet = atLeast ? score >= limit : score <= limit;
  return [measure, figure(routec), ...compared, target, isMet ? 'met' : '**missed**'];
}

export function markdown(rows: readonly Row[]): string {
  const head = ['Measure', 'routec', 'Compared with', 'Ratio', 'Target', 'Verdict'];
  return [head, head.map(() => '---'), ...rows.map(cells)]
    .map((line) => `| ${line.join(' | ')} |`)
    .join('\n');
}
