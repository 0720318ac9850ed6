// The projects that serve HTTP. A guarded one checks a token and its scope, and has one middleware.

import { join } from 'node:path';
import { type Project, range, routecFrom, routeFiles, sdkFrom } from '../projects.ts';
import { sdkFactory } from '../sources.ts';
import { audience, scope } from './issuer.ts';

/** The middleware refuses this query, which shows that it runs. */
export const refusedQuery = 'classified';
export const refusal = 'That query is not allowed.';

export function guardedProject(root: string, tools: number, issuer: string): Project {
  const routes = Object.entries(routeFiles(tools, 1)).map(([name, code]) => [
    name,
    code.replace('config = {', `config = { scopes: ['${scope}'],`),
  ]);
  return routecFrom(join(root, `guarded-${tools}`), 'portable', range(tools), {
    ...Object.fromEntries(routes),
    'src/mcp/s0/auth.ts': `import { oauth } from 'agent-bundle/oauth';

export default oauth(${JSON.stringify({ issuer, audience })});
`,
    'src/+middleware.ts': `import { Agent } from '@agent-bundle/runtime';

export default async function ({ actor, input }: MiddlewareProps, next: Next) {
  if (!actor || input.query === '${refusedQuery}') {
    return Agent.Error({ code: 'refused', children: '${refusal}' });
  }
  return next();
}
`,
  });
}

export function sdkHttpProject(root: string, tools: number): Project {
  const code = sdkFactory(range(tools)) + sdkListener('handler');
  return sdkFrom(join(root, `sdk-http-${tools}`), tools, code);
}

export function sdkGuardedProject(root: string, tools: number, issuer: string): Project {
  const code = `import { bearerAuthChallengeResponse, OAuthError, verifyBearerToken } from '@modelcontextprotocol/server';
import { createRemoteJWKSet, jwtVerify } from 'jose';
${sdkFactory(range(tools), '(input, ctx) => middleware(input, ctx, () => call(input))')}
async function middleware(input, ctx, next) {
  if (!ctx.http?.authInfo || input.query === '${refusedQuery}') {
    return { isError: true, content: [{ type: 'text', text: '${refusal}' }] };
  }
  return next();
}

const keys = createRemoteJWKSet(new URL('${issuer}/jwks'));
const verifier = {
  async verifyAccessToken(token) {
    const { payload } = await jwtVerify(token, keys, ${JSON.stringify({ issuer, audience })}).catch((error) => {
      throw new OAuthError('invalid_token', error.code);
    });
    return { token, clientId: payload.client_id, scopes: payload.scope.split(' '), expiresAt: payload.exp };
  },
};

const guarded = {
  fetch: (request) =>
    verifyBearerToken(request.headers.get('authorization'), { verifier, requiredScopes: ['${scope}'] }).then(
      (authInfo) => handler.fetch(request, { authInfo }),
      (error) => bearerAuthChallengeResponse(error),
    ),
};
${sdkListener('guarded')}`;
  return sdkFrom(join(root, `sdk-guarded-${tools}`), tools, code);
}

/** The SDK's own handler, behind its checks of Host and Origin, which routec makes too. */
function sdkListener(served: string): string {
  return `
import * as http from 'node:http';
import { localhostHostValidation, localhostOriginValidation, toNodeHandler } from '@modelcontextprotocol/node';
import { createMcpHandler } from '@modelcontextprotocol/server';

const handler = createMcpHandler(createServer);
const handle = toNodeHandler(${served});
const [isHost, isOrigin] = [localhostHostValidation(), localhostOriginValidation()];
const listener = http.createServer((request, response) => {
  if (isHost(request, response) && isOrigin(request, response)) {
    handle(request, response);
  }
});
listener.listen(0, '127.0.0.1', () => console.error(\`http://127.0.0.1:\${listener.address().port}/mcp\`));
`;
}
