// Help text, from the route table alone: printing it loads no route.

import { type Signature, signatureOf } from './arguments.ts';
import { aliasesOf, type Command } from './commands.ts';
import { type Flag, isSwitch, type Shape } from './flags.ts';

type Row = [term: string, meaning: string];

const builtIn: [name: string, ...Row][] = [
  ['input', '--input <json>', 'The input as one JSON object, or - to read it from stdin.'],
  ['json', '--json', 'Print the result as JSON.'],
  ['ndjson', '--ndjson', 'Print progress and then the result, as one JSON object a line.'],
];

export function helpFor(command: Command, description = summaryOf(command)): string {
  const name = command.words.join(' ');
  const signature = command.route && signatureOf(command.route);
  const usages = [
    ...(signature ? [[name, ...signature.positionals.map(placeOf), '[options]'].join(' ')] : []),
    ...(command.children.size > 0 ? [`${name} <command>`] : []),
  ];
  const options: Row[] = [...(signature ? optionRows(signature) : []), ['-h, --help', 'Show this help.']];
  if (command.words.length === 1) {
    options.push(['--version', 'Show the version.']);
  }
  const sections = [
    `Usage: ${usages.join('\n       ')}`,
    description,
    aliasesOf(command).length > 0 ? `Aliases: ${aliasesOf(command).join(', ')}` : '',
    section('Commands', commandRows(command, command.words.length)),
    section('Arguments', signature?.positionals.map((flag): Row => [flag.name, meaningOf(flag)]) ?? []),
    section('Options', options),
  ];
  return `${sections.filter(Boolean).join('\n\n')}\n`;
}

function summaryOf({ route }: Command): string {
  return route?.config.description ?? route?.config.title ?? '';
}

/** A row of help for each command below this one, at any depth, so that a group shows what is in it. */
function commandRows(command: Command, skip: number): Row[] {
  const children = [...command.children].sort(([a], [b]) => (a < b ? -1 : 1));
  return children.flatMap(([, child]) => {
    const own: Row = [child.words.slice(skip).join(' '), summaryOf(child).split('\n')[0] ?? ''];
    return [...(child.route ? [own] : []), ...commandRows(child, skip)];
  });
}

function placeOf(flag: Flag): string {
  const name = flag.item ? `${flag.name}...` : flag.name;
  return flag.required ? `<${name}>` : `[${name}]`;
}

function optionRows({ flags, positionals }: Signature): Row[] {
  const own = flags
    .filter((flag) => !positionals.includes(flag))
    .map((flag): Row => [termOf(flag), meaningOf(flag)]);
  const free = builtIn.filter(([name]) => !flags.some((flag) => flag.name === name));
  return [...own, ...free.map(([, ...row]) => row)];
}

function termOf(flag: Flag): string {
  if (isSwitch(flag)) {
    return flag.default === true ? `--[no-]${flag.name}` : `--${flag.name}`;
  }
  return `--${flag.name} <${kindOf(flag.item ?? flag)}>`;
}

function kindOf({ types, choices }: Shape): string {
  const kinds = [...types].map((type) => (type === 'object' || type === 'array' ? 'json' : type));
  return (choices?.map(String) ?? [...new Set(kinds)]).filter((kind) => kind !== 'null').join('|') || 'value';
}

function meaningOf(flag: Flag): string {
  const notes = [
    flag.required && 'required',
    flag.item && 'repeatable',
    flag.default !== undefined && `default: ${JSON.stringify(flag.default)}`,
  ].filter(Boolean);
  return [flag.description, notes.length > 0 && `(${notes.join(', ')})`].filter(Boolean).join(' ');
}

function section(title: string, rows: readonly Row[]): string {
  const width = Math.max(...rows.map(([term]) => term.length));
  const lines = rows.map(([term, meaning]) => `  ${term.padEnd(width)}  ${meaning}`.trimEnd());
  return rows.length > 0 ? [`${title}:`, ...lines].join('\n') : '';
}
