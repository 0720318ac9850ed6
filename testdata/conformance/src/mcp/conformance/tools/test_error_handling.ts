export const config = { description: 'Always throws.' };

export default function route() {
  throw new Error('This tool intentionally returns an error for testing');
}
