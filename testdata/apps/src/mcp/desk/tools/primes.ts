export default () => [2, 3, 5];
