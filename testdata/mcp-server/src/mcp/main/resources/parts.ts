export default () => ({ contents: [{ text: 'one' }, { uri: 'books://two', blob: Buffer.from([1, 2, 3]) }] });
