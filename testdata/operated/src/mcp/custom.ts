import { McpServer } from '@modelcontextprotocol/server';

export default function custom() {
  const server = new McpServer({ name: 'custom', version: '1.0.0' }, { openTelemetry: true });
  server.registerTool('hello', {}, () => ({ content: [{ type: 'text', text: 'hello' }] }));
  return server;
}
