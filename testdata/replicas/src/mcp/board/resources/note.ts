export const config = { uriTemplate: 'board://{name}' };

export default () => 'a note';
