import { agent } from '@agent-bundle/runtime';

export const config = { description: 'Asks with each form of enum.' };

const options = ['option1', 'option2', 'option3'];
const titled = [1, 2, 3].map((n) => ({ const: `value${n}`, title: `Choice ${n}` }));
const requestedSchema = {
  type: 'object',
  properties: {
    untitledSingle: { type: 'string', enum: options },
    titledSingle: { type: 'string', oneOf: titled },
    legacyEnum: { type: 'string', enum: ['opt1', 'opt2', 'opt3'], enumNames: ['One', 'Two', 'Three'] },
    untitledMulti: { type: 'array', items: { type: 'string', enum: options } },
    titledMulti: { type: 'array', items: { anyOf: titled } },
  },
};

export default async function route() {
  const { client } = await agent();
  const { action, content } = await client.elicit({ message: 'Please fill this in.', requestedSchema });
  return `Elicitation completed: action=${action}, content=${JSON.stringify(content)}`;
}
