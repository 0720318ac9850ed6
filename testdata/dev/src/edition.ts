export const edition = 'first';
