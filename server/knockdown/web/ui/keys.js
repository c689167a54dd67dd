/** Single-key shortcuts. They rest while something is typed or a dialog is open, and the menu can switch them off. */

import { setting } from "../desk/settings.js";

/** For the list in the menu. @type {Map<string, string>} */
export const shortcuts = new Map();

export const shortcutsAreOn = () => setting("shortcuts") !== "off";

/**
 * @param {string} key as in `KeyboardEvent.key`, in lower case
 * @param {string} does
 * @param {() => unknown} action
 * @param {AbortSignal} signal the desk's
 */
export function shortcut(key, does, action, signal) {
  shortcuts.set(key, does);
  /** @param {KeyboardEvent} event */
  const listener = (event) => {
    const { target, ctrlKey, metaKey, altKey, repeat } = event;
    if (event.key?.toLowerCase() !== key || ctrlKey || metaKey || altKey || repeat || !shortcutsAreOn()) return;
    const isTyping =
      target instanceof Element && target.matches("input:not([type=checkbox], [type=radio]), textarea, select");
    if (isTyping || document.querySelector("dialog[open]")) return;
    event.preventDefault();
    action();
  };
  addEventListener("keydown", listener, { signal });
}
