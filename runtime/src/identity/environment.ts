// What the process was told when it started. It is read once.

import { homedir } from 'node:os';
import { isAbsolute, join, resolve } from 'node:path';
import type { AgentIdentity } from '@agent-bundle/runtime';
import type { Artifact } from '../artifact/artifact.ts';
import { available } from './observed.ts';
import { worktreeOf } from './workspace.ts';

export interface Environment {
  readonly plugin: AgentIdentity['plugin'];
  readonly stateRoot: string;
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
    const stateRoot = join(stateHome(), artifact.table.plugin.name);
    environment = {
      plugin: available({ root: artifact.root, stateRoot }, 'artifact'),
      stateRoot,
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

function stateHome(): string {
  const { ROUTEC_STATE_DIR: chosen, XDG_STATE_HOME: standard } = process.env;
  if (chosen) {
    return resolve(chosen);
  }
  if (standard && isAbsolute(standard)) {
    return join(standard, 'routec');
  }
  return join(
    homedir(),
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
