// An App's live preview: the page, the tools that open it, and the capabilities that it offers the model.

import { type Built, hostsOf, type JsonObject, nameOf, type Route, type View } from '../catalog.ts';
import { fill, h, messageOf } from '../dom.ts';
import { inputForm } from '../form/form.ts';
import { jsonBlock } from '../show/code.ts';
import { badge, card, title } from '../show/parts.ts';
import { callerControl } from './caller.ts';
import { kept } from './kept.ts';
import { callServer, requestOf, resultOf } from './mcp.ts';
import { type Outcome, outcome } from './outcome.ts';
import { verdictOf } from './report.ts';
import { Stage } from './stage.ts';

const partsOf = kept((id) => ({
  stage: new Stage(),
  lastCall: outcome(id, 'Last call', 'Run a tool or a capability to see its result here.'),
}));

class Preview implements View {
  readonly element: HTMLElement;
  readonly #stage: Stage;
  readonly #lastCall: Outcome;
  readonly #controls = h('div.stack');
  /** Each capability's badge, by its tool's name. */
  readonly #states = new Map<string, HTMLElement>();
  #app: Route;
  #previewKey = '';
  #contracts = '';

  constructor(app: Route) {
    const { stage, lastCall } = partsOf(app.id);
    this.#app = app;
    this.#stage = stage;
    this.#lastCall = lastCall;
    stage.onTools = () => void this.#markMounted();
    const shown = h('div.stack', null, stage.element, lastCall.element);
    this.element = h('div.split.preview', null, this.#controls, shown);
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
      const none = h('p.quiet.panel', null, 'It declares none.');
      fill(
        this.#controls,
        tools.map((tool) => this.#opener(tool)),
        card(title('In-page capabilities'), rows.length > 0 ? rows : none),
        h('section.card', null, callerControl()),
      );
    }
    if (stale || contracts !== this.#contracts) {
      this.#stage.load(app, previewKey);
    }
    this.#contracts = contracts;
  }

  dispose(): void {
    this.#stage.close();
  }

  async #markMounted(): Promise<void> {
    const mounted = this.#states.size > 0 ? await this.#stage.mounted() : [];
    for (const [name, state] of this.#states) {
      fill(state, mounted.includes(name) ? badge('good', 'available') : badge('muted', 'not now'));
    }
  }

  #opener(tool: Route): HTMLElement {
    const failure = (text?: string) => ({ isError: true, content: [{ type: 'text', text }] });
    const submit = (input: JsonObject) =>
      this.#lastCall.start(tool, async (running) => {
        const end = this.#stage.show(input);
        try {
          const answer = await callServer(requestOf(tool, hostsOf(tool)[0] ?? '', input), running);
          end({ result: answer.result ?? failure(answer.error?.message) });
          return resultOf(tool, answer);
        } catch (error) {
          end(running.signal.aborted ? { cancelled: true } : { result: failure(messageOf(error)) });
          throw error;
        }
      });
    const form = inputForm({ schema: tool.inputSchema ?? {}, draft: tool.id, label: 'Run and show', submit });
    return card([title('Open with'), h('code', null, nameOf(tool))], form);
  }

  #capability(view: Route): HTMLElement {
    const name = nameOf(view);
    const state = h('span.status', null, badge('muted', 'not now'));
    this.#states.set(name, state);
    const submit = (input: JsonObject) =>
      this.#lastCall.start(view, async ({ signal, hear }) => {
        const started = performance.now();
        const result = await this.#stage.callCapability(name, input, signal);
        hear({ type: 'end', ms: performance.now() - started });
        return {
          verdict: verdictOf(result.isError === true),
          views: { 'MCP result': () => jsonBlock(result) },
        };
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
