import { agent } from '@agent-bundle/runtime';

export default async function caller() {
  const { host, session, workspace, actor } = await agent();
  return { host, session, workspace, actor };
}
