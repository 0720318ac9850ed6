export const config = { description: 'Throws.', task: true };

export default function route() {
  throw new Error('The job failed.');
}
