/** Small things that this browser remembers. Storage can be full or switched off, so each is also held in memory. */

import { STORAGE_NAME } from "./hosting.js";

const PREFIX = `${STORAGE_NAME}.table.`;

/** @type {Map<string, string>} */
const unsaved = new Map();

/** @type {(name: string) => string | null} */
export function setting(name) {
  try {
    return unsaved.get(name) ?? localStorage.getItem(PREFIX + name);
  } catch {
    return null;
  }
}

/** @type {(name: string, value: string) => void} */
export function keepSetting(name, value) {
  try {
    localStorage.setItem(PREFIX + name, value);
    unsaved.delete(name);
  } catch {
    unsaved.set(name, value);
  }
}
