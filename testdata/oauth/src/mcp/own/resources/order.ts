export const config = { uriTemplate: 'secret://orders/{id}', scopes: ['read'] };
export const complete = { id: () => ['secret-1'] };

export default () => 'A secret order.';
