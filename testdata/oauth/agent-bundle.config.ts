export default { plugin: { name: 'guarded' } };
