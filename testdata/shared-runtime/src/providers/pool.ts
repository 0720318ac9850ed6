export const config = { lifetime: 'process' } satisfies ProviderConfig;

export default function pool() {
  return { open: true };
}

export function dispose(value: { open: boolean }) {
  value.open = false;
}
