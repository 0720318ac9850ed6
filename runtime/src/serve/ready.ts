// What a server does before any of the project's code loads. The handshake and the lists do not wait for it.

import type { Artifact } from '../artifact/artifact.ts';
import { leavePlugin } from '../node/directory.ts';
import { divertDescriptors } from '../node/divert.ts';
import { equip, instrument } from '../node/open.ts';
import { sealPlugin } from '../node/seal.ts';

export { describeFault } from '../request/fault.ts';

export async function ready(artifact: Artifact, transport: 'stdio' | 'http'): Promise<void> {
  equip(artifact);
  if (transport === 'stdio') {
    // Keep routes from writing to the protocol stream, or into the plugin's directory.
    divertDescriptors();
    leavePlugin(artifact);
    sealPlugin(artifact);
  }
  await instrument(artifact);
}
