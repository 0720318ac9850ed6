import { Agent } from '@agent-bundle/runtime';
import { png } from '../../../samples.ts';

export const config = { description: 'Gives an image.' };

export default function route() {
  return <Agent.Image data={png} mimeType="image/png" />;
}
