// Compiles the `pattern` of a literal schema. compiler/pattern says at build time whether this can succeed.

const compiled = new Map<string, RegExp>();

export function regExpOf(pattern: string): RegExp {
  let regExp = compiled.get(pattern);
  if (!regExp) {
    regExp = compile(pattern);
    // Bound the cache, since a route may make a new schema for each question to the user.
    if (compiled.size >= 1000) {
      compiled.clear();
    }
    compiled.set(pattern, regExp);
  }
  return regExp;
}

/** JSON Schema asks for the `u` flag, which refuses habits that other dialects allow, such as a lone `{`. */
function compile(pattern: string): RegExp {
  try {
    return new RegExp(spellEscapes(pattern), 'u');
  } catch {
    return new RegExp(pattern);
  }
}

/** Writes `\-` as `\u{2d}`, so that a needless escape does not cost a `\p{L}` beside it its meaning. */
function spellEscapes(pattern: string): string {
  return pattern.replace(/\\([^a-zA-Z0-9])/gu, (_escape, sign: string) => {
    return `\\u{${sign.codePointAt(0)?.toString(16)}}`;
  });
}
