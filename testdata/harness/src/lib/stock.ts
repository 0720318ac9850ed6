export const stock = new Map([['tea', Number(process.env.TEA ?? 3)]]);
