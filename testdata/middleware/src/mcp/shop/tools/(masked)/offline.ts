export default () => 'never';
