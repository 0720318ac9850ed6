// Shows Markdown, which `routec dev` parses. The HTML that it gives never enters the page: the elements are
// made anew from a list, so a result can neither load nor run anything.

import { parseMarkdown } from '../api.ts';
import { type Child, fill, h, messageOf } from '../dom.ts';
import { textBlock } from './code.ts';

const plainTags = [
  ...['p', 'h1', 'h2', 'h3', 'h4', 'h5', 'h6', 'blockquote', 'hr', 'br', 'em', 'strong', 'del', 'code'],
  ...['ul', 'li', 'table', 'thead', 'tbody', 'tr'],
];

/** Renders Markdown. The raw text is shown until the server has parsed it. */
export function markdown(text: string): HTMLElement {
  const written = h('p.plain', null, text);
  const element = h('div.prose', { ariaBusy: 'true' }, written);
  parseMarkdown(text)
    .then((html) => childrenOf(new DOMParser().parseFromString(html, 'text/html').body))
    .catch((error) => [h('p.hint', null, `Shown as it was written. ${messageOf(error)}`), written])
    .then((children) => fill(element, children).removeAttribute('aria-busy'));
  return element;
}

function childrenOf(parent: Element): Child {
  return [...parent.childNodes].map((node) => (node instanceof Element ? copyOf(node) : node.textContent));
}

function copyOf(element: Element): Child {
  const tag = element.localName;
  const attribute = (name: string) => element.getAttribute(name) ?? '';
  switch (tag) {
    case 'pre':
      return textBlock(element.textContent?.replace(/\n$/, '') ?? '');
    case 'ol':
      return h('ol', { start: Number(attribute('start') || 1) }, childrenOf(element));
    case 'th':
    case 'td':
      return h(tag, { className: attribute('align') }, childrenOf(element));
    case 'input':
      return h('input', { type: 'checkbox', disabled: true, checked: element.hasAttribute('checked') });
    case 'a':
      return link(attribute('href'), childrenOf(element));
    case 'img':
      return link(attribute('src'), `Image: ${attribute('alt')}`);
    default:
      return h(plainTags.includes(tag) ? (tag as 'p') : 'span', null, childrenOf(element));
  }
}

/** Only a web address can be followed. Any other is shown beside its text. */
function link(address: string, text: Child): Child {
  return /^https?:\/\//i.test(address)
    ? h('a', { href: address, title: address, target: '_blank', rel: 'noreferrer' }, text)
    : [text, ' ', h('code', null, address)];
}
