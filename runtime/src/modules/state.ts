// The `@agent-bundle/runtime/state` module.

import type * as Public from '@agent-bundle/runtime/state';

export const defineState: typeof Public.defineState = (definition) => definition;
