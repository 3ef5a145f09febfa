import { useSyncExternalStore } from "react";

/** A text in local storage, which all tabs share. */
export function stored(key: string) {
  const get = () => localStorage.getItem(key) ?? "";
  const subscribe = (onChange: () => void) => {
    window.addEventListener("storage", onChange);
    return () => window.removeEventListener("storage", onChange);
  };
  return {
    get,
    subscribe,
    set(value: string) {
      localStorage.setItem(key, value);
      // The browser tells only the other tabs.
      window.dispatchEvent(new StorageEvent("storage"));
    },
    useValue: () => useSyncExternalStore(subscribe, get),
  };
}
