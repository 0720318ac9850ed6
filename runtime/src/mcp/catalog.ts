// What a server lists, made from the table alone.

import type {
  Implementation,
  Prompt,
  Resource,
  ResourceTemplateType,
  ServerCapabilities,
  Tool,
} from '@modelcontextprotocol/server';
import type { Artifact } from '../artifact/artifact.ts';
import type { JsonObject, RouteContract } from '../artifact/entry.ts';
import { wireName } from '../artifact/name.ts';
import { throughReference } from '../schema/reference.ts';
import type { Additions } from './service.ts';

const appMimeType = 'text/html;profile=mcp-app';
export const tasksExtension = 'io.modelcontextprotocol/tasks';

export interface Catalog {
  readonly serverInfo: Implementation;
  readonly capabilities: ServerCapabilities;
  readonly tools: Tool[];
  /** The names of the tools that export `when`. */
  readonly gated: string[];
  readonly prompts: Prompt[];
  /** Fixed resources and Apps. */
  readonly resources: Resource[];
  readonly resourceTemplates: ResourceTemplateType[];
}

export function catalogOf(artifact: Artifact, additions?: Additions): Catalog {
  const { plugin, server } = artifact.table;
  const tools = routesOf(artifact, 'tool');
  const prompts = routesOf(artifact, 'prompt');
  const resources = routesOf(artifact, 'resource');
  const apps = routesOf(artifact, 'app');
  const templates = resources.filter(({ config }) => config.uriTemplate !== undefined);
  const extensions = {
    ...(apps.length > 0 && { 'io.modelcontextprotocol/ui': {} }),
    ...(artifact.entry.tasks && { [tasksExtension]: {} }),
  };
  return {
    serverInfo: { name: server?.name ?? plugin.name, version: plugin.version },
    capabilities: {
      logging: {},
      tools: { listChanged: true },
      ...(prompts.length > 0 && { prompts: { listChanged: true } }),
      ...(resources.length + apps.length > 0 && {
        resources: { listChanged: true, subscribe: true },
      }),
      ...(prompts.length + templates.length > 0 && { completions: {} }),
      ...(Object.keys(extensions).length > 0 && { extensions }),
      ...additions?.capabilities,
    },
    tools: tools.map((tool) => listTool(artifact, tool)),
    gated: tools.filter(({ id }) => artifact.entry.routes[id]?.when).map(wireName),
    prompts: prompts.map(listPrompt),
    resources: [
      ...resources.filter(({ config }) => !config.uriTemplate).map(listResource),
      ...apps.map(listApp),
    ],
    resourceTemplates: templates.map(listTemplate),
  };
}

export function routesOf(artifact: Artifact, kind: string): RouteContract[] {
  return [...artifact.routes.values()].filter((route) => route.kind === kind);
}

function serverOf({ id }: RouteContract): string {
  return id.slice(id.indexOf(':') + 1, id.indexOf('/'));
}

function describe(route: RouteContract) {
  const { title, description, _meta } = route.config;
  return { name: wireName(route), title, description, _meta };
}

function listTool(artifact: Artifact, tool: RouteContract): Tool {
  const { config } = tool;
  const inputSchema = listedInputSchema(tool) ?? { properties: {} };
  // No spreads: this runs for every tool before the first answer, when nothing is compiled yet.
  const listed: Tool = {
    name: wireName(tool),
    title: config.title,
    description: config.description,
    _meta: config._meta,
    inputSchema: (inputSchema.type ? inputSchema : { type: 'object', ...inputSchema }) as Tool['inputSchema'],
    outputSchema: listedOutputSchema(tool),
    annotations: config.annotations as Tool['annotations'],
  };
  const app = config.app ? artifact.routes.get(`app:${serverOf(tool)}/${config.app}`) : undefined;
  if (app) {
    const { resourceUri } = app.config;
    // The flat key is deprecated, but hosts that came before `ui` read only that.
    listed._meta = { ...withUi(config._meta, { resourceUri }), 'ui/resourceUri': resourceUri };
  }
  return listed;
}

function listedInputSchema(tool: RouteContract): JsonObject | undefined {
  return tool.listed?.inputSchema ?? tool.inputSchema;
}

/**
 * Adds `type: 'object'` to a union of objects. Without it, the SDK would wrap the result as `{result}` for
 * clients of the handshake revisions.
 */
export function listedOutputSchema(tool: RouteContract): JsonObject | undefined {
  const outputSchema = tool.listed?.outputSchema ?? tool.outputSchema;
  const unmarked =
    outputSchema && outputSchema.type === undefined && isObjectSchema(outputSchema, outputSchema);
  return unmarked ? { type: 'object', ...outputSchema } : outputSchema;
}

function isObjectSchema(schema: JsonObject, root: JsonObject): boolean {
  const branches = (schema.oneOf ?? schema.anyOf ?? schema.allOf) as JsonObject[] | undefined;
  return (
    branches?.every((branch) => isObjectSchema(branch, root)) ??
    throughReference(schema, root).type === 'object'
  );
}

export interface Argument {
  name: string;
  schema: JsonObject;
  required: boolean;
}

/** The top-level properties of a route's input. */
export function argumentsOf({ inputSchema = {} }: RouteContract): Argument[] {
  const input = throughReference(inputSchema, inputSchema);
  return Object.entries((input.properties ?? {}) as Record<string, JsonObject>).map(([name, schema]) => ({
    name,
    schema: throughReference(schema, inputSchema),
    required: (input.required as string[] | undefined)?.includes(name) ?? false,
  }));
}

function listPrompt(prompt: RouteContract): Prompt {
  const listed = argumentsOf(prompt).map(({ name, schema, required }) => ({
    name,
    description: schema.description as string | undefined,
    required,
  }));
  return { ...describe(prompt), arguments: prompt.inputSchema && listed };
}

function listResource(resource: RouteContract): Resource {
  const { uri, mimeType } = resource.config as ResourceConfig;
  return { ...describe(resource), uri: uri as string, mimeType };
}

function listTemplate(resource: RouteContract): ResourceTemplateType {
  const { uriTemplate, mimeType } = resource.config as ResourceConfig;
  return { ...describe(resource), uriTemplate: uriTemplate as string, mimeType };
}

export function listApp(app: RouteContract): Resource {
  const { resourceUri, csp, _meta } = app.config as AppConfig;
  const uri = resourceUri as string;
  return { ...describe(app), uri, mimeType: appMimeType, _meta: withUi(_meta, csp ? { csp } : {}) };
}

function withUi(meta: JsonObject | undefined, ui: JsonObject): JsonObject {
  return { ...meta, ui: { ...(meta?.ui as JsonObject | undefined), ...ui } };
}
