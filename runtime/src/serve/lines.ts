// Splits stdin into messages. A line over the limit is dropped as it arrives, and the connection lives on.

/** The same limit as the official clients have. */
export const longestMessage = 10 * 1024 * 1024;

const newline = 0x0a;
const edgeBytes = 256;
const idValue = String.raw`"id"\s*:\s*(-?\d+|"[\w.:-]*")`;
const version = String.raw`"jsonrpc"\s*:\s*"2\.0"`;
const leadingId = String.raw`^\s*\{\s*(?:(?:${version}|"method"\s*:\s*"[\w/]*")\s*,\s*)*${idValue}`;
const trailingId = String.raw`${idValue}\s*(?:,\s*${version}\s*)?\}\s*$`;

export interface LineListener {
  line(text: string): void;
  /** The id is the message's own, where it stands first or last as clients write it. */
  oversized(id: string | number | undefined): void;
}

/** Gives the function to call with each chunk. */
export function splitLines(listener: LineListener): (chunk: Buffer) => void {
  let parts: Buffer[] = [];
  let length = 0;
  let head: string | undefined;

  const take = (part: Buffer) => {
    parts.push(part);
    length += part.length;
    if (length > longestMessage) {
      const kept = Buffer.concat(parts);
      head ??= kept.toString('utf8', 0, edgeBytes);
      parts = [kept.subarray(-edgeBytes)];
    }
  };

  const finish = () => {
    const text = Buffer.concat(parts).toString();
    const start = head;
    parts = [];
    length = 0;
    head = undefined;
    if (start === undefined) {
      listener.line(text);
      return;
    }
    const id = start.match(leadingId)?.[1] ?? text.match(trailingId)?.[1];
    listener.oversized(id?.startsWith('"') ? id.slice(1, -1) : id && Number(id));
  };

  return (chunk) => {
    let from = 0;
    for (let end = chunk.indexOf(newline); end >= 0; end = chunk.indexOf(newline, from)) {
      take(chunk.subarray(from, end));
      finish();
      from = end + 1;
    }
    if (from < chunk.length) {
      take(chunk.subarray(from));
    }
  };
}
