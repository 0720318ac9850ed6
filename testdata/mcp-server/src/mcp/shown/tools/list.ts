import { z } from 'zod';

export const config = { app: 'panel', _meta: { ui: { visibility: ['model'] } } } satisfies ToolConfig;
export const resultSchema = z.array(z.string());

export default () => ['Emma'];
