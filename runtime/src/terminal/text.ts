// A document as text: Markdown for a pipe, and the same content styled for a terminal.

import { inspect, stripVTControlCharacters } from 'node:util';
import type { AgentDocument, AgentNode } from '@agent-bundle/runtime';

export function toMarkdown(document: AgentDocument): string {
  return joined(document, markdownOf);
}

export function toTerminal(document: AgentDocument, colors: boolean): string {
  return joined(document, (node) => {
    if (node.kind === 'json') {
      return inspect(node.value, { colors, depth: null, maxArrayLength: null, maxStringLength: null });
    }
    const text = printable(markdownOf(node));
    return node.kind === 'markdown' ? styled(text, colors) : text;
  });
}

/** A result that has a value and nothing to read shows its value. */
function joined({ root, value, status }: AgentDocument, show: (node: AgentNode) => string): string {
  const blocks = root.children.map(show).filter((block) => block !== '');
  if (blocks.length === 0 && value !== undefined && status === 'success') {
    blocks.push(show({ kind: 'json', value }));
  }
  return blocks.map((block) => (block.endsWith('\n') ? block : `${block}\n`)).join('\n');
}

function markdownOf(node: AgentNode): string {
  switch (node.kind) {
    case 'text':
    case 'markdown':
    case 'context':
      return node.text;
    case 'json':
      // No line of JSON starts with a backtick, so nothing in it can close the fence.
      return `\`\`\`json\n${JSON.stringify(node.value, null, 2)}\n\`\`\``;
    case 'image':
    case 'audio':
      return `[${node.mimeType}, ${Buffer.byteLength(node.data, 'base64')} bytes]`;
    case 'binary':
      return `[${Buffer.byteLength(node.data, 'base64')} bytes; redirect the output to save them]`;
    case 'resource': {
      const link = `[${node.name.replace(/[[\]\\]/g, '\\$&')}](${node.uri.replace(/[()\s]/g, escapeInLink)})`;
      return node.text === undefined ? link : `${link}\n\n${node.text}`;
    }
    case 'progress':
    case 'error':
      return ''; // These go to stderr.
  }
}

function escapeInLink(character: string): string {
  return /\s/.test(character) ? encodeURIComponent(character) : `\\${character}`;
}

/** Replaces the control characters with which a result's text could drive the terminal. */
export function printable(text: string): string {
  return text.replaceAll('\r\n', '\n').replace(/[^\P{Cc}\n\t]/gu, '\ufffd');
}

/** Turns headings, bold and code into styles, and lines up tables. Other Markdown reads well as it is. */
function styled(markdown: string, colors: boolean): string {
  const style = (on: number, off: number, text: string) => (colors ? `\x1b[${on}m${text}\x1b[${off}m` : text);
  const inline = (text: string) =>
    text.replace(/`([^`\n]+)`|\*\*([^*\n]+)\*\*|^#{1,6} +(.+)$/gm, (_, code, bold, heading) =>
      code ? style(36, 39, code) : style(1, 22, bold ?? heading),
    );
  // Splitting on a captured fence leaves the code at the odd places.
  return markdown
    .split(/^```.*\n([\s\S]*?)^```$\n?/m)
    .map((part, index) =>
      index % 2 === 1 ? part.replace(/^(?=.)/gm, '  ') : inline(part).replace(table, aligned),
    )
    .join('');
}

const table = /^\|.*\|\n\|[ :|-]+\|(?:\n\|.*\|)*$/gm;

function aligned(markdown: string): string {
  const [head = [], , ...body] = markdown.split('\n').map((row) =>
    row
      .slice(1, -1)
      .split(/(?<!\\)\|/)
      .map((cell) => cell.trim().replaceAll('\\|', '|')),
  );
  const width = (cell = '') => stripVTControlCharacters(cell).length;
  const widths = head.map((name, i) =>
    body.reduce((widest, row) => Math.max(widest, width(row[i])), width(name)),
  );
  const line = (row: string[]) =>
    row.map((cell, i) => cell + ' '.repeat(Math.max((widths[i] ?? 0) - width(cell), 0)));
  const rule = widths.map((size) => '-'.repeat(size));
  return [head, rule, ...body].map((row) => line(row).join('  ').trimEnd()).join('\n');
}
