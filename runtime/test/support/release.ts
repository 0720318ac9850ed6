// The environment of someone who has installed routec from a release archive.

import { execFileSync } from 'node:child_process';
import { globSync, symlinkSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { repository, scratch } from './build.ts';

function makeArchive(): string {
  const out = scratch();
  const platform = `${process.platform}-${process.arch.replace('x64', 'amd64')}`;
  execFileSync(join(repository, 'tools/release/archives'), [out, platform]);
  return join(out, globSync(`routec-*-${platform}.tar.gz`, { cwd: out })[0]);
}

/** Gives a folder with the command. ROUTEC_RELEASE may name an archive or a binary, which spares making one. */
export function installRelease(): string {
  const bin = scratch();
  const release = resolve(process.env.ROUTEC_RELEASE || makeArchive());
  if (release.endsWith('.tar.gz')) {
    execFileSync('tar', ['-xzf', release, '-C', bin, '--strip-components', '1']);
  } else {
    symlinkSync(release, join(bin, 'routec'));
  }
  return bin;
}

/** Keeps npm's settings and cache. Leaves out the checkout's programs, and the user's state and git settings. */
export function environmentWith(bin: string): NodeJS.ProcessEnv {
  const own = scratch();
  writeFileSync(
    join(own, 'gitconfig'),
    '[user]\nname = Reader\nemail = reader@example.com\n[init]\ndefaultBranch = main\n',
  );
  const inherited = Object.entries(process.env).filter(([name]) => !/^(ROUTEC|NODE_TEST|CLAUDE)/.test(name));
  const path = process.env.PATH.split(':').filter((folder) => !folder.startsWith(repository));
  return {
    ...Object.fromEntries(inherited),
    PATH: [bin, ...path].join(':'),
    XDG_CACHE_HOME: join(own, 'cache'),
    XDG_STATE_HOME: join(own, 'state'),
    GIT_CONFIG_GLOBAL: join(own, 'gitconfig'),
    npm_config_prefer_offline: 'true',
    npm_config_audit: 'false',
  };
}
