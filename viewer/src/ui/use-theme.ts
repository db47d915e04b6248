import { createContext } from "preact";
import { useContext } from "preact/hooks";
import type { Theme } from "./palette";

export const ThemeContext = createContext<Theme>("light");

export const useTheme = () => useContext(ThemeContext);
