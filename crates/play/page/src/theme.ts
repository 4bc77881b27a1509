// Light or dark: the system's choice, until the user makes another.

import { keep, recall } from "./storage";

const systemIsDark = matchMedia("(prefers-color-scheme: dark)");

export function applyTheme(): void {
  const theme = recall("theme");
  document.documentElement.style.colorScheme = theme === "light" || theme === "dark" ? theme : "";
}

export function switchTheme(): void {
  const system = systemIsDark.matches ? "dark" : "light";
  const next = (recall("theme") ?? system) === "dark" ? "light" : "dark";
  keep("theme", next === system ? null : next);
  applyTheme();
}
