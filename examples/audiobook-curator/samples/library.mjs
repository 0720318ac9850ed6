// A small library of tagged WAV files.
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

const RATE = 8000;

const books = [
  { author: 'Jane Austen', title: 'Persuasion', seconds: [2, 3] },
  { author: 'Jules Verne', title: 'Voyage au centre de la Terre', seconds: [4] },
  { author: 'Mary Shelley', title: 'Frankenstein', seconds: [1, 2, 3] },
];

/**
 * @param {string} id
 * @param {Buffer[]} parts
 */
function chunk(id, ...parts) {
  const body = Buffer.concat(parts);
  const header = Buffer.alloc(8);
  header.write(id);
  header.writeUInt32LE(body.length, 4);
  return Buffer.concat([header, body, Buffer.alloc(body.length % 2)]);
}

/**
 * A tone in 8-bit mono PCM.
 * @param {number} seconds
 * @param {Record<string, string>} tags RIFF INFO fields
 */
export function wav(seconds, tags) {
  const format = Buffer.alloc(16);
  format.writeUInt16LE(1, 0); // PCM
  format.writeUInt16LE(1, 2); // channels
  format.writeUInt32LE(RATE, 4); // samples a second
  format.writeUInt32LE(RATE, 8); // bytes a second
  format.writeUInt16LE(1, 12); // bytes a sample
  format.writeUInt16LE(8, 14); // bits a sample
  const info = Object.entries(tags).map(([id, text]) => chunk(id, Buffer.from(`${text}\0`)));
  const samples = Array.from({ length: seconds * RATE }, (_, i) => 128 + 40 * Math.sin(i / 3));
  return chunk(
    'RIFF',
    Buffer.from('WAVE'),
    chunk('fmt ', format),
    chunk('LIST', Buffer.from('INFO'), ...info),
    chunk('data', Buffer.from(samples)),
  );
}

/** @param {string} library */
export function writeSamples(library) {
  for (const { author, title, seconds } of books) {
    const folder = join(library, author, title);
    mkdirSync(folder, { recursive: true });
    for (const [index, length] of seconds.entries()) {
      const track = index + 1;
      const tags = { INAM: `Chapter ${track}`, IART: author, IPRD: title, ITRK: String(track) };
      writeFileSync(join(folder, `0${track}.wav`), wav(length, tags));
    }
  }
}
