// Prints what a handler changes in its process: once it is imported, and once it has answered.

import fs from 'node:fs';

const state = () =>
  JSON.stringify({
    listeners: process.eventNames().map((name) => [String(name), process.listenerCount(name)]),
    own: [process.stdout, process.stderr].map((stream) => [stream.fd, Object.hasOwn(stream, 'write')]),
    sameFs: fs.writeSync === writeSync,
    cwd: process.cwd(),
  });
const { writeSync } = fs;
state(); // Opening the streams adds listeners.
const before = state();
const { shop } = await import('./handlers.mjs');
const imported = { exports: Object.keys(shop), same: state() === before };
console.error('imported');
const first = await shop.fetch(new Request('http://localhost/healthz')).then(({ status }) => status, String);
const same = state() === before;
await shop.close();
const closed = (await shop.fetch(new Request('http://localhost/mcp'))).status;
console.log(JSON.stringify({ imported, first, same, closed }));
