/** A phone shows one panel at a time. A wider screen shows two, and a laptop all three. @import { Desk } from "../desk/types.js" */

import { button, fill } from "../../shared_js/dom.js";
import { shortcut } from "./keys.js";

/** @typedef {"roster" | "move" | "log"} Panel @type {[Panel, string][]} */
const PANELS = [
  ["roster", "Fighters"],
  ["move", "Turn"],
  ["log", "Log"],
];

/** @param {string} id */
const part = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** @param {Panel} name */
export function showPanel(name) {
  const hadFocus = document.activeElement?.closest(".panel");
  document.querySelector("main")?.setAttribute("data-shown", name);
  for (const tab of part("tabs").children)
    tab.setAttribute("aria-current", String(tab.getAttribute("aria-controls") === name));
  if (hadFocus && !hadFocus.getClientRects().length) part(name).focus({ preventScroll: true });
}

export function drawTabs() {
  const tabs = PANELS.map(([name, label]) =>
    button(label, () => showPanel(name), { "aria-controls": name, "data-repeats": true }),
  );
  fill(part("tabs"), tabs);
}

/** Brings forward the panel that is needed: the turn when a fight starts or a roll is asked for. @param {Desk} desk */
export function followFight(desk) {
  let was = { isEmpty: false, round: 0, ask: /** @type {string | undefined} */ (undefined) };
  showPanel(desk.view.fight.round ? "move" : "roster");
  desk.subscribe(({ fight, ask }) => {
    const now = { isEmpty: !fight.order.length, round: fight.round, ask: ask?.key };
    if ((now.ask && now.ask !== was.ask) || (now.round && !was.round)) showPanel("move");
    else if (now.isEmpty && !was.isEmpty) showPanel("roster");
    was = now;
  });
  PANELS.forEach(([name, label], index) => {
    const go = () => {
      showPanel(name);
      part(name).focus();
    };
    shortcut(String(index + 1), `Go to ${label}`, go, desk.signal);
  });
}
