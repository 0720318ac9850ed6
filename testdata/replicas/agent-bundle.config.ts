import { defineConfig } from 'agent-bundle/config';

export default defineConfig({ plugin: { name: 'team-board' }, store: 'postgres' });
