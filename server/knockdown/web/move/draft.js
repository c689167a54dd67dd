/** What is half made, kept in this browser so that a reload loses none of it. @import { Desk } from "../desk/types.js" */

import { keepSetting, setting } from "../desk/settings.js";

/**
 * @template {Record<string, any>} T
 * @param {Desk} desk
 * @param {string} name
 * @param {T} blank
 */
export function draftOf(desk, name, blank) {
  const key = `draft.${desk.view.table ?? desk.game.id}.${name}`;
  const draft = {
    now: { ...blank },
    /** @param {Partial<T>} changes */
    set(changes) {
      draft.now = { ...draft.now, ...changes };
      keepSetting(key, JSON.stringify(draft.now));
    },
  };
  try {
    const kept = JSON.parse(setting(key) ?? "{}");
    const kindOf = (/** @type {unknown} */ value) => Object.prototype.toString.call(value);
    for (const field of /** @type {(keyof T)[]} */ (Object.keys(blank)))
      if (kindOf(kept[field]) === kindOf(blank[field])) draft.now[field] = kept[field];
  } catch {
    // Damaged, so it starts blank.
  }
  return draft;
}
