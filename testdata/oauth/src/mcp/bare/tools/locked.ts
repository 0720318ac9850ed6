export const config = { scopes: ['read'] };

export default () => 'Unlocked.';
