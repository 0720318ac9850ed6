export const config = {
  targets: ['claude', 'codex', 'cursor'],
  tools: ['shell'],
  outcomes: ['continue', 'ask', 'deny'],
} satisfies EventConfig;

export default function guard({ canonical }: EventRouteProps<'tool/before'>) {
  const command = String(canonical.payload.toolInput?.value.command);
  if (command === 'crash') {
    throw new Error('the guard broke');
  }
  return { outcome: { 'rm -r build': 'deny', 'git push': 'ask' }[command] ?? 'continue', reason: command };
}
