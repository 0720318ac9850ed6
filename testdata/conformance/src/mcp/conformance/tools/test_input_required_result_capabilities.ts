import { agent } from '@agent-bundle/runtime';
import { askFor, askModel } from '../../../samples.ts';

export const config = { description: 'Asks only what the client can answer.' };

export default async function route() {
  const { client } = await agent();
  const answers = await Promise.all([
    client.capabilities.elicitation && askFor('user_name', 'name'),
    client.capabilities.sampling && askModel('greeting', 'Generate a greeting'),
  ]);
  return { answers };
}
