import { execFileSync } from 'node:child_process';
import { defineConfig } from '@rstest/core';

execFileSync(process.env.ROUTEC ?? 'routec', ['test', '--harness', 'node_modules/.routec'], {
  stdio: 'inherit',
});

const harness = new URL('node_modules/.routec/harness/index.mjs', import.meta.url).href;

export default defineConfig({ output: { externals: { 'agent-bundle/test': `module ${harness}` } } });
