// The diagnostics of the latest attempt to build.

import type { Catalog, Problem, Span } from '../catalog.ts';
import { type Child, h } from '../dom.ts';
import { badge, card, empty, page } from '../show/parts.ts';

const mostShown = 200;

export function problemsPage({ problems, build }: Catalog): HTMLElement {
  const errors = problems.filter(({ severity }) => severity === 'error');
  const sorted = [...errors, ...problems.filter(({ severity }) => severity !== 'error')];
  const failure = build
    ? 'The source does not build, so the last good build keeps serving.'
    : 'The source does not build yet. Routes appear as soon as it does.';
  return page(
    'Problems',
    errors.length > 0 ? failure : 'What the compiler has to say of the source as it is now.',
    problems.length === 0 && empty('No problems', 'The source builds without a warning.'),
    sorted.slice(0, mostShown).map(problemCard),
    problems.length > mostShown &&
      h('p.quiet', null, `The terminal has the other ${problems.length - mostShown}.`),
  );
}

function problemCard(problem: Problem): HTMLElement {
  const { severity, code, message, hint, notes = [] } = problem;
  return card(
    [
      badge(severity === 'error' ? 'bad' : 'warn', severity),
      h('span.path', null, placeOf(problem)),
      h('code.status', null, code),
    ],
    h(
      `div.panel.stack.${severity === 'error' ? 'bad' : 'warn'}`,
      null,
      h('p.plain.message', null, withCode(message)),
      quote(problem),
      notes.map((note) => [h('p.quiet', null, `${placeOf(note)}: ${note.message}`), quote(note)]),
      hint && h('p.plain', null, h('strong', null, 'What to do: '), withCode(hint)),
    ),
  );
}

function withCode(text: string): Child {
  return text.split(/`([^`]+)`/).map((part, index) => (index % 2 === 0 ? part : h('code', null, part)));
}

function placeOf({ file, line, column }: Span): string {
  return [file, line, column].filter(Boolean).join(':');
}

/** The source line, with the span marked. Columns count characters, not UTF-16 units. */
function quote({ lineText, line, column = 1, length = 1, skipped = 0 }: Span): Child {
  const characters = [...(lineText ?? '')];
  const start = column - 1 - skipped;
  const part = (from: number, to?: number) => characters.slice(from, to).join('');
  const marked = h('mark', null, part(start, start + length) || ' ');
  return (
    lineText &&
    h(
      'pre.code',
      null,
      h('span.token-comment', null, `${line}  `),
      part(0, start),
      marked,
      part(start + length),
    )
  );
}
