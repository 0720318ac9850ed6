import { agent } from '@agent-bundle/runtime';

export default async function show() {
  const { state, notices, client } = await agent();
  await client.log('info', 'showing');
  const published = await notices?.published();
  return { notes: (await state?.read())?.state, notices: published?.map(({ dedupeKey }) => dedupeKey) };
}
