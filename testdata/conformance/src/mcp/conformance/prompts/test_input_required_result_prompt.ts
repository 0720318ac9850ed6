import { askFor } from '../../../samples.ts';

export const config = { description: 'Asks for its context.' };

export default async function route() {
  return `Work in this context: ${await askFor('user_context', 'context')}`;
}
