import { askModel } from '../../../samples.ts';

export const config = { description: 'Asks the model a question.' };

export default function route() {
  return askModel('capital_question', 'What is the capital of France?');
}
