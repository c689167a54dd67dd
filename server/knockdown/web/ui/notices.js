/** Messages under the page's heading. @import { Child } from "../../shared_js/dom.js" */

import { button, h } from "../../shared_js/dom.js";
import { plainError } from "../../shared_js/plain.js";
import { redrawFor } from "./redraw.js";

/** @type {Map<string, HTMLElement>} */
const slots = new Map();

/**
 * Each topic has at most one message.
 * @param {string} topic
 * @param {string | false | null | undefined} text none takes it down
 * @param {...Child} controls
 */
export function notice(topic, text, ...controls) {
  if (!text) {
    slots.get(topic)?.remove();
    slots.delete(topic);
    return;
  }
  const slot = slots.get(topic) ?? h("div", { class: "notice" });
  redrawFor(slot, text, () => [h("p", {}, text), controls]);
  if (!slots.has(topic)) document.getElementById("notices")?.append(slot);
  slots.set(topic, slot);
}

/** A message that stays until it is dismissed, or the next thing is attempted. @param {string} text */
export function tell(text) {
  const dismiss = button("Dismiss", () => tell(""), { class: "quiet small" });
  notice("told", text, dismiss);
}

/**
 * For a button outside a form, which has nowhere of its own to show a refusal.
 * @param {() => unknown} action
 * @returns {Promise<boolean>} whether it went through
 */
export async function attempt(action) {
  tell("");
  try {
    await action();
    return true;
  } catch (error) {
    tell(plainError(error));
    return false;
  }
}
