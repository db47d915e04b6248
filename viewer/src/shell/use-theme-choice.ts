// The theme follows the system's until the user chooses one, which is then remembered.
import { useLayoutEffect, useState } from "preact/hooks";
import type { Theme } from "../ui/palette";

const STORAGE_KEY = "weft-theme";
const systemIsDark = matchMedia("(prefers-color-scheme: dark)");

// A browser may refuse storage to a file, and the theme then lasts only as long as the page.
function withStorage(use: (storage: Storage) => unknown) {
  try {
    return use(localStorage);
  } catch {
    return null;
  }
}

function preferredTheme(): Theme {
  const chosen = withStorage((storage) => storage.getItem(STORAGE_KEY));
  if (chosen === "light" || chosen === "dark") {
    return chosen;
  }
  return systemIsDark.matches ? "dark" : "light";
}

export function useThemeChoice() {
  const [theme, setTheme] = useState(preferredTheme);
  // Not in an effect: canvases read the page's colours as they render.
  document.documentElement.dataset.theme = theme;

  useLayoutEffect(() => {
    systemIsDark.onchange = () => setTheme(preferredTheme());
  }, []);

  function switchTheme() {
    const other = theme === "dark" ? "light" : "dark";
    withStorage((storage) => storage.setItem(STORAGE_KEY, other));
    setTheme(other);
  }

  return [theme, switchTheme] as const;
}
