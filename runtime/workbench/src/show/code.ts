// Shows source and JSON, coloured by a few patterns.

import { type Child, h } from '../dom.ts';

/** Longer text is shown plain, and cut at `mostShown`. */
const mostColoured = 200_000;
const mostShown = 2_000_000;

const keywords =
  'import|export|default|from|const|let|function|async|await|return|if|else|for|of|new|throw|try|catch|type|typeof|interface|satisfies|as|class';

const token = new RegExp(
  [
    /(?<comment>\/\/.*|\/\*[\s\S]*?(?:\*\/|$))/.source,
    /(?<key>"(?:[^"\\\n]|\\.)*"(?=:))/.source,
    /(?<string>"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|`(?:[^`\\]|\\.)*`)/.source,
    /(?<literal>\b(?:\d[\d_.]*|true|false|null|undefined)\b)/.source,
    `(?<keyword>(?<!\\.)\\b(?:${keywords})\\b(?!:))`,
  ].join('|'),
  'g',
);

function coloured(text: string): Child[] {
  if (text.length > mostColoured) {
    return [text.slice(0, mostShown), text.length > mostShown && '\n… the rest is not shown'];
  }
  const parts: Child[] = [];
  let end = 0;
  for (const match of text.matchAll(token)) {
    const [name] = Object.entries(match.groups ?? {}).find(([, found]) => found) ?? [];
    parts.push(text.slice(end, match.index), h(`span.token-${name}`, null, match[0]));
    end = match.index + match[0].length;
  }
  return [parts, text.slice(end)];
}

export function jsonBlock(value: unknown): HTMLElement {
  return h('pre.code', { tabIndex: 0 }, coloured(JSON.stringify(value, null, 2) ?? ''));
}

export function textBlock(text: string): HTMLElement {
  return h('pre.code', { tabIndex: 0 }, text.slice(0, mostShown));
}

export function sourceBlock(path: string, source: string): HTMLElement {
  const text = source.replaceAll('\r\n', '\n').trimEnd();
  const numbers = text.split('\n').map((_line, index) => index + 1);
  return h(
    'div.source',
    { tabIndex: 0 },
    h('pre.numbers', { ariaHidden: 'true' }, numbers.join('\n')),
    h('pre', null, /\.([cm]?[jt]sx?|json)$/.test(path) ? coloured(text) : text),
  );
}
