// The form that runs a tool, a resource, a prompt, a command or a script, beside its result.

import { hostsOf, type Route, type View } from '../catalog.ts';
import { fill, h } from '../dom.ts';
import { changeOnTheWay } from '../form/arrival.ts';
import { inputForm } from '../form/form.ts';
import type { Schema } from '../form/schema.ts';
import { card, empty, select, title } from '../show/parts.ts';
import { callerControl } from './caller.ts';
import { runCommand, scriptInput } from './command.ts';
import { kept } from './kept.ts';
import { callServer, requestOf, resultOf } from './mcp.ts';
import { outcome } from './outcome.ts';
import { variablesOf } from './template.ts';

const resultFor = kept((id) => outcome(id));
/** What the user has chosen beside a route's form. */
const choicesFor = kept((): { host?: string; asTask: boolean } => ({ asTask: true }));

export function runner(id: string): View {
  const result = resultFor(id);
  const input = h('div');
  let shown: string | undefined;

  const formOf = (route: Route) => {
    const hosts = hostsOf(route);
    if (hosts.length === 0) {
      return empty('No target gets this route', 'The Hosts tab says why.');
    }
    const chosen = choicesFor(id);
    const host = select('As built for', hosts, chosen.host);
    host.onchange = () => {
      chosen.host = host.value;
    };
    const isTask = route.config.task === true;
    const asTask = h('input', { type: 'checkbox', checked: isTask && chosen.asTask });
    asTask.onchange = () => {
      chosen.asTask = asTask.checked;
    };
    const form = inputForm({
      schema: schemaOf(route),
      draft: id,
      label: route.kind === 'resource' ? 'Read' : 'Run',
      check: (value) => changeOnTheWay(route, value),
      extras: [
        hosts.length > 1 && h('label.toggle', null, 'as built for', host),
        isTask && h('label.toggle', null, asTask, 'as a task'),
      ],
      submit: (value) =>
        result.start(route, async (running) => {
          if (!route.serverId) {
            return runCommand(route, host.value, value, running);
          }
          const request = { ...requestOf(route, host.value, value), tasks: asTask.checked };
          return resultOf(route, await callServer(request, running));
        }),
    });
    return [form, route.serverId && callerControl()];
  };

  return {
    element: h('div.split', null, card(title('Input'), input), result.element),
    update({ build }) {
      const route = build.graph.routes.find((other) => other.id === id);
      // An edit that leaves the contract alone leaves the form, and the cursor in it, alone too.
      if (route && route.contractHash !== shown) {
        shown = route.contractHash;
        fill(input, formOf(route));
      }
    },
  };
}

function schemaOf(route: Route): Schema {
  if (route.kind === 'script') {
    return scriptInput;
  }
  return route.kind === 'resource' ? variablesOf(route) : (route.inputSchema ?? {});
}
