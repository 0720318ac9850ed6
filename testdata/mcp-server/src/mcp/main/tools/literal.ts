import { fromJsonSchema } from 'agent-bundle';

export const inputSchema = fromJsonSchema({
  type: 'object',
  properties: { sort: { enum: ['title', 'year'] }, region: { type: 'string', 'x-mcp-header': 'Region' } },
  required: ['sort'],
  additionalProperties: false,
});

export default ({ input }: ToolRouteProps<typeof inputSchema>) => `sorted by ${input.sort}`;
