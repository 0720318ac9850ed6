// Reads and expands a resource's URI template (RFC 6570). The compiler has checked its syntax.

export interface Variable {
  readonly name: string;
  /** Written `name*`. */
  readonly exploded: boolean;
  /** The 3 of `name:3`. */
  readonly longest?: number;
}

/** How an operator writes its variables. */
interface Style {
  readonly first: string;
  readonly separator: string;
  /** Each value is written `name=value`. */
  readonly named?: boolean;
  /** Values keep characters such as `/`, unencoded. */
  readonly reserved?: boolean;
}

export interface Expression extends Style {
  readonly variables: readonly Variable[];
}

/** Literal text, or what stands between braces. */
export type Part = string | Expression;

const simple: Style = { first: '', separator: ',' };
const styles: Record<string, Style> = {
  '+': { first: '', separator: ',', reserved: true },
  '#': { first: '#', separator: ',', reserved: true },
  '.': { first: '.', separator: '.' },
  '/': { first: '/', separator: '/' },
  ';': { first: ';', separator: ';', named: true },
  '?': { first: '?', separator: '&', named: true },
  '&': { first: '&', separator: '&', named: true },
};

export function parseTemplate(template: string): Part[] {
  return Array.from(template.matchAll(/\{([+#./;?&]?)([^}]+)\}|[^{]+/g), ([literal, operator = '', list]) =>
    list ? { ...(styles[operator] ?? simple), variables: list.split(',').map(parseVariable) } : literal,
  );
}

function parseVariable(text: string): Variable {
  const [name = '', longest] = text.replace('*', '').split(':');
  return { name, exploded: text.endsWith('*'), longest: Number(longest) || undefined };
}

export function expressionsOf(parts: readonly Part[]): Expression[] {
  return parts.filter((part) => typeof part !== 'string');
}

/** The URI that a template makes of some values. An object is written as JSON, which is how a server reads it. */
export function expand(template: string, values: Readonly<Record<string, unknown>>): string {
  const expandPart = (part: Part) => {
    if (typeof part === 'string') {
      return part;
    }
    const written = part.variables.flatMap((variable) =>
      write(part, variable, Object.hasOwn(values, variable.name) ? values[variable.name] : undefined),
    );
    return written.length === 0 ? '' : part.first + written.join(part.separator);
  };
  return parseTemplate(template).map(expandPart).join('');
}

function write(style: Style, { name, exploded, longest }: Variable, value: unknown): string[] {
  const encode = style.reserved ? encodeURI : encodeURIComponent;
  const items = [value ?? []].flat().map((item) => {
    const text = typeof item === 'object' ? JSON.stringify(item) : String(item);
    return encode([...text].slice(0, longest).join(''));
  });
  const texts = exploded || items.length === 0 ? items : [items.join()];
  if (!style.named) {
    return texts;
  }
  return texts.map((text) => (text === '' && style.first === ';' ? name : `${name}=${text}`));
}
