// An App without React, on another server. It hands its module to the tests, which misuse it.

import * as app from 'agent-bundle/app';
import { counter } from '../../../board/contracts';

export const config = { template: 'plain.html' } satisfies AppConfig;

app.watchHost(({ theme, locale }) => document.querySelector('main')?.replaceChildren(`${theme} ${locale}`));

Object.assign(window, { app: { ...app }, counter, loadTrim: () => import('../../../board/trim') });
