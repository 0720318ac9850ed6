// Finds the user's own code in a stack trace.

const frames = /^ +at (?:.* \()?(?:async )?(.+:\d+:\d+)\)?(?: \{)?$/gm;
const foreign = /^(node:|file:|data:|npm\/|routec[/:])|\/node_modules\//;

/** The first `file:line:column` of a stack that is not in Node, a package or the runtime. The stack must be mapped. */
export function placeIn(stack: string): string | undefined {
  return [...stack.matchAll(frames)].map(([, place = '']) => place).find((place) => !foreign.test(place));
}
