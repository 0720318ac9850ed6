// Takes measurements in turns, so that a change in the machine's load falls on every contender alike.

import { median } from './table.ts';

/** One run of one contender. It checks the answers, and gives its figures by name. */
export type Trial<Key extends string> = (round: number) => Promise<Record<Key, number>>;

/** Runs every trial once to warm up, then `runs` times in rotating order. It gives the medians. */
export async function interleave<Name extends string, Key extends string>(
  runs: number,
  trials: Record<Name, Trial<Key>>,
): Promise<Record<Name, Record<Key, number>>> {
  const contenders = Object.entries<Trial<Key>>(trials).map(([name, trial]) => ({
    name,
    trial,
    samples: [] as Record<Key, number>[],
  }));
  for (let round = 0; round <= runs; round++) {
    const lead = round % contenders.length;
    for (const { trial, samples } of [...contenders.slice(lead), ...contenders.slice(0, lead)]) {
      samples.push(await trial(round));
    }
  }
  const results = contenders.map(({ name, samples }) => [name, medians(samples.slice(1))]);
  return Object.fromEntries(results);
}

function medians(samples: Record<string, number>[]): Record<string, number> {
  const keys = Object.keys(samples[0] ?? {});
  return Object.fromEntries(keys.map((key) => [key, median(samples.map((one) => one[key] ?? Number.NaN))]));
}
