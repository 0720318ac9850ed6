import { defineConfig } from 'agent-bundle/config';

export default defineConfig({
  plugin: { name: 'operated', version: '1.2.3' },
  targets: ['claude'],
  external: ['pg'],
});
