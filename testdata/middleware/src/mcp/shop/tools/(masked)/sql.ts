export const config = { cli: true } satisfies ToolConfig;

export default function sql() {
  throw new Error('select secret');
}
