import { Agent, agent } from '@agent-bundle/runtime';

/** Tells the model the notices that this event admitted, and acknowledges them. */
export async function Deliveries() {
  const { notices } = await agent();
  const texts: string[] = [];
  for (const { notice } of (await notices?.read()) ?? []) {
    texts.push(...notice.content.root.children.flatMap((node) => (node.kind === 'text' ? node.text : [])));
    await notices?.acknowledge(notice.id);
  }
  return texts.length > 0 && <Agent.Context>{texts.join('\n')}</Agent.Context>;
}
