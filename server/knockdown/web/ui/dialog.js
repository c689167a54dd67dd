/** Dialogs: a sheet on a phone, a card on a laptop. @import { Child } from "../../shared_js/dom.js" */

import { button, h, row } from "../../shared_js/dom.js";
import { refocus } from "./redraw.js";
import { keepPatchOnTop } from "./taps.js";

/**
 * @param {string} title
 * @param {(close: () => void) => Child | (Child | Child[])[]} content
 * @param {{unsaved?: () => boolean, onClose?: () => void, wide?: boolean}} [more] while `unsaved`, Close and Escape ask first
 */
export function openDialog(title, content, { unsaved, onClose, wide } = {}) {
  const giveFocusBack = refocus(document.body);
  const close = () => {
    if (!dialog.isConnected) return;
    dialog.close();
    dialog.remove();
    keepPatchOnTop();
    giveFocusBack();
    onClose?.();
  };
  const leave = async () => {
    if (!unsaved?.() || (await confirmed("Discard your changes?", "Discard", { no: "Keep editing" }))) close();
  };
  /** Not `cancel`, which a browser lets a page refuse only once. @param {KeyboardEvent} event */
  const onkeydown = (event) => {
    if (event.key !== "Escape" || event.defaultPrevented) return;
    event.preventDefault();
    leave();
  };
  /** A phone's Back button. @param {Event} event */
  const oncancel = (event) => {
    if (event.target !== dialog || !event.cancelable) return;
    event.preventDefault();
    leave();
  };
  const dialog = h("dialog", { "aria-label": title, class: wide && "wide", onkeydown, oncancel, onclose: close });
  dialog.append(
    h("header", {}, h("h2", {}, title), button("Close", leave, { class: "quiet" })),
    h("div", { class: "kd-stack" }, ...[content(close)].flat()),
  );
  document.body.append(dialog);
  dialog.showModal();
  keepPatchOnTop();
  return dialog;
}

/**
 * @param {string} question
 * @param {string} yes what the button does, such as `Remove`
 * @param {{detail?: string, no?: string}} [more]
 * @returns {Promise<boolean>}
 */
export function confirmed(question, yes, { detail, no = "Cancel" } = {}) {
  return new Promise((resolve) => {
    /** @param {() => void} close */
    const content = (close) => {
      const agree = () => {
        resolve(true);
        close();
      };
      return [
        detail && h("p", {}, detail),
        row(button(no, close, { autofocus: true }), button(yes, agree, { class: "kd-primary" })),
      ];
    };
    openDialog(question, content, { onClose: () => resolve(false) }).classList.add("question");
  });
}
