/** A move as a button, and sending it. @import { Command, Desk } from "../desk/types.js" @import { Forecast } from "./preview.js" */

import { button, fill, h } from "../../shared_js/dom.js";
import { plainError } from "../../shared_js/plain.js";
import { confirmed } from "../ui/dialog.js";
import { withMinus } from "../ui/words.js";
import { preview, reasons } from "./preview.js";

const ILLEGAL = -32007;

/**
 * When the rules refuse a move that the GM could overrule, the GM is asked.
 * @type {(desk: Desk, command: Command, label: string) => Promise<boolean>} whether it was made
 */
export async function send(desk, command, label) {
  try {
    await desk.play([command], { label });
  } catch (error) {
    if (/** @type {any} */ (error)?.code !== ILLEGAL || desk.view.role !== "gm" || command.kind !== "act") throw error;
    const overruled = { ...command, overrule: true };
    const { forecasts } = await preview(desk, { commands: [overruled] });
    if (forecasts[0].refusal) throw error;
    if (!(await confirmed("The rules say no", "Do it anyway", { detail: plainError(error) }))) return false;
    await desk.play([overruled], { label });
  }
  return true;
}

/**
 * A label, with a score that stands out and a line of working.
 * @param {string} label
 * @param {() => unknown} action
 * @param {Forecast} forecast
 * @param {boolean} [primary]
 */
export function scoredButton(label, action, forecast, primary = false) {
  const [figure, note] = [h("b", { class: "score" }), h("small", {})];
  const element = button("", action, { class: primary ? "scored kd-primary" : "scored", "data-key": label });
  fill(element, h("span", {}, label), " ", figure, " ", note);
  /** @param {Forecast} forecast */
  function show({ score, against, modifiers, refusal }) {
    figure.textContent = withMinus(score ?? "");
    note.textContent = refusal ?? (against == null ? reasons(modifiers) : `against ${against}`);
    element.classList.toggle("refused", Boolean(refusal));
  }
  show(forecast);
  return { element, show };
}
