// The `agent-bundle/test` module. It knows no test runner.

import type * as Public from 'agent-bundle/test';
import { openClient } from '../harness/client.ts';
import { cli, script } from '../harness/command.ts';
import { simulate } from '../harness/event.ts';
import { render } from '../harness/render.ts';
import { readState } from '../harness/state.ts';
import { World, withContext } from '../harness/world.ts';

export const createHarness: typeof Public.createHarness = (options = {}) => {
  const world = new World(options);
  const request = async <T>(
    own: Public.TestContext | undefined,
    work: (context: Public.TestContext) => Promise<T>,
  ) => {
    const context = world.contextOf(own);
    return withContext(context, () => work(context));
  };
  return {
    renderRoute: (id, ...[own]) => request(own, (context) => render(world, context, id, own?.input)) as never,
    invokeCli: (argv, own) => request(own, (context) => cli(world, context, argv)),
    runScript: (id, argv, own) => request(own, (context) => script(world, context, id, argv ?? [])),
    simulateEvent: (id, own) => request(own, (context) => simulate(world, context, id, own ?? {})),
    openMcpClient: (server, own) =>
      request(own, (context) => openClient(world, context, server, own?.client)),
    readState: (own) => request(own, (context) => readState(world, context)),
    close: () => world.close(),
  };
};

async function alone<T>(
  options: Public.HarnessOptions | undefined,
  work: (harness: Public.Harness) => Promise<T>,
) {
  const harness = createHarness(options);
  try {
    return await work(harness);
  } finally {
    await harness.close();
  }
}

export const renderRoute: typeof Public.renderRoute = (id, ...options) =>
  alone(options[0], (harness) => harness.renderRoute(id, ...options));

export const invokeCli: typeof Public.invokeCli = (argv, options) =>
  alone(options, (harness) => harness.invokeCli(argv));

export const runScript: typeof Public.runScript = (id, argv, options) =>
  alone(options, (harness) => harness.runScript(id, argv));

export const simulateEvent: typeof Public.simulateEvent = (id, options) =>
  alone(options, (harness) => harness.simulateEvent(id, options));

export const openMcpClient: typeof Public.openMcpClient = (server, options = {}) => {
  const world = new World(options);
  return openClient(world, world.contextOf(), server, options.client, () => world.close());
};
