// What the process was told when it started. It is read once.

import { homedir, userInfo } from 'node:os';
import { isAbsolute, join, resolve } from 'node:path';
import type { AgentIdentity } from '@agent-bundle/runtime';
import type { Artifact } from '../artifact/artifact.ts';
import { available, unavailable } from './observed.ts';
import { worktreeOf } from './workspace.ts';

export interface Environment {
  readonly plugin: AgentIdentity['plugin'];
  /** The workspace that the operator chose. */
  readonly chosen?: AgentIdentity['workspace'];
  /** What a host tells a server that it starts. */
  readonly launcher: Partial<Pick<AgentIdentity, 'session' | 'workspace'>>;
}

const environments = new WeakMap<Artifact, Environment>();

export function environmentOf(artifact: Artifact): Environment {
  let environment = environments.get(artifact);
  if (!environment) {
    const sessionId = process.env.CLAUDE_CODE_SESSION_ID;
    environment = {
      plugin: pluginOf(artifact),
      chosen: workspaceIn('ROUTEC_WORKSPACE'),
      launcher: {
        session: sessionId ? available({ sessionId }, 'CLAUDE_CODE_SESSION_ID') : undefined,
        workspace: workspaceIn('CLAUDE_PROJECT_DIR'),
      },
    };
    environments.set(artifact, environment);
  }
  return environment;
}

function pluginOf({ root, table }: Artifact): AgentIdentity['plugin'] {
  try {
    return available({ root, stateRoot: join(stateHome(), table.plugin.name) }, 'artifact');
  } catch {
    // As in a container that runs under an arbitrary user id.
    return unavailable('the user has no home directory: set ROUTEC_STATE_DIR');
  }
}

function stateHome(): string {
  const { ROUTEC_STATE_DIR: chosen, XDG_STATE_HOME: standard } = process.env;
  if (chosen) {
    return resolve(chosen);
  }
  if (standard && isAbsolute(standard)) {
    return join(standard, 'routec');
  }
  return join(
    homedir() || userInfo().homedir,
    process.platform === 'darwin' ? 'Library/Application Support' : '.local/state',
    'routec',
  );
}

/** A placeholder that the host did not expand is not an absolute path, and so is no workspace. */
function workspaceIn(variable: string): AgentIdentity['workspace'] | undefined {
  const directory = process.env[variable];
  return directory && isAbsolute(directory)
    ? available({ root: worktreeOf(directory) }, variable)
    : undefined;
}
