import { Agent } from '@agent-bundle/runtime';
import type { Unreadable } from './sources';

export function UnreadableList({ files }: { files: Unreadable }) {
  return files.map(({ path, reason }) => (
    <Agent.Text key={path}>
      Could not read {path}: {reason}
    </Agent.Text>
  ));
}
