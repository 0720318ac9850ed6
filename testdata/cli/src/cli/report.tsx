import { setTimeout } from 'node:timers/promises';
import { Agent } from '@agent-bundle/runtime';
import { Suspense } from 'react';

async function Body() {
  await setTimeout(50);
  return <Agent.Markdown>{'**Two** books\n\n| Title | N |\n|---|---|\n| Emma \x1b[2J | 1 |'}</Agent.Markdown>;
}

export default function Report() {
  console.log('chatter');
  return (
    <Agent.Result value={{ books: 2 }}>
      <Suspense fallback={<Agent.Progress completed={1} total={2} message="Counting" />}>
        <Body />
      </Suspense>
    </Agent.Result>
  );
}
