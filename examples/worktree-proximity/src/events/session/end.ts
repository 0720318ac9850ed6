import { agent } from '@agent-bundle/runtime';

export const config = {
  description: "Releases the files of all of a session's agents.",
  providers: [],
} satisfies EventConfig;

export default async function releaseSession() {
  const { session, state, invocation } = await agent();
  if (session.state === 'available') {
    await state?.dispatch(
      'sessionEnded',
      { session: session.value.sessionId },
      { idempotencyKey: invocation.id },
    );
  }
}
