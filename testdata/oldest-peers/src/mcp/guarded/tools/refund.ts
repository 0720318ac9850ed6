export const config = { scopes: ['orders:write'] };

export default () => 'Refunded.';
