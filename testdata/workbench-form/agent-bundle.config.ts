import { defineConfig } from 'agent-bundle/config';

export default defineConfig({ plugin: { name: 'desk' }, targets: ['portable', 'claude'] });
