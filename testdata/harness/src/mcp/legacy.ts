import { McpServer } from '@modelcontextprotocol/server';
import { useState } from 'react';

export default function createServer() {
  const server = new McpServer({ name: 'legacy', version: '1.0.0' });
  server.registerTool('react', {}, () => ({ content: [{ type: 'text', text: typeof useState }] }));
  return server;
}
