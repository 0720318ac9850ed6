export const config = { uriTemplate: 'shop://aisle{?tag*}' };

export default ({ input }: { input: { tag: string[] } }) => `Aisle of ${input.tag.join(' and ')}`;
