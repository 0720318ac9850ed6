import { agent } from '@agent-bundle/runtime';
import { z } from 'zod';

export default async function overwrite() {
  const { client } = await agent();
  const first = await client.elicit({
    message: 'Overwrite?',
    requestedSchema: {
      type: 'object',
      properties: {
        sure: { type: 'boolean', default: false },
        backup: { type: 'boolean' },
        mode: {
          type: 'string',
          oneOf: [
            { const: 'r', title: 'Replace it' },
            { const: 'm', title: 'Merge them' },
          ],
        },
        tell: { type: 'string', enum: ['a', 'n'], enumNames: ['Everyone', 'Nobody'] },
      },
      required: ['sure', 'backup', 'mode'],
    },
  });
  const second = await client.elicit({
    message: 'Under which name?',
    requestedSchema: z.object({ name: z.string().refine((name) => name !== 'old', 'that one is taken') }),
  });
  return `Answered ${JSON.stringify([first, second].map((answer) => answer.action === 'accept' && answer.content))}`;
}
