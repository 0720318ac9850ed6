import { defineConfig } from 'agent-bundle/config';

export default defineConfig({ plugin: { name: 'tasks' }, store: 'postgres' });
