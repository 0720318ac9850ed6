// A resource's URI template (RFC 6570): its variables as a form, and the URI that their values make.

import type { JsonObject, Route } from '../catalog.ts';
import { resolve, type Schema } from '../form/schema.ts';

const expression = /\{([+#./;?&]?)([^}]+)\}/g;

function namesOf(list: string): string[] {
  return list.split(',').map((variable) => variable.replace(/\*$|:\d+$/, ''));
}

/** The template's variables, each as the route's input schema describes it. */
export function variablesOf({ config, inputSchema = {} }: Route): Schema {
  const declared = resolve(inputSchema, inputSchema).properties ?? {};
  const properties: Record<string, Schema> = {};
  const required: string[] = [];
  for (const [, operator = '', list = ''] of config.uriTemplate?.matchAll(expression) ?? []) {
    for (const name of namesOf(list)) {
      properties[name] = declared[name] ?? { type: 'string' };
      required.push(...(/[?&]/.test(operator) ? [] : [name]));
    }
  }
  return { ...inputSchema, $ref: undefined, properties, required };
}

export function expand(template: string, values: JsonObject): string {
  return template.replace(expression, (_whole, operator: string, list: string) => {
    const encode = /[+#]/.test(operator) ? encodeURI : encodeURIComponent;
    const parts = namesOf(list)
      .filter((name) => values[name] !== undefined)
      .map((name) => {
        const text = [values[name]].flat().map((item) => encode(String(item)));
        return /[;?&]/.test(operator) ? `${name}=${text}` : String(text);
      });
    const between = /[./;&]/.test(operator) ? operator : operator === '?' ? '&' : ',';
    return parts.length === 0 ? '' : operator.replace('+', '') + parts.join(between);
  });
}
