// The failures that the runtime itself raises.

/** An error whose message is fit for the caller. Its `code` becomes the error node's. */
export class RequestError extends Error {
  readonly code: string;

  constructor(code: string, message: string, options?: ErrorOptions) {
    super(message, options);
    this.code = code;
  }
}

/** The message of whatever was thrown. */
export function messageOf(thrown: unknown): string {
  const message = (thrown as Partial<Error> | null | undefined)?.message;
  return typeof message === 'string' && message !== '' ? message : String(thrown);
}
