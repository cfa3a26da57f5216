import type { TracePivotElement } from '../widget/index.js';

const THEME_KEY = 'tracepivot.theme';

/** The page follows the system until the user picks the other theme. */
export function switchThemeWith(button: HTMLElement, widget: TracePivotElement): void {
  const darkSystem = matchMedia('(prefers-color-scheme: dark)');
  const remember = (use: (storage: Storage) => void) => {
    try {
      use(localStorage);
    } catch {
      // Without storage, the choice lasts for this visit.
    }
  };
  remember((storage) => {
    const theme = storage.getItem(THEME_KEY);
    if (theme === 'light' || theme === 'dark') widget.theme = theme;
  });
  button.addEventListener('click', () => {
    const [system, other] = darkSystem.matches
      ? (['dark', 'light'] as const)
      : (['light', 'dark'] as const);
    const theme = (widget.theme ?? system) === system ? other : null;
    widget.theme = theme;
    remember((storage) =>
      theme ? storage.setItem(THEME_KEY, theme) : storage.removeItem(THEME_KEY),
    );
  });
}
