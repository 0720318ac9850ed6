// The page's requests to `routec dev`. Each carries the token of this run.

import type { Tool } from '@modelcontextprotocol/server';
import type { Catalog } from './catalog.ts';

/** What the catalog leaves out of a route. compiler/internal/dev/workbench/facts.go writes it. */
export interface Facts {
  reach: Access[];
  listing?: Listing;
}

export interface Access {
  what: string;
  through: string;
  in?: string;
  chain: string[];
}

export interface Listing {
  entry: Tool;
  cost: { tokens: number };
  /** What the model calls the tool, by host. */
  names: Record<string, string>;
}

export class Refused extends Error {}

/** Moves the token out of the address bar, where a screenshot would show it, and keeps it for a reload. */
export function takeToken(): void {
  const given = new URLSearchParams(location.search).get('token');
  if (given) {
    localStorage.setItem('token', given);
    history.replaceState(null, '', `/${location.hash}`);
  }
}

export async function request(path: string, init: RequestInit = {}): Promise<Response> {
  const token = encodeURIComponent(localStorage.getItem('token') ?? '');
  const response = await fetch(`/api/${path}${path.includes('?') ? '&' : '?'}token=${token}`, init);
  if (!response.ok) {
    throw new (response.status === 403 ? Refused : Error)((await response.text()).trim());
  }
  return response;
}

export async function readLines<Line>(response: Response, hear: (line: Line) => void): Promise<void> {
  const reader = response.body?.pipeThrough(new TextDecoderStream()).getReader();
  let rest = '';
  for (let read = await reader?.read(); read && !read.done; read = await reader?.read()) {
    const [first = '', ...others] = read.value.split('\n');
    const lines = [rest + first, ...others];
    rest = lines.pop() ?? '';
    for (const line of lines) {
      hear(JSON.parse(line));
    }
  }
}

/** Calls `hear` with each new catalog until `routec dev` stops. */
export async function followCatalog(signal: AbortSignal, hear: (catalog: Catalog) => void): Promise<void> {
  await readLines(await request('catalog', { signal }), hear);
}

export async function readSource(route: string, path: string): Promise<string> {
  return (await request(`source?${new URLSearchParams({ route, path })}`)).text();
}

export async function readFacts(route: string): Promise<Facts> {
  return (await request(`facts?${new URLSearchParams({ route })}`)).json();
}

export async function parseMarkdown(text: string): Promise<string> {
  return (await request('markdown', { method: 'POST', body: text })).text();
}
