import { setTimeout as delay } from 'node:timers/promises';
import { Agent, useAgent } from '@agent-bundle/runtime';
import { Suspense } from 'react';

function Route() {
  return useAgent().invocation.routeId;
}

async function Inner() {
  await delay(30);
  return <Agent.Text>inner</Agent.Text>;
}

async function Outer() {
  await delay(30);
  return (
    <Suspense fallback={<Agent.Progress completed={2} total={2} message="inner" />}>
      <Inner />
    </Suspense>
  );
}

async function Throws(): Promise<never> {
  await delay(1);
  throw new Error('the component broke');
}

function Deep({ levels }: { levels: number }) {
  return <Agent.Text>{levels > 0 ? <Deep levels={levels - 1} /> : 'bottom'}</Agent.Text>;
}

const rows = (count: number) => Array.from({ length: count }, (_, row) => `row ${row}`);

const samples = {
  all: () => (
    <Agent.Result value={{ at: new Date(0) }} metadata={{ 'sample/trace': 7 }}>
      <Agent.Text>
        I am <Route />
        {null}, {1}
      </Agent.Text>
      <Agent.Markdown>**$1**</Agent.Markdown>
      <Agent.Context>context</Agent.Context>
      <Agent.Json value={[1, '$2']} />
      <Agent.Image data={new Uint8Array([1, 2, 3])} mimeType="image/png" />
      <Agent.Audio data="AQID" mimeType="audio/wav" />
      <Agent.Resource uri="sample://link" name="link" />
      <Agent.Resource uri="sample://text" name="text" mimeType="text/plain" text="" />
    </Agent.Result>
  ),
  value: () => <Agent.Result value={{ only: true }} />,
  streamed: () => (
    <Suspense fallback={<Agent.Progress completed={1} total={2} message="outer" />}>
      <Outer />
    </Suspense>
  ),
  rows: () => rows(2000).map((row) => <Agent.Text key={row}>{row}</Agent.Text>),
  long: () => <Agent.Text>{'é😀\n'.repeat(50_000)}</Agent.Text>,
  error: () => <Agent.Error code="no-book">No such book.</Agent.Error>,
  throws: () => (
    <Suspense>
      <Throws />
    </Suspense>
  ),
  html: () => <div>text</div>,
  deep: () => <Deep levels={300} />,
  many: () => rows(200_001).map((row) => <Suspense key={row} />),
  huge: () => <Agent.Text>{'x'.repeat(33 * 1024 * 1024)}</Agent.Text>,
};

export default ({ input }: { input: { sample: keyof typeof samples } }) => samples[input.sample]();
