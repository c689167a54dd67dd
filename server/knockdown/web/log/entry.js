/**
 * One entry of the log: its line, and on demand its dice, its working and the ways to correct it.
 * @import { Desk, Entry, Roll } from "../desk/types.js"
 */

import { button, h, row } from "../../shared_js/dom.js";
import { plainWarnings } from "../../shared_js/plain.js";
import { lines, working } from "../../shared_js/working.js";
import { woundChips } from "../move/outcome.js";
import { attempt } from "../ui/notices.js";
import { t } from "../ui/words.js";
import { openCorrection } from "./correct.js";
import { rollName, rollOutcome } from "./rolls.js";

/** @type {(desk: Desk, entry: Entry) => HTMLElement} */
export function entryItem(desk, entry) {
  const { number, line, said, struck, removed, rolls = [], steps = [], wounds = [], notices = [] } = entry;
  const kind = struck ? "struck" : wounds.length ? "wound" : rolls.length ? "rolled" : "plain";
  const heading = [
    h("span", { class: "number" }, String(number)),
    h(
      "span",
      { class: "line" },
      h(struck ? "s" : "span", {}, line || said || "A move"),
      harm(desk, entry),
      struck && h("small", {}, removed ? "Removed." : `Struck out: ${struck}`),
    ),
  ];
  const more = [
    said && h("p", { class: "muted" }, "Typed: ", h("q", {}, said)),
    rolls.length > 0 &&
      h(
        "dl",
        { class: "rolls" },
        rolls.flatMap((roll) => rollLine(desk, roll)),
      ),
    working(steps, t),
    desk.view.role === "gm" && entry.commands && corrections(desk, entry),
  ].filter(Boolean);
  return h(
    "li",
    { class: `entry ${kind}`, "data-key": `entry ${number}` },
    more.length
      ? h("details", {}, h("summary", { "data-key": "line" }, heading), h("div", { class: "kd-stack" }, more))
      : h("p", {}, heading),
    lines(plainWarnings({ warnings: [], notices }), "warnings"),
  );
}

/**
 * An attack's line is long, and has its outcome in the middle. This repeats who, where and how much, for the eye.
 * A player's line may have no figures, so for them it is no repeat.
 * @type {(desk: Desk, entry: Entry) => HTMLElement | false}
 */
function harm(desk, { wounds = [], commands = [] }) {
  const { role } = desk.view;
  const chips = woundChips(desk, wounds);
  const isWanted = role === "player" || commands.some(({ kind }) => kind === "act");
  return isWanted && chips.length > 0 && h("span", { class: "harm", "aria-hidden": String(role === "gm") }, chips);
}

/** @type {(desk: Desk, roll: Roll) => HTMLElement[]} */
const rollLine = (desk, roll) => [h("dt", {}, rollName(desk, roll)), h("dd", {}, rollOutcome(desk, roll))];

/** Removing needs no second thought: it is undone by Undo, and by Bring back. @type {(desk: Desk, entry: Entry) => HTMLElement} */
function corrections(desk, entry) {
  const { number, removed } = entry;
  const toggle = () => attempt(() => (removed ? desk.amend(number, {}) : desk.remove(number)));
  return row(
    button("Correct", () => openCorrection(desk, entry), { class: "small" }),
    button(removed ? "Bring back" : "Remove", toggle, { class: "small", "data-key": "remove" }),
  );
}
