export const config = { scopes: ['read'] };

document.title = 'A secret panel';
