export const config = { description: 'Is there for nobody.', task: true };

export const when = () => false;

export default function route() {
  return 'ran';
}
