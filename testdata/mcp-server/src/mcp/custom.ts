import { McpServer } from '@modelcontextprotocol/server';

console.log('noise from a custom entry');

export default function createServer() {
  const server = new McpServer({ name: 'custom', version: '1.0.0' });
  server.registerTool('hello', {}, () => ({ content: [{ type: 'text', text: 'hello' }] }));
  return server;
}
