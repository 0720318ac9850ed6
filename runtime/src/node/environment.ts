// What the process was told when it started. It is read once.

import { homedir, userInfo } from 'node:os';
import { isAbsolute, join, resolve } from 'node:path';
import type { AgentIdentity } from '@agent-bundle/runtime';
import type { Artifact } from '../artifact/artifact.ts';
import { hosts } from '../hosts.gen.ts';
import type { Environment } from '../identity/environment.ts';
import { factsOf } from '../identity/hosts.ts';
import { available, unavailable } from '../identity/observed.ts';
import { worktreeOf } from './workspace.ts';

const environments = new WeakMap<Artifact, Environment>();

/** The first call for an artifact decides, so a test can give it other variables. */
export function environmentOf(artifact: Artifact, variables = process.env): Environment {
  let environment = environments.get(artifact);
  if (!environment) {
    environment = {
      plugin: pluginOf(artifact, variables),
      chosen: workspaceIn(variables, 'ROUTEC_WORKSPACE'),
      current: currentWorkspace,
      launcher: launcherOf(artifact, variables),
    };
    environments.set(artifact, environment);
  }
  return environment;
}

/**
 * Reads the session and the workspace from the hosts' variables. It tries every host's, since any host may
 * start any target. The target's own host comes first, since one host may run inside another.
 */
function launcherOf({ table }: Artifact, variables: NodeJS.ProcessEnv): Environment['launcher'] {
  let session: AgentIdentity['session'] | undefined;
  const own = factsOf(table.host);
  // Trust the working directory only if the session's variable shows that this host started the process.
  const isInWorkspace = own.startsInWorkspace && variables[own.sessionVariable ?? ''];
  let workspace = isInWorkspace ? currentWorkspace() : undefined;
  for (const { sessionVariable, workspaceVariable } of [own, ...Object.values(hosts)]) {
    const sessionId = sessionVariable && variables[sessionVariable];
    if (sessionId) {
      session ??= available({ sessionId }, sessionVariable);
    }
    if (workspaceVariable) {
      workspace ??= workspaceIn(variables, workspaceVariable);
    }
  }
  return { session, workspace };
}

function currentWorkspace(): AgentIdentity['workspace'] {
  try {
    return available({ root: worktreeOf(process.cwd()) }, 'cwd');
  } catch {
    return unavailable('the current directory has been removed');
  }
}

function pluginOf({ root, table }: Artifact, variables: NodeJS.ProcessEnv): AgentIdentity['plugin'] {
  try {
    return available({ root, stateRoot: join(stateHome(variables), table.plugin.name) }, 'artifact');
  } catch {
    // As in a container that runs under an arbitrary user id.
    return unavailable('the user has no home directory: set ROUTEC_STATE_DIR');
  }
}

function stateHome(variables: NodeJS.ProcessEnv): string {
  const { ROUTEC_STATE_DIR: chosen, XDG_STATE_HOME: standard } = variables;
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
function workspaceIn(variables: NodeJS.ProcessEnv, variable: string): AgentIdentity['workspace'] | undefined {
  const directory = variables[variable];
  return directory && isAbsolute(directory)
    ? available({ root: worktreeOf(directory) }, variable)
    : undefined;
}
