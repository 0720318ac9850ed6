export const config = { uri: 'secret://ledger', scopes: ['read'] };

export default () => ({ contents: [{ text: 'A secret ledger.' }], ttlMs: 60_000, cacheScope: 'public' });
