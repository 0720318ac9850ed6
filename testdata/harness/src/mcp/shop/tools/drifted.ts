import { fromJsonSchema } from 'agent-bundle';

export const inputSchema = fromJsonSchema({ type: 'object' });

export default () => 'ran';
