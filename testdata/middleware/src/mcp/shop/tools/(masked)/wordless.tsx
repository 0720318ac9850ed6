import { Agent } from '@agent-bundle/runtime';

export const mapError = () => <Agent.Json value={{ retry: true }} />;

export default function wordless() {
  throw new Error('select secret');
}
