// A resource's URI template (RFC 6570): its variables as a form, and the URI that their values make.

import type { JsonObject, Route } from '../catalog.ts';
import { resolve, type Schema } from '../form/schema.ts';

const expression = /\{([+#./;?&]?)([^}]+)\}/g;
const text: Schema = { type: 'string' };

function variablesIn(list: string): { name: string; isList: boolean }[] {
  return list
    .split(',')
    .map((variable) => ({ name: variable.replace(/\*$|:\d+$/, ''), isList: variable.endsWith('*') }));
}

/** The template's variables, each as the route's input schema describes it. */
export function variablesOf({ config, inputSchema = {} }: Route): Schema {
  const declared = resolve(inputSchema, inputSchema).properties ?? {};
  const properties: Record<string, Schema> = {};
  const required: string[] = [];
  for (const [, operator = '', list = ''] of config.uriTemplate?.matchAll(expression) ?? []) {
    for (const { name, isList } of variablesIn(list)) {
      properties[name] = declared[name] ?? (isList ? { type: 'array', items: text } : text);
      required.push(...(/[?&]/.test(operator) ? [] : [name]));
    }
  }
  return { ...inputSchema, $ref: undefined, properties, required };
}

export function expand(template: string, values: JsonObject): string {
  return template.replace(expression, (_whole, operator: string, list: string) => {
    const encode = /[+#]/.test(operator) ? encodeURI : encodeURIComponent;
    const parts = variablesIn(list)
      .filter(({ name }) => values[name] !== undefined)
      .flatMap(({ name, isList }) => {
        const items = [values[name]].flat().map((item) => encode(String(item)));
        if (!/[;?&]/.test(operator)) {
          // The SDK's matcher splits a list in the path at its commas.
          return items.join();
        }
        return (isList ? items : [items.join()]).map((item) => `${name}=${item}`);
      });
    const between = /[./;&]/.test(operator) ? operator : operator === '?' ? '&' : ',';
    return parts.length === 0 ? '' : operator.replace('+', '') + parts.join(between);
  });
}
