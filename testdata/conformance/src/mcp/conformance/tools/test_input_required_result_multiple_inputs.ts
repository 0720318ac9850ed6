import { agent } from '@agent-bundle/runtime';
import { askFor, askModel } from '../../../samples.ts';

export const config = { description: 'Asks three things at once.' };

export default async function route() {
  const { client } = await agent();
  const [name, greeting, roots] = await Promise.all([
    askFor('user_name', 'name'),
    askModel('greeting', 'Generate a greeting'),
    client.roots({ key: 'client_roots' }),
  ]);
  return { name, greeting, roots };
}
