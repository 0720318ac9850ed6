// Writes a small library of tagged WAV files: node samples/make.mjs DIR
import { writeSamples } from './library.mjs';

const library = process.argv[2];
if (!library) {
  console.error('usage: node samples/make.mjs DIR');
  process.exit(2);
}
writeSamples(library);
