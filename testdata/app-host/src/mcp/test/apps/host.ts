// A host page for the tests. It is an App only so that routec bundles it.
// It shows a page as a host would: in a sandboxed frame, under a strict CSP, through the SDK's bridge.

import { AppBridge, PostMessageTransport } from '@modelcontextprotocol/ext-apps/app-bridge';

declare function callServer(params: unknown): Promise<never>;

async function show(html: string, theme: 'light' | 'dark') {
  const frame = document.createElement('iframe');
  frame.sandbox.add('allow-scripts');
  frame.style.cssText = 'display: block; width: 100%; border: 0';
  document.body.style.margin = '0';
  document.body.append(frame);

  const capabilities = { serverTools: {}, openLinks: {} };
  const bridge = new AppBridge(null, { name: 'test-host', version: '1.0.0' }, capabilities, {
    hostContext: { theme, locale: 'en-GB' },
  });
  const seen = { listChanges: 0, links: [] as string[] };
  bridge.oncalltool = (params) => callServer(params);
  bridge.onopenlink = async ({ url }) => ({ isError: seen.links.push(url) > 1 });
  bridge.onsizechange = ({ height }) => {
    frame.style.height = `${height}px`;
  };
  bridge.setNotificationHandler('notifications/tools/list_changed', () => {
    seen.listChanges++;
  });
  const initialized = new Promise((resolve) => {
    bridge.oninitialized = resolve;
  });
  const view = frame.contentWindow as Window;
  await bridge.connect(new PostMessageTransport(view, view));
  frame.srcdoc = html;
  await initialized;
  Object.assign(window, { bridge, seen });
}

Object.assign(window, { show });
