// The `agent-bundle/config` module.

import type * as Public from 'agent-bundle/config';

export const defineConfig: typeof Public.defineConfig = (config) => config;
