// What a program tells the Workbench. A note is a line of stderr, which keeps it in order with the log.
// compiler/internal/dev/workbench/notes.go takes the notes out again.

/** What was thrown, with its stack in the source. Without a route, nothing caught it. */
export interface Fault {
  routeId?: string;
  description: string;
}

/** `logged` is the progress token of a call that will print no more. */
type Note = { fault: Fault } | { logged: unknown };

const isRead = process.env.ROUTEC_DEV_NOTES !== undefined;
delete process.env.ROUTEC_DEV_NOTES;

export function note(told: Note): void {
  if (isRead) {
    process.stderr.write(`\x1eroutec:${JSON.stringify(told)}\n`);
  }
}

if (isRead) {
  // The default of ten frames may all be a library's.
  Error.stackTraceLimit = 50;
  process.on('uncaughtExceptionMonitor', (error) =>
    note({ fault: { description: String(error?.stack ?? error) } }),
  );
}
