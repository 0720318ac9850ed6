// The page's requests to `routec dev`. Each carries the token of this run.

import type { Catalog, JsonObject } from './catalog.ts';

/** A line of a run's feed. */
export type RunEvent =
  | { type: 'message'; message: Message }
  | { type: 'log' | 'output'; text: string }
  | { type: 'started' }
  | { type: 'exit'; code: number }
  | { type: 'failure'; message: string }
  | { type: 'end'; ms: number };

/** A JSON-RPC message from a server. */
export interface Message {
  method?: string;
  params?: JsonObject;
  result?: JsonObject;
  error?: { code: number; message: string };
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

async function request(path: string, init: RequestInit = {}): Promise<Response> {
  const token = encodeURIComponent(localStorage.getItem('token') ?? '');
  const response = await fetch(`/api/${path}${path.includes('?') ? '&' : '?'}token=${token}`, init);
  if (!response.ok) {
    throw new (response.status === 403 ? Refused : Error)((await response.text()).trim());
  }
  return response;
}

async function readLines<Line>(response: Response, hear: (line: Line) => void): Promise<void> {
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

/** Hears each catalog until `routec dev` stops. */
export async function followCatalog(signal: AbortSignal, hear: (catalog: Catalog) => void): Promise<void> {
  await readLines(await request('catalog', { signal }), hear);
}

export async function readSource(route: string, path: string): Promise<string> {
  return (await request(`source?${new URLSearchParams({ route, path })}`)).text();
}

export async function run(
  what: 'mcp' | 'command' | 'event',
  body: JsonObject,
  signal: AbortSignal,
  hear: (event: RunEvent) => void,
): Promise<void> {
  await readLines(await request(what, { method: 'POST', body: JSON.stringify(body), signal }), hear);
}

export async function parseMarkdown(text: string): Promise<string> {
  return (await request('markdown', { method: 'POST', body: text })).text();
}
