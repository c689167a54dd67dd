/** A phone shows one panel at a time. A wider screen shows two, and a laptop all three. */

import { button, fill } from "../../shared_js/dom.js";

export const PANELS = { roster: "Fighters", move: "Turn", log: "Log" };

/** @param {keyof typeof PANELS} name */
export function showPanel(name) {
  document.querySelector("main")?.setAttribute("data-shown", name);
  for (const tab of document.querySelectorAll("#tabs button"))
    tab.setAttribute("aria-current", String(tab.getAttribute("aria-controls") === name));
}

export function drawTabs() {
  const tabs = Object.entries(PANELS).map(([name, label]) =>
    button(label, () => showPanel(/** @type {keyof typeof PANELS} */ (name)), {
      "aria-controls": name,
      "data-repeats": true,
    }),
  );
  fill(/** @type {Element} */ (document.getElementById("tabs")), tabs);
}
