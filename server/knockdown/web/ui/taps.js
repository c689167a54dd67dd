/**
 * The second tap of a double tap would land on whatever the first one put under the finger: the next turn, the next
 * fighter, a dialog's button. So after a button is tapped, a clear patch covers that spot for a moment.
 * A button that is meant to be tapped fast, such as a stepper's, says `data-repeats`.
 */

import { h } from "../../shared_js/dom.js";

const DOUBLE_TAP_MS = 450;
const FINGER_PX = 32; // as the patch reaches
const PRESSED = "button, [role=button]";

const patch = h("div", { class: "tap-patch", onmousedown: (/** @type {Event} */ event) => event.preventDefault() });
let timer = 0;
/** @type {MouseEvent | null} */
let first = null;

/** Nothing outside an open dialog can be tapped, so the patch must follow dialogs as they come and go. */
export function keepPatchOnTop() {
  if (timer) ([...document.querySelectorAll("dialog[open]")].at(-1) ?? document.body).append(patch);
}

function lift() {
  clearTimeout(timer);
  timer = 0;
  patch.remove();
}

/** A busy phone may get round to the second tap only after the patch has gone. @param {MouseEvent} event */
const isSecond = ({ timeStamp, clientX, clientY, detail }) =>
  first !== null &&
  detail > 0 &&
  timeStamp - first.timeStamp < DOUBLE_TAP_MS &&
  Math.hypot(clientX - first.clientX, clientY - first.clientY) < FINGER_PX;

/** @param {MouseEvent} event */
function onClick(event) {
  if (event.target === patch || isSecond(event)) {
    event.preventDefault();
    return event.stopPropagation();
  }
  const pressed = event.target instanceof Element && event.target.closest(PRESSED);
  if (!pressed || pressed.closest("[data-repeats]") || event.detail === 0) return; // 0: by the keyboard
  lift();
  first = event;
  timer = window.setTimeout(lift, DOUBLE_TAP_MS);
  Object.assign(patch.style, { left: `${event.clientX}px`, top: `${event.clientY}px` });
  keepPatchOnTop();
}

/** @param {KeyboardEvent} event */
function onKey(event) {
  lift();
  first = null;
  if (event.repeat && event.key === "Enter" && !(event.target instanceof HTMLTextAreaElement)) event.preventDefault();
}

export function guardDoubleTaps() {
  addEventListener("click", onClick, true);
  addEventListener("keydown", onKey, true);
}
