import { useSyncExternalStore } from "react";
import { stored } from "../kit/stored";

const chosen = stored("boostyard.theme");
const systemIsDark = matchMedia("(prefers-color-scheme: dark)");
const systemTheme = () => (systemIsDark.matches ? "dark" : "light");
const current = () => chosen.get() || systemTheme();

function subscribe(onChange: () => void) {
  systemIsDark.addEventListener("change", onChange);
  window.addEventListener("storage", onChange);
  return () => {
    systemIsDark.removeEventListener("change", onChange);
    window.removeEventListener("storage", onChange);
  };
}

function apply() {
  document.documentElement.dataset.theme = current();
}

apply();
subscribe(apply);

export function useTheme(): string {
  return useSyncExternalStore(subscribe, current);
}

/** Going back to the system's theme also goes back to following it. */
export function toggleTheme() {
  const next = current() === "dark" ? "light" : "dark";
  chosen.set(next === systemTheme() ? "" : next);
}
