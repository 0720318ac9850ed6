import { agent } from '@agent-bundle/runtime';

/** One red pixel. */
export const png =
  'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8DwHwAFBQIAX8jx0gAAAABJRU5ErkJggg==';

/** A header with no samples. */
export const wav = 'UklGRiQAAABXQVZFZm10IBAAAAABAAEAQB8AAEAfAAABAAgAZGF0YQAAAAA=';

/** Asks the user for one field. */
export async function askFor(key: string, field: string, type = 'string') {
  const { client } = await agent();
  const requestedSchema = { type: 'object', properties: { [field]: { type } }, required: [field] };
  const { content } = await client.elicit({ message: `What is your ${field}?`, requestedSchema }, { key });
  return content?.[field];
}

/** Asks the client's model. */
export async function askModel(key: string, text: string) {
  const { client } = await agent();
  const messages = [{ role: 'user', content: { type: 'text', text } }] as const;
  const { content } = await client.sample({ messages, maxTokens: 100 }, { key });
  return content.type === 'text' ? content.text : content.mimeType;
}
