// Tasks in PostgreSQL. Only a server with a task, in a project with `store: 'postgres'`, imports this.

import type { TaskHost, Tasks } from '../../mcp/tasks/open.ts';
import { perform } from '../../mcp/tasks/perform.ts';
import { tasksOn } from '../../mcp/tasks/tasks.ts';
import { databaseOf } from '../database.ts';
import { Replica } from './replica.ts';
import { PostgresStore } from './store.ts';

export function tasksOf(host: TaskHost): Tasks {
  const { artifact } = host;
  const database = databaseOf(artifact);
  const replica = new Replica(artifact, database, (order, attempt) => perform(host, order, attempt));
  return tasksOn(host, new PostgresStore(database, replica, artifact.entry.name));
}
