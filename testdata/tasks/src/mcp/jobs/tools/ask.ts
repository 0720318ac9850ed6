import { askName } from '../../../work.ts';

export const config = { description: 'Asks two things at once, and then a third.', task: true };

export default async function route() {
  console.error('began to ask');
  const names = await Promise.all([askName('First?', 'first'), askName('Second?', 'second')]);
  return [...names, await askName('Third?', 'first')].join(' ');
}
