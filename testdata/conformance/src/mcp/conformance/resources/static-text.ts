export const config = { description: 'Fixed text.', uri: 'test://static-text', mimeType: 'text/plain' };

export default function route() {
  return 'This is the content of the static text resource.';
}
