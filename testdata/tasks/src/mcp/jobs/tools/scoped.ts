export const config = { description: 'Needs a scope.', task: true, scopes: ['jobs:write'] };

export default function route() {
  return 'ran';
}
