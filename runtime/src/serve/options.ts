// The command line of a server.

import { parseArgs } from 'node:util';
import type { Artifact } from '../artifact/artifact.ts';
import { defaultDrainSeconds } from './settings.ts';

export interface HttpOptions {
  host: string;
  port: number;
  /** Names that may stand in the Host and Origin headers, beside the loopback ones. */
  allowedHosts: string[];
  /** The origins of the web pages that may call, or `*`. */
  corsOrigins: string[];
  allowUnauthenticated: boolean;
  stateless: boolean;
  drainMs: number;
  unreadyMs?: number;
}

const flags = {
  http: { type: 'string' },
  'allowed-host': { type: 'string', multiple: true },
  'cors-origin': { type: 'string', multiple: true },
  'allow-unauthenticated': { type: 'boolean' },
  stateless: { type: 'boolean' },
  'drain-seconds': { type: 'string' },
  'unready-seconds': { type: 'string' },
  help: { type: 'boolean', short: 'h' },
} as const;

const help = `Serves MCP over stdio, or over Streamable HTTP at /mcp.

  --http [HOST:]PORT       listen on HOST (default 127.0.0.1); port 0 picks a free one
  --allowed-host NAME      also accept this name in Host and Origin; may be repeated
  --cors-origin ORIGIN     let web pages of this origin, or * for any, call the server; may be repeated
  --allow-unauthenticated  listen beyond loopback with no auth.ts and no ROUTEC_HTTP_TOKEN
  --stateless              keep no sessions for clients of the handshake revisions
  --drain-seconds N        how long calls may finish after SIGTERM (default ${defaultDrainSeconds})
  --unready-seconds N      how much of that time /readyz fails while requests are still taken
                           (default a fifth, or 0 if nobody has asked /readyz)`;

/** The options for HTTP, or nothing for stdio. It exits on `--help` and on wrong usage. */
export function readOptions({ entry: { name }, table }: Artifact, argv: string[]): HttpOptions | undefined {
  // Other arguments are for the server's own code. Over HTTP, only those of the root config are let through.
  const { values } = parseArgs({ args: argv, options: flags, strict: false });
  if (values.help) {
    console.log(`Usage: node ${name}.mjs [options]\n\n${help}`);
    process.exit(0);
  }
  const configured = table.server?.args?.filter(isForeignOption) ?? [];
  try {
    return values.http === undefined
      ? undefined
      : httpOptions(argv.filter((arg) => !configured.includes(arg)));
  } catch (error) {
    console.error(`${name}: ${(error as Error).message}\nRun it with --help for the options.`);
    process.exit(2);
  }
}

function isForeignOption(arg: string): boolean {
  return arg.startsWith('-') && !Object.keys(flags).some((flag) => arg.split('=')[0] === `--${flag}`);
}

function httpOptions(args: string[]): HttpOptions {
  const { values } = parseArgs({ args, options: flags, allowPositionals: true });
  const address = /^(?:(?:\[(?<v6>[^\]]+)\]|(?<host>[^:]+)):)?(?<port>\d+)$/.exec(values.http ?? '')?.groups;
  if (!address || Number(address.port) > 65535) {
    throw new Error(`--http takes [HOST:]PORT, such as 3000 or 0.0.0.0:3000, not "${values.http}"`);
  }
  const unready = values['unready-seconds'];
  return {
    host: address.v6 ?? address.host ?? '127.0.0.1',
    port: Number(address.port),
    allowedHosts: (values['allowed-host'] ?? []).map(hostnameOf),
    corsOrigins: (values['cors-origin'] ?? []).map(originOf),
    allowUnauthenticated: values['allow-unauthenticated'] ?? false,
    stateless: values.stateless ?? false,
    drainMs: millisecondsOf('drain', values['drain-seconds'] ?? String(defaultDrainSeconds)),
    unreadyMs: unready === undefined ? undefined : millisecondsOf('unready', unready),
  };
}

function millisecondsOf(flag: string, seconds: string): number {
  if (!/^\d{1,6}(\.\d+)?$/.test(seconds)) {
    throw new Error(`--${flag}-seconds takes a number of seconds, not "${seconds}"`);
  }
  return Number(seconds) * 1000;
}

/** Gives it as a browser sends it: in lower case, with no default port and no slash. */
function originOf(given: string): string {
  if (given === '*') {
    return given;
  }
  if (!/^[a-z][a-z\d+.-]*:\/\/[^/*,@?#\s]+\/?$/i.test(given) || !URL.canParse(given)) {
    throw new Error(`--cors-origin takes one origin, such as https://app.example.com, or *, not "${given}"`);
  }
  const { protocol, host } = new URL(given);
  return `${protocol}//${host}`;
}

/** People give a name, a name and port, or a whole origin. Only the name is compared. */
function hostnameOf(given: string): string {
  const url = given.includes('://') ? given : `http://${given}`;
  if (!URL.canParse(url) || given.includes('*')) {
    throw new Error(`--allowed-host takes one host name, not "${given}"`);
  }
  return new URL(url).hostname;
}
