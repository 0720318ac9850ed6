// Light or dark: the system's choice, until the user makes one.

const systemDark = matchMedia('(prefers-color-scheme: dark)');

export function currentTheme(): 'light' | 'dark' {
  const dark = (localStorage.getItem('theme') ?? (systemDark.matches ? 'dark' : 'light')) === 'dark';
  return dark ? 'dark' : 'light';
}

function apply(): void {
  document.documentElement.style.colorScheme = currentTheme();
  dispatchEvent(new Event('themechange'));
}

export function followTheme(): void {
  systemDark.addEventListener('change', apply);
  apply();
}

/** Switching back to the system's theme follows the system again. */
export function switchTheme(): void {
  const dark = currentTheme() === 'light';
  if (dark === systemDark.matches) {
    localStorage.removeItem('theme');
  } else {
    localStorage.setItem('theme', dark ? 'dark' : 'light');
  }
  apply();
}
