export const config = { description: 'Gives more than a task may keep.', task: true };

export default function route() {
  return 'x'.repeat(9 * 1024 * 1024);
}
