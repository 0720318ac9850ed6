// nginx on loopback, giving each request to the next of some servers.

import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { scratch } from './build.ts';
import { freePort } from './postgres.ts';
import { Output } from './process.ts';

const hasNginx = (process.env.PATH ?? '').split(delimiter).some((one) => existsSync(join(one, 'nginx')));

/** For a suite's `skip` option. In CI the suite runs anyway, and fails. */
export const withoutNginx = !hasNginx && process.env.CI !== 'true' && 'nginx is not on PATH';

/** The `upstream` and the `location` are those of docs/replicas.md. */
export async function startNginx(ports: number[]) {
  const home = scratch();
  const port = await freePort();
  const temporary = ['client_body', 'proxy', 'fastcgi', 'uwsgi', 'scgi'];
  writeFileSync(
    join(home, 'nginx.conf'),
    `daemon off; master_process off; pid nginx.pid; error_log stderr info;
    events {}
    http {
      access_log off;
      ${temporary.map((name) => `${name}_temp_path ${name};`).join(' ')}
      upstream replicas { ${ports.map((one) => `server 127.0.0.1:${one} fail_timeout=1s;`).join(' ')} }
      server {
        listen 127.0.0.1:${port};
        location / {
          proxy_pass http://replicas;
          proxy_http_version 1.1;
          proxy_set_header Host $host;
          proxy_buffering off;
          client_max_body_size 4m;
        }
      }
    }`,
  );
  const child = spawn('nginx', ['-p', home, '-c', 'nginx.conf', '-e', 'stderr']);
  process.once('exit', () => child.kill('SIGKILL'));
  await new Output(child.stderr).shows(/getrlimit/);
  return {
    url: new URL(`http://127.0.0.1:${port}/mcp`),
    async close() {
      child.kill('SIGKILL');
      await once(child, 'close');
    },
  };
}
