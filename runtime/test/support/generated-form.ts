// The property that the Workbench's form must have: for any schema and any value, it sends what it shows.

import assert from 'node:assert/strict';
import { type Random, seeded } from './random.ts';
import type { useWorkbench } from './workbench.ts';

interface Sample {
  schema: object;
  value(): unknown;
}

const texts = ['', ' ', 'a', '7', 'null', 'true', '"q"', 'two\nlines', 'cr\r\nlf', ' <b>é😀</b> '];
const numbers = [0, 7, -1.5, 1e21, 1e-7];
const keys = ['a', 'b', 'kind', 'a b', 'constructor', '0'];
const schemasInATool = 48;

function several<Item>(random: Random, make: () => Item): Item[] {
  return Array.from({ length: random.pick([0, 1, 2, 3]) }, make);
}

function anyValue(random: Random, depth = 0): unknown {
  const inner = () => anyValue(random, depth + 1);
  if (depth > 1 || random.chance(0.6)) {
    return random.pick([null, true, false, random.pick(texts), random.pick(numbers)]);
  }
  return random.chance(0.5)
    ? several(random, inner)
    : Object.fromEntries(several(random, () => [random.pick([...keys, '__proto__']), inner()]));
}

function objectOf(random: Random, members: Record<string, Sample>): Sample {
  const entries = Object.entries(members);
  const properties = Object.fromEntries(entries.map(([name, { schema }]) => [name, schema]));
  return {
    schema: { type: 'object', properties, required: Object.keys(members).filter(() => random.chance(0.4)) },
    value: () =>
      Object.fromEntries([
        ...entries.filter(() => random.chance(0.8)).map(([name, { value }]) => [name, value()]),
        ...(random.chance(0.2) ? [[random.pick(['extra', '__proto__']), anyValue(random)]] : []),
      ]),
  };
}

/** A schema, with values that mostly fit it. */
function sampleOf(random: Random, depth: number): Sample {
  const inner = () => sampleOf(random, depth + 1);
  const among = (schema: object, values: unknown[]) => ({ schema, value: () => random.pick(values) });
  const union = (...branches: Sample[]) => ({
    schema: { anyOf: branches.map(({ schema }) => schema) },
    value: () => random.pick(branches).value(),
  });
  const object = (fixed = {}) =>
    objectOf(random, {
      ...Object.fromEntries(several(random, () => [random.pick(keys), inner()])),
      ...fixed,
    });
  const list = ({ schema, value }: Sample) => ({
    schema: { type: 'array', items: schema },
    value: () => several(random, value),
  });
  const tree = (): object => ({ name: random.pick(texts), ...(random.chance(0.7) && { next: tree() }) });
  const leaves = [
    () => among({ type: 'string' }, texts),
    () => among({ type: random.pick(['number', 'integer']) }, numbers),
    () => among({ type: 'boolean' }, [true, false]),
    () => among({ enum: ['7', 7, null, 'null', ''] }, ['7', 7, null, 'null', '']),
    () => among({ type: ['string', 'number', 'null'] }, [...texts, ...numbers, null]),
    () => ({ schema: {}, value: () => anyValue(random) }),
    () => ({ schema: { $ref: '#/$defs/tree' }, value: tree }),
  ];
  const holders = [
    object,
    () => list(inner()),
    () => union(inner(), inner()),
    () => union(inner(), among({ type: 'null' }, [null])),
    () => union(...['x', 'y'].map((tag) => object({ kind: among({ const: tag }, [tag]) }))),
  ];
  const { schema, value } = random.pick(depth < 3 && random.chance(0.7) ? holders : leaves)();
  return {
    schema: random.chance(0.25) ? { ...schema, default: value() } : schema,
    value: () => (random.chance(0.15) ? anyValue(random) : value()),
  };
}

export interface GeneratedTool {
  name: string;
  files: Record<string, string>;
  random: Random;
  value(): unknown;
}

/** A tool whose every property has a schema of its own. */
export function generatedTool(seed: number): GeneratedTool {
  const random = seeded(seed);
  const members = Array.from({ length: schemasInATool }, (_, index) => [`p${index}`, sampleOf(random, 0)]);
  const { schema, value } = objectOf(random, Object.fromEntries(members));
  const tree = { type: 'object', properties: { name: { type: 'string' }, next: { $ref: '#/$defs/tree' } } };
  const name = `generated${seed}x`;
  const source = `import { fromJsonSchema } from 'agent-bundle';
    export const inputSchema = fromJsonSchema(JSON.parse(${JSON.stringify(JSON.stringify({ ...schema, $defs: { tree } }))}));
    export default () => 'ran';`;
  return { name, files: { [`src/mcp/desk/tools/${name}.ts`]: source }, random, value };
}

/** Runs in the page. It reads the controls as a person does, knowing neither the schema nor the value. */
function readControls(form: Element): string {
  const parse = (text: string) => {
    try {
      return JSON.parse(text);
    } catch {
      return text;
    }
  };
  const read = (element: Element | null | undefined): unknown => {
    const all = (selector: string) => [...(element?.querySelectorAll(`:scope > ${selector}`) ?? [])];
    if (element instanceof HTMLSelectElement) {
      const text = element.selectedOptions[0]?.textContent ?? '';
      return text.startsWith('not set') ? undefined : parse(text);
    }
    if (element instanceof HTMLTextAreaElement && !element.matches('.json')) {
      return element.value || (element.placeholder === 'empty text' ? '' : undefined);
    }
    if (element instanceof HTMLTextAreaElement || element instanceof HTMLInputElement) {
      return element.value === '' ? undefined : JSON.parse(element.value);
    }
    if (element?.matches('.fields')) {
      return Object.fromEntries(
        all('.field').map((row) => [row.querySelector('.name')?.textContent, read(row.children[1])]),
      );
    }
    if (all('.item').length > 0 || all('.actions > .unset')[0]?.textContent === 'empty list') {
      return all('.item').map(
        (item) => read(item) ?? (read(item) === null ? null : 'an item that is not set'),
      );
    }
    return element ? read(element.matches('.union') ? element.children[1] : element.children[0]) : undefined;
  };
  return JSON.stringify(read(form));
}

/** Runs in the page. Each step types into a control, chooses an option or presses a button. */
function useControls(form: Element, steps: { at: number; text: string; number: number }[]): void {
  for (const { at, text, number } of steps) {
    const controls = [...(form.firstElementChild?.querySelectorAll('input, textarea, select, button') ?? [])];
    const visible = controls.filter((control) => control.checkVisibility());
    const control = visible[at % visible.length];
    if (control instanceof HTMLSelectElement) {
      control.selectedIndex = at % control.length;
      control.dispatchEvent(new Event('change', { bubbles: true }));
    } else if (control instanceof HTMLButtonElement) {
      control.click();
    } else if (control instanceof HTMLInputElement || control instanceof HTMLTextAreaElement) {
      const typed = control.matches('.json') ? JSON.stringify([text, number]) : text;
      control.value = control instanceof HTMLInputElement ? String(number) : typed;
      control.dispatchEvent(new Event('input', { bubbles: true }));
    }
  }
}

export async function checkForm(bench: ReturnType<typeof useWorkbench>, tool: GeneratedTool, rounds: number) {
  const { page, field, press, open, shows } = bench;
  const { random } = tool;
  const form = page.locator('form.form');
  const shown = async () => JSON.parse(await form.evaluate(readControls));
  const sent = async () => {
    const [request] = await Promise.all([page.waitForRequest(/\/api\/mcp/), press('Run')]);
    return JSON.parse(request.postData() ?? '').params.arguments;
  };
  const places = Array.from({ length: 997 }, (_, index) => index);
  const step = () => ({ at: random.pick(places), text: random.pick(texts), number: random.pick(numbers) });

  await open(tool.name);
  for (let round = 0; round < rounds; round++) {
    const value = tool.value();
    await field('JSON').check();
    await field('The input').fill(JSON.stringify(value));
    await field('JSON').uncheck();
    assert.deepEqual(await shown(), value);
    await field('JSON').check();
    assert.deepEqual(JSON.parse(await field('The input').inputValue()), value);
    await open('tools/copy');
    await open(tool.name);
    assert.deepEqual(await shown(), value);
    assert.deepEqual(await sent(), value);

    await form.evaluate(useControls, Array.from({ length: 20 }, step));
    const edited = await shown();
    if (JSON.stringify(edited).includes('an item that is not set')) {
      await press('Run');
      await shows('is not set. Fill it in, or remove it.');
      await form.evaluate(removeItems);
    }
    assert.deepEqual(await sent(), await shown());
  }
}

/** Runs in the page. It removes each item of a list whose own control says that it is not set. */
function removeItems(form: Element): void {
  const isUnset = (item: Element) => {
    let field = item.firstElementChild;
    while (field?.matches('div:not(.fields, .item)')) {
      field = field.matches('.union, .actions') ? field.lastElementChild : field.firstElementChild;
    }
    const { value, placeholder } = field as HTMLInputElement;
    return field?.matches('.unset')
      ? field.textContent !== 'empty list'
      : value === '' && placeholder !== 'empty text';
  };
  const next = () => [...form.querySelectorAll('.item')].find(isUnset);
  for (let item = next(); item; item = next()) {
    (item.lastElementChild as HTMLElement).click();
  }
}
