import { Agent } from '@agent-bundle/runtime';

export default () => (
  <>
    <Agent.Markdown># Notes</Agent.Markdown>
    <Agent.Text>None yet.</Agent.Text>
  </>
);
