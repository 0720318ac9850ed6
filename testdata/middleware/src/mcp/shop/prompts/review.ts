export default () => 'Review.';
