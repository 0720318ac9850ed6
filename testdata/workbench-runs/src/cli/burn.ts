export default () => {
  console.error(new Error('Only a warning'));
  throw new Error('The till is on fire');
};
