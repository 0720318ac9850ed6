export const config = { uri: 'open://notice' };

export default () => 'For all.';
