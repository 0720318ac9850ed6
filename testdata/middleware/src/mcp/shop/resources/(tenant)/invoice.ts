import { z } from 'zod';

export const config = { uriTemplate: 'invoices://{tenant}/{id}' } satisfies ResourceConfig;
export const resultSchema = z.object({ cents: z.number() });
export const complete = {
  id(typed: string) {
    console.error(`completing ${typed}`);
    return typed === 'throw' ? Promise.reject(new Error('select secret')) : ['a1', 'b2'];
  },
};
export default () => ({ cents: 1 });
