import { askModel } from '../../../samples.ts';

export const config = { description: 'Needs sampling.' };

export default function route() {
  return askModel('answer', 'Say hello');
}
