// Its server has no JSX, and so no React.

import { Agent } from '@agent-bundle/runtime';

export default () => Agent.Error({ code: 'rate-limited', children: 'Slow down.' });
