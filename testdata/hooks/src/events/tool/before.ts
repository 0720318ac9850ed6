export { default } from '../../lib/obey.tsx';

export const config = { tools: ['shell', 'mcp', 'claude:Web.Fetch'], outcomes: ['allow', 'ask', 'deny'] };
