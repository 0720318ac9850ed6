export const config = { uriTemplate: 'shop://shelves/{name}' };

export default ({ input }: { input: { name: string } }) => `Shelf ${input.name}`;
