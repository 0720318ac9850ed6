export const config = { description: 'Gives text.' };

export default function route() {
  return 'This is a simple text response for testing.';
}
