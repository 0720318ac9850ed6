// Asks the user to allow an action. A host's sandbox blocks window.confirm and forms, so the page draws the question.

import type { View } from './contract.ts';

const styles = `
:host { all: initial; color-scheme: inherit; }
dialog {
  box-sizing: border-box; width: min(420px, 100% - 24px); padding: 20px; margin: 16px auto;
  font: 14px/1.45 var(--font-sans, system-ui, sans-serif);
  color: light-dark(#1c1b1a, #f1efec); background: light-dark(#fff, #262524);
  border: 1px solid light-dark(#d9d6d1, #474542); border-radius: 12px; box-shadow: 0 16px 48px #0005;
}
dialog::backdrop { background: #0007; }
h2 { margin: 0 0 6px; font-size: 16px; }
p { margin: 0 0 12px; overflow-wrap: anywhere; }
pre {
  max-height: 140px; margin: 0 0 16px; padding: 10px 12px; overflow: auto; border-radius: 8px;
  font: 12px/1.5 var(--font-mono, ui-monospace, monospace); white-space: pre-wrap; overflow-wrap: anywhere;
  background: light-dark(#f4f2ef, #1a1918);
}
div { display: flex; justify-content: end; gap: 8px; }
button {
  padding: 7px 16px; font: inherit; font-weight: 600; color: inherit; background: none; cursor: pointer;
  border: 1px solid light-dark(#b9b5af, #625f5b); border-radius: 8px;
}
button + button { color: light-dark(#fff, #1c1b1a); background: light-dark(#1c1b1a, #f1efec); border-color: transparent; }
:focus-visible { outline: 2px solid light-dark(#2563eb, #8ab4ff); outline-offset: 2px; }
`;

let queue: Promise<unknown> = Promise.resolve();

/** Questions are asked one at a time. It gives false when the user declines or the signal aborts. */
export function confirm(view: View, input: unknown, signal: AbortSignal): Promise<boolean> {
  const answer = queue.then(() => !signal.aborted && ask(view, input, signal));
  queue = answer.catch(() => {});
  return answer;
}

function ask(view: View, input: unknown, signal: AbortSignal): Promise<boolean> {
  const deny = element('button', 'Deny');
  const allow = element('button', 'Allow');
  const dialog = element(
    'dialog',
    element('h2', 'Allow this action?'),
    element('p', view.config.description),
    element('pre', `${view.tool} (${view.config.effect})\n${JSON.stringify(input, null, 2)}`),
    element('div', deny, allow),
  );
  dialog.ariaLabel = 'Allow this action?';
  deny.autofocus = true;
  const remove = show(dialog);
  return new Promise((resolve) => {
    const answer = (allowed: boolean) => {
      signal.removeEventListener('abort', refuse);
      dialog.onclose = null;
      remove();
      resolve(allowed);
    };
    const refuse = () => answer(false);
    signal.addEventListener('abort', refuse);
    dialog.onclose = refuse;
    deny.onclick = refuse;
    // A click made by a script is not the user's answer.
    allow.onclick = (event) => event.isTrusted && answer(true);
  });
}

/** Opens a dialog apart from the App's styles, and gives the function that takes it away. */
function show(dialog: HTMLDialogElement): () => void {
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(styles);
  const holder = element('div');
  const shadow = holder.attachShadow({ mode: 'open' });
  shadow.adoptedStyleSheets = [sheet];
  shadow.append(dialog);
  document.body.append(holder);
  dialog.showModal();
  // The host fits its frame to the page, which may be shorter than the question.
  const { style } = document.documentElement;
  const { minHeight } = style;
  style.minHeight = `${dialog.scrollHeight + 48}px`;
  return () => {
    dialog.close();
    holder.remove();
    style.minHeight = minHeight;
  };
}

/** A string child is text, never markup. */
function element<Tag extends keyof HTMLElementTagNameMap>(tag: Tag, ...children: (Node | string)[]) {
  const made = document.createElement(tag);
  made.append(...children);
  return made;
}
