// The Markdown that results mostly use: headings, lists, tables, code and emphasis. HTML, links and images
// stay as they were written, so a result can neither load nor run anything.

import { type Child, h } from '../dom.ts';
import { textBlock } from './code.ts';

const fence = /^\s*```/;
const listItem = /^\s*(?:[-*+]|\d+[.)]) +/;
const tableRow = /^\s*\|/;
const heading = /^#{1,6} +/;

export function markdown(text: string): HTMLElement {
  const lines = text.split(/\r?\n/);
  const blocks: Child[] = [];
  let at = 0;
  const takeWhile = (holds: (line: string) => boolean) => {
    const start = at;
    while (at < lines.length && holds(lines[at] as string)) {
      at++;
    }
    return lines.slice(start, at);
  };
  while (at < lines.length) {
    const line = lines[at] as string;
    if (fence.test(line)) {
      at++;
      blocks.push(textBlock(takeWhile((next) => !fence.test(next)).join('\n')));
      at++;
    } else if (listItem.test(line)) {
      blocks.push(list(takeWhile((next) => listItem.test(next))));
    } else if (tableRow.test(line)) {
      blocks.push(table(takeWhile((next) => tableRow.test(next))));
    } else if (isProse(line)) {
      blocks.push(h('p', null, inline(takeWhile(isProse).join('\n'))));
    } else {
      blocks.push(heading.test(line) && h('h4', null, inline(line.replace(heading, ''))));
      at++;
    }
  }
  return h('div.prose', null, blocks);
}

function isProse(line: string): boolean {
  return line.trim() !== '' && ![fence, listItem, tableRow, heading].some((start) => start.test(line));
}

function list(lines: string[]): HTMLElement {
  const items = lines.map((line) => h('li', null, inline(line.replace(listItem, ''))));
  const start = Number.parseInt(lines[0] ?? '', 10);
  return Number.isNaN(start) ? h('ul', null, items) : h('ol', { start }, items);
}

function table(lines: string[]): HTMLElement {
  const rows = lines
    .filter((line) => !/^[\s|:-]+$/.test(line))
    .map((line, index) => {
      const cells = line
        .trim()
        .replace(/^\||\|$/g, '')
        .split(/(?<!\\)\|/);
      return h(
        'tr',
        null,
        cells.map((cell) => h(index === 0 ? 'th' : 'td', null, inline(cell.trim()))),
      );
    });
  return h('table', null, rows);
}

function inline(text: string): Child[] {
  // The odd parts are those that matched.
  return text.split(/(\\[!-/:-@[-`{-~]|`[^`\n]+`|\*\*[^*\n]+\*\*|\*[^*\s][^*\n]*\*)/).map((part, index) => {
    if (index % 2 === 0) {
      return part;
    }
    if (part.startsWith('\\')) {
      return part.slice(1);
    }
    if (part.startsWith('**')) {
      return h('strong', null, part.slice(2, -2));
    }
    return h(part.startsWith('`') ? 'code' : 'em', null, part.slice(1, -1));
  });
}
