import { askFor } from '../../../samples.ts';

export const config = { description: 'Asks two things in turn.' };

export default async function route() {
  const name = await askFor('step1', 'name');
  const color = await askFor('step2', 'color');
  return `${name} likes ${color}.`;
}
