export const config = { description: 'One message.' };

export default function route() {
  return 'This is a simple prompt for testing.';
}
