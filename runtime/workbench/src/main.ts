// The Workbench. It draws what the compiler's catalog says, and never asks a running server what there is.

import { followCatalog, Refused, takeToken } from './api.ts';
import { mountShell } from './shell.ts';
import { followTheme } from './theme.ts';

const retryMs = 1000;

takeToken();
followTheme();
const shell = mountShell();
let connection = new AbortController();
let retry: ReturnType<typeof setTimeout> | undefined;

/** A browser allows six connections to a host, so a hidden tab closes its connection. */
async function connect(): Promise<void> {
  clearTimeout(retry);
  connection.abort();
  if (document.hidden) {
    return;
  }
  connection = new AbortController();
  const { signal } = connection;
  const failure = await followCatalog(signal, shell.show).catch((error: unknown) => error);
  if (!signal.aborted) {
    shell.showOffline(failure instanceof Refused ? failure.message : 'routec dev has stopped.');
    retry = setTimeout(connect, retryMs);
  }
}

document.addEventListener('visibilitychange', connect);
connect();

addEventListener('keydown', (event) => {
  const typing = (event.target as Element).matches('input, textarea, select');
  if ((event.key === '/' && !typing) || (event.key === 'k' && (event.ctrlKey || event.metaKey))) {
    event.preventDefault();
    const search = document.getElementById('search') as HTMLInputElement;
    if (!search.checkVisibility()) {
      history.pushState(null, '', '#/routes');
      dispatchEvent(new Event('hashchange'));
    }
    search.select();
    search.focus();
  }
});
