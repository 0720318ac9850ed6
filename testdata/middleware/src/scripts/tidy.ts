export default () => 'tidied';
