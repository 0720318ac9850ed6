import { agent } from '@agent-bundle/runtime';

export const config = { description: 'Asks with a default for each primitive type.' };

const requestedSchema = {
  type: 'object',
  properties: {
    name: { type: 'string', default: 'John Doe' },
    age: { type: 'integer', default: 30 },
    score: { type: 'number', default: 95.5 },
    status: { type: 'string', enum: ['active', 'inactive', 'pending'], default: 'active' },
    verified: { type: 'boolean', default: true },
  },
};

export default async function route() {
  const { client } = await agent();
  const { action, content } = await client.elicit({ message: 'Please fill this in.', requestedSchema });
  return `Elicitation completed: action=${action}, content=${JSON.stringify(content)}`;
}
