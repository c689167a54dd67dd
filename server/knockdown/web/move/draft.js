/** What is half made, kept in this browser so that a reload loses none of it. @import { Desk } from "../desk/types.js" */

import { keepSetting, setting } from "../desk/settings.js";

/** @typedef {{id?: string, was: Record<string, unknown>, revision: number, hasAsked: boolean}} Unheard */

/**
 * @template {Record<string, any>} T
 * @param {Desk} desk
 * @param {string} name
 * @param {T} blank
 * @param {() => void} [refilled] called when a move that was refused late, or called off, has been put back
 */
export function draftOf(desk, name, blank, refilled) {
  const key = `draft.${desk.view.table ?? desk.game.id}.${name}`;
  /** The move that was last made of it, while that waits and nothing else has been entered. @type {Unheard | undefined} */
  let unheard;
  const draft = {
    now: { ...blank },
    /** @type {(changes: Partial<T>, waiting?: Unheard) => void} */
    set(changes, waiting) {
      [draft.now, unheard] = [{ ...draft.now, ...changes }, waiting];
      keepSetting(key, JSON.stringify({ ...draft.now, unheard }));
    },
    /** Clears it for the next move. @type {(label: string, changes: Partial<T>) => void} */
    sent(label, changes) {
      const move = desk.pending.findLast((each) => each.label === label);
      const { revision, asking } = desk.view;
      const waiting = { id: move?.id, was: draft.now, revision, hasAsked: Boolean(asking) };
      draft.set(changes, move || asking ? waiting : undefined);
    },
  };
  /** @param {Record<string, unknown>} kept */
  function restore(kept) {
    const kindOf = (/** @type {unknown} */ value) => Object.prototype.toString.call(value);
    const whole = Object.keys(blank).filter((field) => kindOf(kept?.[field]) === kindOf(blank[field]));
    draft.now = { ...draft.now, ...Object.fromEntries(whole.map((field) => [field, kept[field]])) };
  }
  try {
    const kept = JSON.parse(setting(key) ?? "{}");
    restore(kept);
    ({ unheard } = kept);
  } catch {
    // Damaged, so it starts blank.
  }
  if (refilled)
    desk.subscribe(({ revision, asking }) => {
      if (!unheard) return;
      const isUnmade = revision === unheard.revision;
      if (isUnmade && asking && !unheard.hasAsked) draft.set({}, { ...unheard, hasAsked: true });
      const isCalledOff = isUnmade && unheard.hasAsked && !asking;
      if (!isCalledOff && !desk.refused.some(({ id }) => id === unheard?.id)) return;
      restore(unheard.was);
      draft.set({});
      queueMicrotask(refilled); // after a reload, its form is still being built
    });
  return draft;
}
