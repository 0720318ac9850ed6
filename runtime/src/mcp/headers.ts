// The SDK's HTTP handler checks a call's `Mcp-Param-*` headers against its arguments, but only for a tool that
// is registered. So a tool that declares such headers is registered, for its schema alone.

import type { McpServer, StandardSchemaWithJSON, Tool } from '@modelcontextprotocol/server';
import type { Connection } from './service.ts';

/** Gives the function to call on a new server, before its own handlers take the place of the SDK's. */
export function headerDeclarer(tools: readonly Tool[]): (server: McpServer, connection: Connection) => void {
  let declarers: Map<string, Tool[]> | undefined;
  return (server, { transport, context, onceAvailable }) => {
    if (transport !== 'http' || context.era !== 'modern' || onceAvailable) {
      return;
    }
    declarers ??= new Map(tools.map((tool) => [tool.name, declaresHeaders(tool) ? [tool] : []]));
    // Register only the tool that `Mcp-Name` names: the SDK has checked it against the call. If the header is
    // encoded, it matches no name here, so register them all.
    const headers = context.requestInfo?.headers;
    if ((headers?.get('mcp-method') ?? 'tools/call') === 'tools/call') {
      const called = declarers.get(headers?.get('mcp-name') ?? '') ?? [...declarers.values()].flat();
      for (const tool of called) {
        server.registerTool(tool.name, { inputSchema: schemaOf(tool) }, () => ({ content: [] }));
      }
    }
  };
}

function declaresHeaders({ inputSchema }: Tool): boolean {
  return JSON.stringify(inputSchema).includes('"x-mcp-header"');
}

/** The pipeline checks the input, so this schema only describes it. */
function schemaOf({ inputSchema }: Tool): StandardSchemaWithJSON {
  const jsonSchema = { input: () => inputSchema, output: () => inputSchema };
  return { '~standard': { version: 1, vendor: 'routec', jsonSchema, validate: (value) => ({ value }) } };
}
