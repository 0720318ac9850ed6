// Reads the result of one of the server's tools.

interface ToolResult {
  readonly content?: readonly { type: string; text?: string }[];
  readonly structuredContent?: unknown;
}

export function textOf({ content = [] }: ToolResult): string {
  return content.flatMap((block) => block.text ?? []).join('\n');
}

/** What the route returned: its structured content, or else its text. */
export function resultValue(result: ToolResult): unknown {
  const value = result.structuredContent;
  if (value === undefined) {
    return textOf(result);
  }
  // The handshake revisions carry a value that is not an object as `{result}`. Its text form is never wrapped.
  const [only, ...others] = Object.entries(value ?? {});
  if (only?.[0] !== 'result' || others.length > 0) {
    return value;
  }
  const forms = [only[1], JSON.stringify(only[1])];
  return result.content?.some(({ text }) => forms.includes(text)) ? only[1] : value;
}
