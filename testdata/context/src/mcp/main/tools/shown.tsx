import { Report } from '../../../report';

export const config = { cli: true } satisfies ToolConfig;

export default () => <Report />;
