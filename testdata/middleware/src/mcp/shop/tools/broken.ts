JSON.parse('{');
export default () => 'never';
