export const config = { cli: true } satisfies ToolConfig;
export const when = () => false;
export default () => 'never';
