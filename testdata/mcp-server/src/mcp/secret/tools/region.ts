export default () => process.env.SAMPLE_REGION;
