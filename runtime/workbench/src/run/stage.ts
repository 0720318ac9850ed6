// The frame of an App's preview, and what stands below it: the server's questions, and the App's notices.

import type { AppBridge } from '@modelcontextprotocol/ext-apps/app-bridge';
import { hostsOf, type JsonObject, type Route } from '../catalog.ts';
import { fill, h, messageOf } from '../dom.ts';
import { button, callout, card, type Tone, title } from '../show/parts.ts';
import { orCancelled, Stopped } from './feed.ts';
import { openFrame } from './frame.ts';
import { callServer } from './mcp.ts';
import { type Running, watchForBlock } from './running.ts';

const mostNotices = 20;

/** The call of a tool that opens the App. It is in flight until it has a result or is cancelled. */
export interface ShownCall {
  input: JsonObject;
  result?: JsonObject;
  cancelled?: boolean;
}

/** It outlasts each frame, so a call never depends on the page that was loaded when it began. */
export class Stage {
  readonly #holder = h('div.stage');
  readonly #pending = h('div.stack');
  readonly #notices = h('div.stack', { role: 'log' });
  readonly #reload = button('Reload', () => this.#place && this.load(...this.#place));
  readonly element = h(
    'div.stack',
    null,
    card([title('Preview'), h('div.status', null, this.#reload)], this.#holder),
    this.#pending,
    this.#notices,
  );
  /** Hears that the App's mounted capabilities may have changed. */
  onTools = () => {};
  #place?: [app: Route, previewKey: string];
  #life = new AbortController();
  #opening?: Promise<AppBridge>;
  /** Set once the App has connected. `told` is the call whose input it has. */
  #page?: { bridge: AppBridge; told?: ShownCall };
  #call?: ShownCall;

  async load(app: Route, previewKey: string): Promise<void> {
    this.close();
    this.#place = [app, previewKey];
    this.#life = new AbortController();
    const { signal } = this.#life;
    fill(this.#notices);
    const host = {
      onTools: () => this.onTools(),
      tell: this.#tell.bind(this),
      forward: this.#forward.bind(this, app),
    };
    try {
      this.#opening = openFrame(
        this.#holder,
        { previewKey, name: app.id.slice('app:'.length) },
        host,
        signal,
      );
      this.#page = { bridge: await this.#opening };
      this.#tellCall();
      this.onTools();
    } catch (error) {
      if (!signal.aborted) {
        this.#tell('bad', 'The App did not load', messageOf(error));
      }
    }
  }

  close(): void {
    this.#life.abort();
    this.#page = undefined;
    fill(this.#holder);
  }

  /** Gives a call to the App, now or when it next connects. It gives the way to say how the call ended. */
  show(input: JsonObject): (ending: Omit<ShownCall, 'input'>) => void {
    const call = { input };
    this.#call = call;
    this.#tellCall();
    return (ending) => {
      Object.assign(call, ending);
      if (this.#call === call) {
        this.#tellCall();
      }
    };
  }

  /** The names of the capabilities that the App has mounted. */
  async mounted(): Promise<string[]> {
    const listed = await this.#page?.bridge.listTools({}).catch(() => undefined);
    return listed?.tools.map(({ name }) => name) ?? [];
  }

  async callCapability(name: string, input: JsonObject, signal: AbortSignal): Promise<JsonObject> {
    const { signal: life } = this.#life;
    const opening = this.#opening?.catch(() => undefined) ?? Promise.resolve(undefined);
    const bridge = await orCancelled(opening, signal);
    if (!bridge) {
      throw new Stopped('not-run', 'The App did not connect.');
    }
    return orCancelled(bridge.callTool({ name, arguments: input }, { signal }), signal).catch((error) => {
      throw life.aborted
        ? new Stopped('no-answer', 'The App was reloaded or closed during the call.')
        : error;
    });
  }

  #tellCall(): void {
    const [page, call] = [this.#page, this.#call];
    if (!page || !call) {
      return;
    }
    const { bridge, told } = page;
    page.told = call;
    // If the page goes meanwhile, the next one is told.
    void Promise.allSettled([
      told !== call && bridge.sendToolInput({ arguments: call.input }),
      call.result && bridge.sendToolResult(call.result as never),
      call.cancelled && bridge.sendToolCancelled({ reason: 'The user cancelled the call.' }),
    ]);
  }

  #tell(tone: Tone, heading: string, text: string): void {
    const notices = [callout(tone, heading, text), ...this.#notices.children];
    fill(this.#notices, notices.slice(0, mostNotices));
  }

  /** An App may make several calls at once, so each has a place of its own for its question. */
  async #forward(app: Route, method: string, params: JsonObject, signal: AbortSignal): Promise<JsonObject> {
    const asked = h('div');
    const running: Running = {
      signal,
      progress() {},
      log() {},
      hear: watchForBlock(this.#pending, true),
      ask: (question) => {
        if (question) {
          this.#pending.append(fill(asked, card(title('The server asks'), h('div.panel', null, question))));
        } else {
          asked.remove();
        }
      },
    };
    const request = { server: app.serverId, host: hostsOf(app)[0] ?? '', method, params };
    const { result, error } = await callServer(request, running).finally(() => asked.remove());
    if (!result) {
      throw new Error(error?.message);
    }
    return result;
  }
}
