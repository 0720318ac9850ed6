// The text of the generated projects. Every contender gets the same fields, descriptions and handlers.

export const toolName = (index: number) => `tool_${index}`;
export const description = (index: number) => `Looks up records in collection ${index}.`;
export const fields = ['query', 'limit', 'exact', 'order'];
export const sampleInput = { query: 'dune', limit: 3, exact: true, order: 'newest' };
export const expectedAnswer = (index: number) => `collection ${index}: 3 newest for dune`;

function shape(index: number): string {
  return `{
  query: z.string().describe('What to look for in collection ${index}'),
  limit: z.number().int().min(1).max(${100 + index}).describe('How many records to give'),
  exact: z.boolean().optional().describe('Whether to match whole words'),
  order: z.enum(['newest', 'oldest']).describe('Which records come first'),
}`;
}

function body(index: number): string {
  return `const query = input.exact ? input.query : input.query.toLowerCase();
  const answer = \`collection ${index}: \${input.limit} \${input.order} for \${query}\`;`;
}

/** A routec route. The SDK's server registers these very files. */
export function routeTool(index: number, result = 'answer', imports = ''): string {
  return `${imports}import { z } from 'zod';

export const config = { description: '${description(index)}' };

export const inputSchema = z.object(${shape(index)});

export default async function ({ input }: { input: z.infer<typeof inputSchema> }) {
  ${body(index)}
  return ${result};
}
`;
}

const agentImport = "import { Agent } from '@agent-bundle/runtime';\n";

export function renderedTool(index: number): string {
  return routeTool(index, '<Agent.Result><Agent.Text>{answer}</Agent.Text></Agent.Result>', agentImport);
}

export function renderedHook(config: object): string {
  return `${agentImport}
export const config = ${JSON.stringify(config)};

export default function Hook({ canonical }: EventRouteProps) {
  return <Agent.Context>{canonical.provenance.runtime} saw {canonical.payload.sessionId?.value}</Agent.Context>;
}
`;
}

export function xmcpTool(index: number): string {
  return `import type { InferSchema, ToolMetadata } from 'xmcp';
import { z } from 'zod';

export const metadata: ToolMetadata = { name: '${toolName(index)}', description: '${description(index)}' };

export const schema = ${shape(index)};

export default async function (input: InferSchema<typeof schema>) {
  ${body(index)}
  return answer;
}
`;
}

/**
 * Types go unchecked, as in `routec build`. With `eager`, rspack makes no chunk for each tool: without it, 1,000
 * tools take minutes.
 */
export function xmcpConfig(eager: boolean, transport: 'stdio' | 'http'): string {
  const bundler = `
  bundler: (config) => ({
    ...config,
    module: { ...config.module, parser: { javascript: { dynamicImportMode: 'eager' } } },
  }),`;
  return `export default {
  ${transport}: true,
  typescript: { skipTypeCheck: true },
  paths: { tools: 'src/tools', prompts: false, resources: false },${eager ? bundler : ''}
};
`;
}

/** The SDK's `createServer()`. `handler` is the code of each tool's callback, in which `call(input)` runs the route. */
export function sdkFactory(indexes: readonly number[], handler = 'call'): string {
  const imports = indexes.map(
    (i) => `import * as ${toolName(i)} from './src/mcp/s0/tools/${toolName(i)}.ts';`,
  );
  return `import { McpServer } from '@modelcontextprotocol/server';
${imports.join('\n')}

const tools = { ${indexes.map(toolName).join(', ')} };

function createServer() {
  const server = new McpServer({ name: 'bench', version: '1.0.0' });
  for (const [name, { config, inputSchema, default: handle }] of Object.entries(tools)) {
    const call = async (input) => ({ content: [{ type: 'text', text: await handle({ input }) }] });
    server.registerTool(name, { ...config, inputSchema }, ${handler});
  }
  return server;
}
`;
}

export function sdkServer(indexes: readonly number[]): string {
  return `import { serveStdio } from '@modelcontextprotocol/server/stdio';
${sdkFactory(indexes)}
serveStdio(createServer);
`;
}
