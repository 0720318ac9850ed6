import { png } from '../../../samples.ts';

export const config = { description: 'Fixed bytes.', uri: 'test://static-binary', mimeType: 'image/png' };

export default function route() {
  return Buffer.from(png, 'base64');
}
