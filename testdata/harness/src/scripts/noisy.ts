export default async function noisy({ argv: [how, word] }: ScriptRouteProps) {
  console.log(`log ${word}`);
  await new Promise((resolve) => setImmediate(resolve));
  process.stderr.write(`warning ${word}\n`);
  if (how === 'exit') {
    process.exit(3);
  }
  if (how === 'code') {
    process.exitCode = 4;
  }
  return { word };
}
