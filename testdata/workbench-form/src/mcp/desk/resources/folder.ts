export const config = { uriTemplate: 'desk://folder{/path*}' };

export default ({ input }: { input: { path: string | string[] } }) => `Folder ${input.path}`;
