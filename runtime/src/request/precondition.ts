// Reads what a `precondition` gave. It imports nothing, so an App's page uses it too.

/** Only true and undefined let a call through: `user && user.isAdmin` may well be null, and 0 or an Error is no yes. */
export function refusalOf(verdict: unknown, subject: string): string | undefined {
  if (verdict === true || verdict === undefined) {
    return undefined;
  }
  return (typeof verdict === 'string' && verdict) || `The precondition of ${subject} does not hold.`;
}
