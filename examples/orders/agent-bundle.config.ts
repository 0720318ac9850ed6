import { defineConfig } from 'agent-bundle/config';

export default defineConfig({
  plugin: { name: 'orders', description: "Places, finds and exports a shop's orders." },
  // Replicas share sessions and tasks in the database that ROUTEC_STORE names.
  store: 'postgres',
  // The tracer patches pg as Node loads it, so pg must not be bundled.
  external: ['pg'],
  // A tool that names no scopes gets these. So a new tool is closed to readers until it says otherwise.
  routes: { defaults: { scopes: ['orders:write'] } },
});
