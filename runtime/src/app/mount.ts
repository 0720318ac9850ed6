// Mounts an App's default export.

import { type ComponentType, createElement } from 'react';
import { createRoot } from 'react-dom/client';

export function mount(component: ComponentType): void {
  const container =
    document.getElementById('root') ?? document.body.appendChild(document.createElement('div'));
  // React empties the page after an error, and a host shows no console.
  const onUncaughtError = (error: unknown) => {
    reportError(error);
    const notice = document.createElement('p');
    notice.role = 'alert';
    notice.textContent = `This App has stopped: ${error instanceof Error ? error.message : error}`;
    container.after(notice);
  };
  createRoot(container, { onUncaughtError }).render(createElement(component));
}
