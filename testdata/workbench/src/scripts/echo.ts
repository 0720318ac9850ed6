export default ({ argv }: { argv: string[] }) => `Echo ${argv.join('|')}`;
