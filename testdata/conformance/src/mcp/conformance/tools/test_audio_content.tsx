import { Agent } from '@agent-bundle/runtime';
import { wav } from '../../../samples.ts';

export const config = { description: 'Gives audio.' };

export default function route() {
  return <Agent.Audio data={wav} mimeType="audio/wav" />;
}
