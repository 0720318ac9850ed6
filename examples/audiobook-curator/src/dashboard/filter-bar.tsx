import type { ChangeEvent } from 'react';
import type { Filters } from './query';

export function FilterBar({ filters, onChange }: { filters: Filters; onChange: (filters: Filters) => void }) {
  const field = (key: keyof Filters) => ({
    value: filters[key] ?? '',
    onChange({ target }: ChangeEvent<HTMLInputElement>) {
      const value = target.type === 'number' ? Math.max(0, target.valueAsNumber) : target.value;
      onChange({ ...filters, [key]: target.value === '' ? undefined : value });
    },
  });
  const filtered = Object.values(filters).some((value) => value !== undefined);
  return (
    <search>
      <input type="search" aria-label="Title" placeholder="Title" {...field('title')} />
      <input type="search" aria-label="Author" placeholder="Author" {...field('author')} />
      <span className="range">
        <input
          type="number"
          min={0}
          step="any"
          aria-label="Shortest, in hours"
          placeholder="Min"
          {...field('minHours')}
        />
        –
        <input
          type="number"
          min={0}
          step="any"
          aria-label="Longest, in hours"
          placeholder="Max"
          {...field('maxHours')}
        />
        hours
      </span>
      <button type="button" aria-disabled={!filtered} onClick={() => onChange({})}>
        Clear
      </button>
    </search>
  );
}
