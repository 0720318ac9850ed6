// How the sandbox stops an evaluation, and remembers why.

export interface Refusal {
  code: string;
  message: string;
  stack: string;
}

let refusal: Refusal | undefined;
let refused = 0;

/** How often this engine has refused something. */
export const refusals = () => refused;

/** Stops the evaluation. The refusal stands even if the schema's code catches the error. */
export function refuse(code: string, message: string): never {
  const error = new Error(message);
  refused++;
  refusal ??= { code, message, stack: error.stack ?? '' };
  throw error;
}

export function takeRefusal(): Refusal | undefined {
  const taken = refusal;
  refusal = undefined;
  return taken;
}

/** Runs a step, and returns its refusal. The refusal counts only if it is raised later. */
export function holdRefusal(step: () => void): Refusal | undefined {
  const earlier = takeRefusal();
  let held: Refusal | undefined;
  try {
    step();
  } catch (error) {
    if (!refusal || refusal.code === 'reported') throw error;
  } finally {
    if (refusal?.code !== 'reported') held = takeRefusal();
    refusal = earlier ?? refusal;
  }
  return held;
}

export function raise(held: Refusal): never {
  refusal ??= held;
  throw new Error(held.message);
}
