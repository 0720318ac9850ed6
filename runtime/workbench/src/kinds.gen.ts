// Written by `make generate` from the descriptors in Go. Do not edit.

export type Kind = 'tool' | 'resource' | 'prompt' | 'app' | 'auth' | 'entry' | 'view' | 'cli' | 'script' | 'event-route' | 'middleware' | 'provider' | 'state' | 'instrumentation' | 'skill' | 'command' | 'agent';

interface Presentation {
  one: string;
  many: string;
  color: string;
  trial?: 'Run' | 'Simulate' | 'Preview';
  icon: string;
}

/** In the order in which they are listed. */
export const kinds: Record<Kind, Presentation> = {
  'tool': { one: 'Tool', many: 'Tools', color: 'accent', trial: 'Run', icon: 'M9 1.5 3 9h4.5L7 14.5 13 7H8.5z' },
  'resource': { one: 'Resource', many: 'Resources', color: 'blue', trial: 'Run', icon: 'M4 2h5l3.5 3.5V14H4zM9 2v3.5h3.5' },
  'prompt': { one: 'Prompt', many: 'Prompts', color: 'teal', trial: 'Run', icon: 'M2.5 3h11v8H7l-3 2.5V11H2.5z' },
  'app': { one: 'App', many: 'Apps', color: 'pink', trial: 'Preview', icon: 'M2 3h12v10H2zM2 6h12' },
  'auth': { one: 'Authentication', many: 'Authentication', color: 'muted', icon: 'M3.5 7.5h9v6h-9zM5.5 7.5V5a2.5 2.5 0 0 1 5 0v2.5' },
  'entry': { one: 'Custom entry', many: 'Custom entries', color: 'muted', icon: 'M9 2.5h4.5v11H9M2 8h8M7 5l3 3-3 3' },
  'view': { one: 'In-page capability', many: 'In-page capabilities', color: 'pink', icon: 'M1.5 8q6.5-8 13 0-6.5 8-13 0zM8 7.2v1.6' },
  'cli': { one: 'Command', many: 'Commands', color: 'good', trial: 'Run', icon: 'm3 4.5 3.5 3.5L3 11.5M8.5 12H13' },
  'script': { one: 'Script', many: 'Scripts', color: 'good', trial: 'Run', icon: 'M5.5 4.5 2 8l3.5 3.5M10.5 4.5 14 8l-3.5 3.5' },
  'event-route': { one: 'Event', many: 'Events', color: 'warn', trial: 'Simulate', icon: 'M1.5 8h3l2-5 3 10 2-5h3' },
  'middleware': { one: 'Middleware', many: 'Middleware', color: 'muted', icon: 'M5 2.5H2.5v11H5M11 2.5h2.5v11H11M6 8h4' },
  'provider': { one: 'Provider', many: 'Providers', color: 'muted', icon: 'M6 2v3M10 2v3M4 5h8v2.5a4 4 0 0 1-8 0zM8 11.5V14' },
  'state': { one: 'State', many: 'State', color: 'muted', icon: 'M3 4c0-2.7 10-2.7 10 0s-10 2.7-10 0v8c0 2.7 10 2.7 10 0V4M3 8c0 2.7 10 2.7 10 0' },
  'instrumentation': { one: 'Instrumentation', many: 'Instrumentation', color: 'muted', icon: 'M2 4h8M4.5 8h9M7 12h4' },
  'skill': { one: 'Skill', many: 'Skills', color: 'blue', icon: 'M8 4.5Q5.5 2.5 2 3v9q3.5-.5 6 1.5 2.5-2 6-1.5V3q-3.5-.5-6 1.5v9' },
  'command': { one: 'Slash command', many: 'Slash commands', color: 'teal', icon: 'M2.5 2.5h11v11h-11zM9.5 5l-3 6' },
  'agent': { one: 'Subagent', many: 'Subagents', color: 'pink', icon: 'M5.5 5a2.5 2.5 0 1 0 5 0 2.5 2.5 0 0 0-5 0M3 14c0-5.5 10-5.5 10 0' },
};
