import {
  defineAgentComponentContract,
  fromJsonSchema,
  observationContract,
  useAgentComponent,
} from 'agent-bundle/app';

export const note = defineAgentComponentContract({
  type: 'board.note',
  description: 'A note that is loaded when it is first shown.',
  observations: {
    read: observationContract({ description: 'Read the note.', output: fromJsonSchema({ type: 'string' }) }),
  },
});

const text = 'Buy milk';

export default function Note() {
  useAgentComponent(note, { observations: { read: { read: () => text } } });
  return <p>{text}</p>;
}
