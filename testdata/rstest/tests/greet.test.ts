import { expect, test } from '@rstest/core';
import { invokeCli, openMcpClient, renderRoute } from 'agent-bundle/test';

test('greets on every surface', async () => {
  const input = { name: 'Ada' };
  expect((await renderRoute('tool:greeter/greet', { input })).text).toBe('Hello, Ada.\n');
  expect((await invokeCli(['greet', '--name', 'Ada'])).stdout).toBe('greeting\nHello, Ada.\n');
  const client = await openMcpClient('greeter');
  const { content } = await client.callTool({ name: 'greet', arguments: input });
  await client.close();
  expect(content).toEqual([{ type: 'text', text: 'Hello, Ada.' }]);
});
