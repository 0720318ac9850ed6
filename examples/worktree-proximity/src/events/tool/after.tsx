import { Deliveries } from '../../lib/deliveries';

export const config = {
  description: "Passes on other agents' warnings after any tool call.",
  outcomes: ['continue'],
  providers: [],
} satisfies EventConfig;

export default function afterTool() {
  return <Deliveries />;
}
