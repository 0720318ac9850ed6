// Built manifests against the JSON Schemas that the hosts publish. Their patterns need JavaScript's RegExp.

import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { Ajv } from 'ajv';
import { Ajv2020 } from 'ajv/dist/2020.js';
import { build } from './support/build.ts';

const schemas = process.env.ROUTEC_HOST_SCHEMAS;
const read = (...path: string[]) => JSON.parse(readFileSync(join(...path), 'utf8'));

test("manifests fit the hosts' schemas", { skip: !schemas && 'ROUTEC_HOST_SCHEMAS is not set' }, async () => {
  const dist = await build('testdata/manifests');
  for (const [Validator, file, schema] of [
    [Ajv2020, 'portable/plugin.json', 'portable/plugin'],
    [Ajv2020, 'portable/mcp.json', 'portable/mcp'],
    [Ajv, 'cursor/.cursor-plugin/plugin.json', 'cursor/plugin'],
    [Ajv, 'cursor/.cursor-plugin/marketplace.json', 'cursor/marketplace'],
  ]) {
    const validate = new Validator({ strict: false, validateFormats: false }).compile(
      read(schemas, `${schema}.schema.json`),
    );
    const manifest = read(dist, file);
    assert.ok(validate(manifest), `${file}: ${JSON.stringify(validate.errors)}`);
    assert.equal(validate({ ...manifest, invented: true }), false);
  }
});
