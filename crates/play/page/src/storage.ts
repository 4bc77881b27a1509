// What the browser keeps between visits.

import { notify } from "./dom";

const PREFIX = "refrain:";

export function recall(key: string): unknown {
  try {
    return JSON.parse(localStorage.getItem(PREFIX + key) ?? "null");
  } catch {
    return null;
  }
}

/** `null` forgets. */
export function keep(key: string, value: unknown): void {
  try {
    if (value === null) localStorage.removeItem(PREFIX + key);
    else localStorage.setItem(PREFIX + key, JSON.stringify(value));
  } catch {
    notify("The browser refused to save your work. Use Share to keep a copy.");
  }
}
