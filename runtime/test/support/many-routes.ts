// Tools that each have a helper in a folder of its own, and that all import one more.

export function toolsWithHelpers(count: number): Record<string, string> {
  const files = Array.from({ length: count }, (_, n) => [
    [`src/helpers/h${n}/word.ts`, `export default 'word ${n}';`],
    [
      `src/mcp/many/tools/t${n}.ts`,
      `import word from '../../../helpers/h${n}/word';
      import mark from '../../../mark';
      export default () => word + mark;`,
    ],
  ]);
  return { ...Object.fromEntries(files.flat()), 'src/mark.ts': "export default '.';" };
}
