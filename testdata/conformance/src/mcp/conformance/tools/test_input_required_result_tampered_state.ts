import { askFor } from '../../../samples.ts';

export const config = { description: 'Asks for confirmation.' };

export default async function route() {
  return `Confirmed: ${await askFor('confirm', 'ok', 'boolean')}`;
}
