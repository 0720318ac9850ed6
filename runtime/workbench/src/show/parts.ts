// The small pieces that every page is made of.

import { type Child, fill, h, newId } from '../dom.ts';

export type Tone = 'good' | 'warn' | 'bad' | 'muted' | 'accent';

export function badge(tone: Tone, ...children: Child[]): HTMLElement {
  return h(`span.badge.${tone}`, null, children);
}

export function callout(tone: Tone, title: string, ...children: Child[]): HTMLElement {
  return h(`div.callout.${tone}`, null, h('strong', null, title), h('p.plain', null, children));
}

export function card(heading: Child, ...children: Child[]): HTMLElement {
  return h('section.card', null, h('header', null, heading), children);
}

export function title(text: string): HTMLElement {
  return h('h3', null, text);
}

export function empty(heading: string, ...children: Child[]): HTMLElement {
  return h('div.empty', null, h('strong', null, heading), h('p', null, children));
}

export function page(heading: string, lead: Child, ...children: Child[]): HTMLElement {
  return h('div.page', null, h('h1', null, heading), h('p.lead', null, lead), children);
}

export function button(label: Child, onclick: () => void): HTMLButtonElement {
  return h('button.button', { type: 'button', onclick }, label);
}

export function select(label: string, choices: readonly string[], chosen?: string): HTMLSelectElement {
  const options = choices.map((choice) =>
    h('option', { value: choice, selected: choice === chosen }, choice),
  );
  return h('select', { ariaLabel: label }, options);
}

export function duration(ms: number): string {
  return ms < 1000 ? `${ms < 10 ? ms.toFixed(1) : Math.round(ms)} ms` : `${(ms / 1000).toFixed(2)} s`;
}

export interface Tabs {
  bar: HTMLElement;
  panel: HTMLElement;
}

/** Tabs that the arrow keys move between. A tab's content is asked for each time that it is chosen. */
export function tabs(label: string, contents: Record<string, () => Child>, first?: string): Tabs {
  const names = Object.keys(contents);
  const panel = h('div.panel', { role: 'tabpanel', id: newId() });
  const choose = (name: string) => {
    for (const [index, tab] of buttons.entries()) {
      tab.ariaSelected = String(names[index] === name);
      tab.tabIndex = names[index] === name ? 0 : -1;
    }
    panel.ariaLabel = name;
    fill(panel, contents[name]?.());
  };
  const buttons = names.map((name, index) => {
    const onkeydown = (event: KeyboardEvent) => {
      const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
      const next = step && buttons.at((index + step) % names.length);
      if (next) {
        next.focus();
        next.click();
      }
    };
    const tab: HTMLElement = h(
      'button',
      { type: 'button', role: 'tab', onclick: () => choose(name), onkeydown },
      name,
    );
    tab.setAttribute('aria-controls', panel.id);
    return tab;
  });
  choose(first && names.includes(first) ? first : (names[0] ?? ''));
  return { bar: h('div.tabs', { role: 'tablist', ariaLabel: label }, buttons), panel };
}
