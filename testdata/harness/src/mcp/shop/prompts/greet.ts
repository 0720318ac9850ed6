export default () => 'Greet the customer.';
