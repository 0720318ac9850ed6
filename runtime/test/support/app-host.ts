// Shows a built server's Apps in Chromium, inside the host page of testdata/app-host.

import { createHash } from 'node:crypto';
import { existsSync, readFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import type { CallToolResult, Client, Tool } from '@modelcontextprotocol/client';
import type { AppBridge } from '@modelcontextprotocol/ext-apps/app-bridge';
import { chromium, type Frame, type Page } from 'playwright-core';
import { build } from './build.ts';

declare const bridge: AppBridge;
declare function show(html: string, theme: string): Promise<void>;

const executablePath = (process.env.PATH ?? '')
  .split(delimiter)
  .map((directory) => join(directory, 'chromium'))
  .find((file) => existsSync(file));

/** For a suite's `skip` option. In CI the suite runs anyway, and fails. */
export const withoutChromium = !executablePath && process.env.CI !== 'true' && 'chromium is not on PATH';

export function launchChromium() {
  return chromium.launch({ executablePath: executablePath ?? 'chromium' });
}

export interface Shown {
  /** The host page, whose globals are `bridge` and `seen`. */
  page: Page;
  frame: Frame;
  /** Uncaught errors, CSP violations and attempts to use the network. */
  problems: string[];
  tools(): Promise<Tool[]>;
  call(name: string, input?: Record<string, unknown>): Promise<CallToolResult>;
  /** Calls one of the server's tools, and passes its input and result to the App. */
  run(name: string, input: Record<string, unknown>): Promise<void>;
}

export interface AppHost {
  show(client: Client, uri: string, theme?: 'light' | 'dark'): Promise<Shown>;
  close(): Promise<void>;
}

export async function startHost(): Promise<AppHost> {
  const [browser, dist] = await Promise.all([launchChromium(), build('testdata/app-host')]);
  const hostPage = readFileSync(join(dist, 'portable/apps/test/host.html'), 'utf8');
  const context = await browser.newContext({ viewport: { width: 860, height: 760 } });
  return {
    async show(client, uri, theme = 'light') {
      const { contents } = await client.readResource({ uri });
      const html = underStrictPolicy((contents[0] as { text: string }).text);
      const page = await context.newPage();
      const problems = await watch(page);
      await page.exposeFunction('callServer', (params: { name: string }) => client.callTool(params));
      await page.setContent(hostPage);
      await page.evaluate((given) => void show(given.html, given.theme), { html, theme });
      await page.waitForFunction('window.bridge').catch(() => {
        throw new Error(`${uri} did not connect: ${problems.join('; ')}`);
      });
      return { page, frame: page.frames()[1] as Frame, problems, ...callsOf(page, client) };
    },
    close: () => browser.close(),
  };
}

/** No eval, no network, and no script or style but those that the page came with. */
function underStrictPolicy(html: string): string {
  const hashes = (tag: string) =>
    [...html.matchAll(new RegExp(`<${tag}[^>]*>(.*?)</${tag}>`, 'gs'))]
      .map(([, text = '']) => `'sha256-${createHash('sha256').update(text).digest('base64')}'`)
      .join(' ');
  const policy = `default-src 'none'; script-src ${hashes('script')}; style-src ${hashes('style')}; img-src data:; font-src data:`;
  return html.replace('<head>', `<head><meta http-equiv="Content-Security-Policy" content="${policy}">`);
}

async function watch(page: Page): Promise<string[]> {
  const problems: string[] = [];
  page.on('pageerror', (error) => problems.push(error.message));
  // Chromium logs nothing for a refused eval whose error is caught.
  await page.addInitScript(() =>
    addEventListener('securitypolicyviolation', (event) =>
      reportError(new Error(`CSP: ${event.blockedURI}`)),
    ),
  );
  await page.route(/^https?:/, (route) => {
    problems.push(`requested ${route.request().url()}`);
    return route.abort();
  });
  return problems;
}

function callsOf(page: Page, client: Client): Pick<Shown, 'tools' | 'call' | 'run'> {
  return {
    tools: async () => (await page.evaluate(() => bridge.listTools({}))).tools as Tool[],
    call: (name, input) => page.evaluate((params) => bridge.callTool(params), { name, arguments: input }),
    async run(name, input) {
      await page.evaluate((params) => bridge.sendToolInput(params), { arguments: input });
      const result = await client.callTool({ name, arguments: input });
      await page.evaluate((params) => bridge.sendToolResult(params), result);
    },
  };
}
