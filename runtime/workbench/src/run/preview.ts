// An App's live preview: the page, the tools that open it, and the capabilities that it offers the model.

import type { AppBridge } from '@modelcontextprotocol/ext-apps/app-bridge';
import { type Built, hostsOf, type JsonObject, nameOf, type Route, type View } from '../catalog.ts';
import { fill, h, messageOf } from '../dom.ts';
import { inputForm } from '../form/form.ts';
import { jsonBlock } from '../show/code.ts';
import { badge, button, callout, card, title } from '../show/parts.ts';
import { type FrameHost, openFrame } from './frame.ts';
import { callServer, requestOf, resultOf } from './mcp.ts';
import { outcome, type Running } from './outcome.ts';

class Preview implements View {
  readonly #stage = h('div.stage');
  readonly #notice = h('div', { role: 'status' });
  readonly #controls = h('div.stack');
  readonly #lastCall = outcome(title('Last call'), 'Run a tool or a capability to see its result here.');
  /** Each capability's badge, by its tool's name. */
  readonly #states = new Map<string, HTMLElement>();
  readonly element = h(
    'div.split.preview',
    null,
    this.#controls,
    h(
      'div.stack',
      null,
      card(
        [
          title('Preview'),
          h(
            'div.status',
            null,
            button('Reload', () => this.#load()),
          ),
        ],
        this.#stage,
      ),
      this.#notice,
      this.#lastCall.element,
    ),
  );
  #app: Route;
  #previewKey = '';
  #life = new AbortController();
  #bridge?: Promise<AppBridge>;
  /** The tool call that the page shows. A reloaded page gets it again. */
  #shown?: { input: JsonObject; result: JsonObject };
  #contracts = '';

  constructor(app: Route) {
    this.#app = app;
  }

  update({ build, previewKey }: Built): void {
    const { routes } = build.graph;
    const before = this.#app;
    const app = routes.find(({ id }) => id === before.id) ?? before;
    const tools = routes.filter(
      ({ serverId, config }) => serverId === app.serverId && config.app === nameOf(app),
    );
    const views = routes.filter(({ provenance }) => provenance.apps?.includes(app.id));
    const contracts = [app, ...tools, ...views].map(({ contractHash }) => contractHash).join();
    const stale = previewKey !== this.#previewKey || app.contentHash !== before.contentHash;
    this.#app = app;
    this.#previewKey = previewKey;
    if (contracts !== this.#contracts) {
      this.#states.clear();
      const rows = views.map((view) => this.#capability(view));
      const none = h('p.quiet.form', null, 'It declares none.');
      fill(
        this.#controls,
        tools.map((tool) => this.#opener(tool)),
        card(title('In-page capabilities'), rows.length > 0 ? rows : none),
      );
    }
    if (stale || contracts !== this.#contracts) {
      this.#load();
    }
    this.#contracts = contracts;
  }

  dispose(): void {
    this.#life.abort();
    this.#lastCall.cancel();
  }

  async #load(): Promise<void> {
    this.#life.abort();
    this.#life = new AbortController();
    const { signal } = this.#life;
    const place = { previewKey: this.#previewKey, name: this.#app.id.slice('app:'.length) };
    fill(this.#notice);
    try {
      this.#bridge = openFrame(this.#stage, place, this.#host(), signal);
      const bridge = await this.#bridge;
      if (this.#shown) {
        await bridge.sendToolInput({ arguments: this.#shown.input });
        await bridge.sendToolResult(this.#shown.result as never);
      }
      await this.#markMounted();
    } catch (error) {
      if (!signal.aborted) {
        fill(this.#notice, callout('bad', 'The App did not load', messageOf(error)));
      }
    }
  }

  #host(): FrameHost {
    return {
      onTools: () => void this.#markMounted(),
      tell: (tone, heading, text) => fill(this.#notice, callout(tone, heading, text)),
      forward: async (method, params, signal) => {
        const request = { server: this.#app.serverId, host: hostsOf(this.#app)[0] ?? '', method, params };
        // An App may make several calls at once, so none of them is the panel's to cancel.
        const { result, error } = await callServer(request, this.#aside(signal));
        if (!result) {
          throw new Error(error?.message);
        }
        return result;
      },
    };
  }

  #aside(signal: AbortSignal): Running {
    return {
      signal,
      progress() {},
      log() {},
      ask: (question) =>
        fill(this.#notice, question && card(title('The server asks'), h('div.panel', null, question))),
      hear(event) {
        if (event.type === 'failure') {
          throw new Error(event.message);
        }
      },
    };
  }

  async #markMounted(): Promise<void> {
    if (this.#states.size === 0) {
      return;
    }
    const listed = await this.#bridge?.then((bridge) => bridge.listTools({})).catch(() => undefined);
    for (const [name, state] of this.#states) {
      const mounted = listed?.tools.some((tool) => tool.name === name);
      fill(state, mounted ? badge('good', 'available') : badge('muted', 'not now'));
    }
  }

  #opener(tool: Route): HTMLElement {
    const submit = (input: JsonObject) =>
      this.#lastCall.start(async (running) => {
        const bridge = await this.#bridge;
        await bridge?.sendToolInput({ arguments: input });
        const answer = await callServer(requestOf(tool, hostsOf(tool)[0] ?? '', input), running);
        const result = answer.result ?? {
          isError: true,
          content: [{ type: 'text', text: answer.error?.message }],
        };
        this.#shown = { input, result };
        await bridge?.sendToolResult(result as never);
        return resultOf(answer);
      });
    const form = inputForm({ schema: tool.inputSchema ?? {}, draft: tool.id, label: 'Run and show', submit });
    return card([title('Open with'), h('code', null, nameOf(tool))], form);
  }

  #capability(view: Route): HTMLElement {
    const name = nameOf(view);
    const state = h('span.status', null, badge('muted', 'not now'));
    this.#states.set(name, state);
    const submit = (input: JsonObject) =>
      this.#lastCall.start(async ({ signal, hear }) => {
        const bridge = await this.#bridge;
        const started = performance.now();
        const result = await bridge?.callTool({ name, arguments: input }, { signal });
        hear({ type: 'end', ms: performance.now() - started });
        return { failed: result?.isError === true, views: { 'MCP result': () => jsonBlock(result) } };
      });
    const { description, effect, confirmation } = view.config;
    const terms = `Effect: ${effect}. Confirmation: ${confirmation}.`;
    return h(
      'details.capability',
      null,
      h('summary', null, h('span.name', null, name), state),
      h('p.hint', null, `${description} ${terms}`),
      inputForm({
        schema: view.inputSchema ?? {},
        draft: view.id,
        label: view.inputSchema ? 'Act' : 'Observe',
        submit,
      }),
    );
  }
}

export function preview(app: Route): View {
  return new Preview(app);
}
