// Tasks in PostgreSQL. Only a server with a task, in a project with `store: 'postgres'`, imports this.

import type { TaskHost, Tasks } from '../../mcp/tasks/open.ts';
import { perform } from '../../mcp/tasks/perform.ts';
import { tasksOn } from '../../mcp/tasks/tasks.ts';
import { telemetryOf } from '../../request/telemetry.ts';
import { databaseOf } from '../database.ts';
import { Replica } from './replica.ts';
import { PostgresStore } from './store.ts';

export function tasksOf(host: TaskHost): Tasks {
  const { artifact } = host;
  const database = databaseOf(artifact);
  const join = () => new Replica(artifact, database, (order, attempt) => perform(host, order, attempt));
  // Each of its polls would otherwise be a trace.
  const replica = telemetryOf(artifact)?.unsampled(join) ?? join();
  return tasksOn(host, new PostgresStore(database, replica, artifact.entry.name));
}
