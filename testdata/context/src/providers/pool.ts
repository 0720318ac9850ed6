export const config = { lifetime: 'process' } satisfies ProviderConfig;

export default function openPool() {
  console.error('the pool opens');
  return { uses: 0 };
}

export function dispose({ uses }: { uses: number }) {
  console.error(`the pool closes after ${uses} uses`);
}
