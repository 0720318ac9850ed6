let opened = 0;

export default function db({ invocation }: import('agent-bundle').AgentProviderContext) {
  if (invocation.routeId.endsWith('offline')) {
    throw new Error('no route to postgres://secret');
  }
  return { serial: ++opened, isOpen: true };
}

export function dispose(connection: { isOpen: boolean }) {
  connection.isOpen = false;
}
