// One call of an in-page capability, from the host's arguments to its result.

import { refusalOf } from '../request/precondition.ts';
import { describeIssues } from '../schema/issues.ts';
import { validate } from '../schema/validate.ts';
import { confirm } from './confirm.ts';
import { inputSchemaOf, isAvailable, type Mounted, type Registry } from './registry.ts';

type CallResult = {
  content: { type: 'text'; text: string }[];
  structuredContent?: Record<string, unknown>;
  isError?: boolean;
};

class Refusal extends Error {
  readonly code: string;

  constructor(code: string, message: string) {
    super(message);
    this.code = code;
  }
}

/** A refusal is a result that the model can read. Only a name that no contract has is a protocol error. */
export async function callView(
  registry: Registry,
  tool: string,
  input: unknown,
  cancelled: AbortSignal,
): Promise<CallResult> {
  if (!registry.declares(tool)) {
    throw Object.assign(new Error(`Unknown tool: ${tool}`), { code: -32602 });
  }
  try {
    const mounted = registry.find(tool);
    if (!mounted) {
      throw notMounted(tool);
    }
    return resultOf(await run(mounted, input ?? {}, cancelled));
  } catch (error) {
    const code = error instanceof Refusal ? error.code : 'failed';
    const text = `[${code}] ${error instanceof Error ? error.message : error}`;
    return { content: [{ type: 'text', text }], isError: true };
  } finally {
    registry.announce();
  }
}

function notMounted(tool: string): Refusal {
  return new Refusal('unavailable', `${tool} is not on the page now.`);
}

async function run(mounted: Mounted, input: unknown, cancelled: AbortSignal): Promise<unknown> {
  const { view } = mounted;
  checkAvailable(mounted);
  const issues = validate(inputSchemaOf(view), input);
  if (issues.length > 0) {
    throw new Refusal('invalid-input', `Invalid arguments: ${describeIssues(issues)}`);
  }
  if (view.group === 'observations') {
    return observe(mounted);
  }
  const signal = AbortSignal.any([cancelled, mounted.signal]);
  await checkPrecondition(mounted, input);
  if (view.config.confirmation === 'required') {
    const allowed = await confirm(view, input, signal);
    // The page may have changed while the user was deciding.
    checkAvailable(mounted);
    if (!allowed) {
      throw new Refusal('declined', 'The user did not allow this action.');
    }
    await checkPrecondition(mounted, input);
  }
  checkAvailable(mounted);
  signal.throwIfAborted();
  const value = await mounted.binding().execute(input, { signal });
  await mounted.settled();
  return asJson(value);
}

function checkAvailable({ view, binding, signal }: Mounted): void {
  if (signal.aborted) {
    throw notMounted(view.tool);
  }
  if (!isAvailable(binding())) {
    const { unavailableReason } = binding();
    const reason = typeof unavailableReason === 'function' ? unavailableReason() : unavailableReason;
    throw new Refusal('unavailable', reason ?? `${view.tool} is not available now.`);
  }
}

async function checkPrecondition({ view, binding }: Mounted, input: unknown): Promise<void> {
  const reason = refusalOf(await binding().precondition?.(input), view.tool);
  if (reason) {
    throw new Refusal('precondition-failed', reason);
  }
}

/** The output schema bounds what the model may see, so a value outside it is not sent. */
async function observe({ view, binding }: Mounted): Promise<unknown> {
  const value = asJson(await binding().read());
  const issues = validate(view.schema, value);
  if (issues.length > 0) {
    throw new Refusal(
      'invalid-result',
      `The value that ${view.tool} read does not match its output schema: ${describeIssues(issues)}`,
    );
  }
  return value;
}

/** postMessage would carry a Map or a Date as it is, and fail on a function. */
function asJson(value: unknown): unknown {
  const text = JSON.stringify(value);
  return text === undefined ? undefined : JSON.parse(text);
}

function resultOf(value: unknown): CallResult {
  const text = typeof value === 'string' ? value : (JSON.stringify(value) ?? 'Done.');
  const result: CallResult = { content: [{ type: 'text', text }] };
  if (typeof value === 'object' && value !== null && !Array.isArray(value)) {
    result.structuredContent = value as Record<string, unknown>;
  }
  return result;
}
