export const complete = { topic: () => Promise.reject(new Error('select secret')) };
export default () => 'Review.';
