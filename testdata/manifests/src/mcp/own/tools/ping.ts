export default () => 'pong';
