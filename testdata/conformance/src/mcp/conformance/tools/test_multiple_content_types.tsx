import { Agent } from '@agent-bundle/runtime';
import { png } from '../../../samples.ts';

export const config = { description: 'Gives three kinds of content.' };

export default function route() {
  return (
    <>
      <Agent.Text>Multiple content types test:</Agent.Text>
      <Agent.Image data={png} mimeType="image/png" />
      <Agent.Resource
        uri="test://mixed-content-resource"
        name="mixed"
        mimeType="application/json"
        text={JSON.stringify({ test: 'data', value: 123 })}
      />
    </>
  );
}
