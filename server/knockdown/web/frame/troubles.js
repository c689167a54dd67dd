/**
 * Says when the service is away, a move was refused late, or the browser cannot keep the fight.
 * @import { Rules } from "../desk/rules.js"
 * @import { Desk } from "../desk/types.js"
 */

import { button } from "../../shared_js/dom.js";
import { IS_SITE } from "../desk/hosting.js";
import { LocalDesk } from "../desk/local.js";
import { DeviceRules } from "../desk/rules.js";
import { confirmed } from "../ui/dialog.js";
import { download } from "../ui/files.js";
import { attempt, notice } from "../ui/notices.js";
import { exportFight } from "./fight-files.js";

const SLOW_MS = 2000;
const AWAY = "The service is not answering. Your moves are saved, and are played when it is back.";
const STORAGE = {
  full: "This browser's storage is full, so a reload would lose the latest moves. Export the fight, or make room.",
  blocked: "This browser is not letting the page store the fight, so a reload would lose it. Export it to keep it.",
};

/** What to say when no answer comes. Nothing, if the built-in rules are about to give it. @param {Rules} rules */
function away(rules) {
  const builtIn = rules instanceof DeviceRules && rules.builtIn;
  if (!builtIn) return AWAY;
  if (builtIn.status === "connecting" || builtIn.status === "connected") return "";
  return IS_SITE ? builtIn.detail : AWAY;
}

/** @param {Rules} rules */
export function watchRules(rules) {
  const slow = setTimeout(() => notice("service", away(rules)), SLOW_MS);
  rules.events.addEventListener("change", () => {
    clearTimeout(slow);
    const { status, detail } = rules;
    notice("service", status === "protocol" ? detail : (status === "down" || status === "blocked") && away(rules));
  });
}

/** @type {(desk: Desk, rules: Rules) => void} */
export function watchDesk(desk, rules) {
  let [first, timer] = [/** @type {string | undefined} */ (undefined), 0];
  /** @type {string[]} */
  let shown = [];
  const forget = () => {
    for (const id of shown) notice(id, "");
  };
  desk.signal.addEventListener("abort", () => {
    clearTimeout(timer);
    forget();
  });
  desk.subscribe(() => {
    if (first !== desk.pending[0]?.id) {
      first = desk.pending[0]?.id;
      clearTimeout(timer);
      if (rules.status === "connected") notice("service", "");
      const isExplained = () => rules.status === "token" || (desk.view.table && desk.view.asking); // it waits its turn
      if (first) timer = window.setTimeout(() => isExplained() || notice("service", away(rules)), SLOW_MS);
    }
    const ids = desk.refused.map(({ id }) => id);
    shown = shown.filter((id) => !ids.includes(id));
    forget();
    shown = ids;
    for (const { id, label, why } of desk.refused)
      notice(
        id,
        `Not played: “${label}”. ${why}`,
        small("Dismiss", () => desk.dismiss(id)),
      );
    if (desk instanceof LocalDesk) tellOfStorage(desk);
  });
}

/** @type {(label: string, action: () => unknown) => HTMLElement} */
const small = (label, action) => button(label, () => attempt(action), { class: "small" });

/** @param {LocalDesk} desk */
function tellOfStorage(desk) {
  notice(
    "storage",
    desk.trouble && STORAGE[desk.trouble],
    small("Export", () => exportFight(desk)),
  );
  const discard = async () => (await confirmed("Throw that fight away?", "Throw away")) && desk.forgetDamaged();
  notice(
    "damaged",
    desk.damaged &&
      `The ${desk.game.label} fight in this browser could not be opened, and is put aside. ${desk.damaged.why}`,
    small("Save it as a file", () => download(`knockdown-${desk.ruleset}-unopened.json`, String(desk.damaged?.text))),
    small("Throw it away", discard),
  );
}
