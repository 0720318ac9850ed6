import { defineConfig } from 'agent-bundle/config';

// The tests of the Workbench's runs lay these files over testdata/dev.
export default defineConfig({ plugin: { name: 'shop' }, targets: ['portable', 'claude'] });
