export const config = { lifetime: 'process' } satisfies ProviderConfig;

export const tills: { price: number; open: boolean }[] = [];

export default function openTill() {
  const till = { price: 5, open: true };
  tills.push(till);
  return till;
}

export function dispose(till: { open: boolean }) {
  till.open = false;
}
