import { askFor } from '../../../samples.ts';

export const config = { description: 'Asks for confirmation.' };

export default async function route() {
  return `state-ok: ${await askFor('confirm', 'ok', 'boolean')}`;
}
