export const config = { description: 'Can be subscribed to.', uri: 'test://watched-resource' };

export default function route() {
  return 'Watched.';
}
