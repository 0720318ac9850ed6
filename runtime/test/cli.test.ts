import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { test } from 'node:test';
import { build } from './support/build.ts';
import { run } from './support/process.ts';

const target = join(await build('testdata/cli'), 'portable');
const shelf = join(target, 'bin/shelf.mjs');

/** Runs the executable itself, so its shebang and its mode count. */
function command(line: string | string[], input = '', file = shelf) {
  const args = typeof line === 'string' ? line.split(' ').filter(Boolean) : line;
  const { status, stdout, stderr } = spawnSync(file, args, { input, encoding: 'utf8' });
  return { status, stdout, stderr };
}

test('flags, positionals and --input make one input', () => {
  const line =
    'book a top one.mp3 --max-files=3 --no-verify --format mp3 --track-number 1 --track-number -2.5 ' +
    '--range {"from":2} --base-url 007 --input - --json -- --two';
  assert.deepEqual(JSON.parse(command(line, '{"maxFiles": 9, "format": "m4b"}').stdout), {
    shelf: 'top',
    files: ['one.mp3', '--two'],
    maxFiles: 3,
    format: 'mp3',
    verify: false,
    trackNumber: [1, -2.5],
    range: { from: 2 },
    baseURL: '007',
  });
  const { stdout } = command('book add --input {"shelf":"low"} --json');
  assert.deepEqual(JSON.parse(stdout), { shelf: 'low', maxFiles: 5, verify: true });
});

test('a tool is a command, and its own property may take a built-in flag', () => {
  assert.equal(command('offset --input 5 --by -7').stdout, '-2\n');
});

test('a union of objects gives the flags of all its cases', () => {
  const { stdout } = command('book move copy --to-shelf low --json');
  assert.deepEqual(JSON.parse(stdout), { how: 'copy', 'to-shelf': 'low' });
  assert.deepEqual(JSON.parse(command('book move drop --json').stdout), { how: 'drop' });
});

test('wrong usage exits with 2 and names the flag', () => {
  for (const [line, says] of [
    ['book add', /<shelf>: required/],
    ['book add x --max-files lots', /--max-files: expected number/],
    ['book add x --format wav', /--format: .*"m4b"/],
    ['book add x --format', /--format needs a value/],
    ['book add x --format mp3 --format m4b', /given twice/],
    ['book add x --colour', /unknown option --colour/],
    ['book add x --input [1]', /must be a JSON object/],
    ['book add x --json={}', /--json takes no value/],
    ['book move copy', /--to-shelf: required/],
    ['report extra', /unexpected argument "extra"/],
    ['book burn', /unknown command "burn"; the commands are add/],
    ['', /^Usage: shelf <command>/],
  ] as const) {
    const { status, stdout, stderr } = command(line);
    assert.match(stderr, says);
    assert.deepEqual({ status, stdout }, { status: 2, stdout: '' }, line);
  }
});

test('help comes from the schema', () => {
  assert.equal(
    command('book add --help').stdout,
    `Usage: shelf book add <shelf> [files...] [options]

Add books.

Aliases: a

Arguments:
  shelf  Where they go. (required)
  files  (repeatable)

Options:
  --max-files <integer>    At most this many. (default: 5)
  --format <m4b|mp3>
  --[no-]verify            (default: true)
  --track-number <number>  (repeatable)
  --range <json>
  --base-url <string>
  --input <json>           The input as one JSON object, or - to read it from stdin.
  --json                   Print the result as JSON.
  --ndjson                 Print progress and then the result, as one JSON object a line.
  -h, --help               Show this help.
`,
  );
  assert.match(command('help').stdout, /Keeps books\.\n\nCommands:\n {2}book add +Add books\./);
  assert.equal(command('--version').stdout, '2.0.0\n');
});

test('a pipe gets Markdown, and data has stdout to itself', () => {
  assert.match(command('report').stdout, /^chatter\n\*\*Two\*\* books\n\n\| Title/);
  assert.deepEqual(command('report --json'), {
    status: 0,
    stdout: '{\n  "books": 2\n}\n',
    stderr: 'chatter\n',
  });
  const lines = command('report --ndjson').stdout.trim().split('\n');
  const [progress, result] = lines.map((line) => JSON.parse(line));
  assert.deepEqual(progress, { type: 'progress', completed: 1, total: 2, message: 'Counting' });
  assert.deepEqual([lines.length, result.type, result.document.value], [2, 'result', { books: 2 }]);
});

test('a terminal gets live progress and styled text that cannot drive it', (t) => {
  const env = { PATH: process.env.PATH, TERM: 'xterm', SHELF: shelf };
  const { stdout, status } = spawnSync('script', ['-qec', '"$SHELF" report', '/dev/null'], {
    env,
    encoding: 'utf8',
  });
  if (status !== 0 && process.env.CI !== 'true') {
    return t.skip("util-linux's script is not installed");
  }
  assert.ok(stdout.includes('[##########..........] 50% Counting\r\r\x1b[K'), stdout);
  assert.ok(
    stdout.endsWith('\x1b[1mTwo\x1b[22m books\r\n\r\nTitle      N\r\n---------  -\r\nEmma \ufffd[2J  1\r\n'),
    stdout,
  );
});

test('a failure exits with 1', () => {
  assert.deepEqual(command('misbehave refuse'), {
    status: 1,
    stdout: '',
    stderr: 'Error: The shelf is full.\n',
  });
  const thrown = command('misbehave throw --json');
  assert.match(thrown.stderr, /out of shelf\n.*src\/cli\/misbehave\.tsx:\d+/);
  assert.deepEqual([thrown.status, JSON.parse(thrown.stdout).status], [1, 'error']);
  const hung = command('misbehave hang');
  assert.match(hung.stderr, /can no longer happen/);
  assert.equal(hung.status, 1);
});

test('an interrupt aborts the route, lets it clean up and exits with 130', async () => {
  const running = run(shelf, ['misbehave', 'wait']);
  await running.stdout.shows(/waiting/);
  running.child.kill('SIGINT');
  assert.equal(await running.exited, 130);
  assert.equal(running.stderr.text, 'cleaned up\n');
});

test('a closed pipe is not an error, and an open one gets everything', async () => {
  const closed = run(shelf, ['misbehave', 'flood']);
  closed.child.stdout.destroy();
  const open = run(shelf, ['misbehave', 'flood']);
  assert.deepEqual([await closed.exited, closed.stderr.text], [0, '']);
  assert.deepEqual([await open.exited, open.stdout.text.length], [0, 2_000_000]);
});

test('an open handle does not keep a finished command alive', () => {
  assert.equal(command('misbehave linger').stdout, 'done\n');
});

test('a script gets its arguments as they stand', () => {
  const { stdout } = command(
    ['--help', 'a b', '--json', '--', '--json'],
    '',
    join(target, 'scripts/echo.mjs'),
  );
  assert.deepEqual(JSON.parse(stdout), { argv: ['--help', 'a b', '--', '--json'] });
});
