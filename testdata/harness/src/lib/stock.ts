export const stock = new Map([['tea', 3]]);
