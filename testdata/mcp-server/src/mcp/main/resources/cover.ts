export const config = {
  uri: 'books://cover',
  mimeType: 'image/png',
  title: 'Cover',
} satisfies ResourceConfig;

export default () => new Uint8Array([1, 2, 3]);
