import { askFor } from '../../../samples.ts';

export const config = { description: 'Greets the user by name.' };

export default async function route() {
  return `Hello, ${await askFor('user_name', 'name')}!`;
}
