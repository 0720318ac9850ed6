import { oauth } from 'agent-bundle/oauth';

// Without both variables the server does not start on HTTP. The Workbench and `routec call` need neither.
export default oauth({ issuer: process.env.OAUTH_ISSUER, audience: process.env.OAUTH_AUDIENCE });
