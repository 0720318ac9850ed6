// Shows an App as a host does: in a sandboxed frame, through the bridge of the project's own ext-apps.

import type * as Bridges from '@modelcontextprotocol/ext-apps/app-bridge';
import type { JsonObject } from '../catalog.ts';
import { asText, h } from '../dom.ts';
import type { Tone } from '../show/parts.ts';
import { currentTheme } from '../theme.ts';
import { heightFollower } from './height.ts';

export interface FrameHost {
  /** Passes one of the App's requests to its server. */
  forward(method: string, params: JsonObject, signal: AbortSignal): Promise<JsonObject>;
  /** The App's mounted capabilities may have changed. */
  onTools(): void;
  /** Shows what a host would act on, and the App's errors. */
  tell(tone: Tone, title: string, text: string): void;
}

/** What the script that `routec dev` adds to the page reports, by its logger. */
const reports: Record<string, (text: string) => Parameters<FrameHost['tell']>> = {
  'routec/form': () => [
    'warn',
    'A form was not submitted',
    "Some hosts' sandboxes allow no forms, and onSubmit never runs there. Use a button's click.",
  ],
  'routec/csp': (text) => [
    'warn',
    "The App's CSP blocked a request",
    `${text}\nDeclare its origin in config.csp.`,
  ],
};

const endless =
  'It is always taller than its frame, as with min-height: 100vh and a margin. A host that sizes the frame to the page would grow it without end, so the preview has stopped doing that.';

/** Puts the App into `holder`. It resolves once the App has connected, and `signal` takes it down. */
export async function openFrame(
  holder: HTMLElement,
  { previewKey, name }: { previewKey: string; name: string },
  host: FrameHost,
  signal: AbortSignal,
): Promise<Bridges.AppBridge> {
  const base = `/preview/${previewKey}`;
  const { AppBridge, PostMessageTransport }: typeof Bridges = await import(base.concat('/bridge.js'));
  signal.throwIfAborted();
  const frame = h('iframe', { title: `The App ${name}`, referrerPolicy: 'no-referrer' });
  // The added script stops each submit, and reports it.
  frame.sandbox.add('allow-scripts', 'allow-forms');
  holder.replaceChildren(frame);

  const context = () => ({
    theme: currentTheme(),
    displayMode: 'inline' as const,
    locale: navigator.language,
  });
  const capabilities = {
    serverTools: {},
    serverResources: {},
    openLinks: {},
    message: { text: {} },
    logging: {},
  };
  const bridge = new AppBridge(null, { name: 'routec-workbench', version: '1' }, capabilities, {
    hostContext: context(),
  });
  const forward =
    (method: string) =>
    (params: JsonObject, { mcpReq }: { mcpReq: { signal: AbortSignal } }) =>
      host.forward(method, params, AbortSignal.any([signal, mcpReq.signal])) as never;
  bridge.oncalltool = forward('tools/call');
  bridge.onreadresource = forward('resources/read');
  bridge.onopenlink = async ({ url }) => {
    host.tell('muted', 'The App asked to open a link', url);
    return {};
  };
  bridge.onmessage = async ({ content }) => {
    const parts = content.map((part) => (part.type === 'text' ? part.text : `[${part.type}]`));
    host.tell('muted', 'The App sent a message to the chat', parts.join('\n'));
    return {};
  };
  bridge.onloggingmessage = ({ level, logger = '', data }) => {
    const report = Object.hasOwn(reports, logger) ? reports[logger] : undefined;
    if (report) {
      host.tell(...report(asText(data)));
    } else if (level === 'error') {
      host.tell('bad', 'The App had an error', asText(data));
    }
  };
  const follow = heightFollower(frame, () =>
    host.tell('warn', "The App's height follows its frame", endless),
  );
  bridge.onsizechange = ({ height }) => height !== undefined && follow(height);
  bridge.setNotificationHandler('notifications/tools/list_changed', host.onTools);
  const initialized = new Promise((resolve, reject) => {
    bridge.oninitialized = resolve;
    signal.addEventListener('abort', () => bridge.close().finally(() => reject(signal.reason)));
  });
  const view = frame.contentWindow as Window;
  await bridge.connect(new PostMessageTransport(view, view));
  frame.src = `${base}/apps/${name}`;
  await initialized;
  addEventListener('themechange', () => bridge.setHostContext(context()), { signal });
  return bridge;
}
