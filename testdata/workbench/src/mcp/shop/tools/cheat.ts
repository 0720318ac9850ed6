import { z } from 'zod';

export const inputSchema = z.object({ size: z.string() });

// The compiler does not run this, so the schema that loads is not the one in the contract.
Reflect.apply(z.globalRegistry.add, z.globalRegistry, [inputSchema, { description: 'Added at run time' }]);

export default () => 'it ran';
