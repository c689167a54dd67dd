/**
 * The game, the dice, and the fight as a whole.
 * @import { Child } from "../../shared_js/dom.js"
 * @import { Desk, Dice } from "../desk/types.js"
 * @import { Page } from "../main.js"
 */

import { button, fill, form, h, row, submit } from "../../shared_js/dom.js";
import { DICE_LABELS } from "../desk/dice.js";
import { LocalDesk } from "../desk/local.js";
import { connected } from "../desk/rules.js";
import { keepSetting } from "../desk/settings.js";
import { openHouseRules } from "../roster/index.js";
import { shareButton } from "../share/index.js";
import { confirmed, openDialog } from "../ui/dialog.js";
import { fileButton } from "../ui/files.js";
import { shortcut, shortcuts, shortcutsAreOn } from "../ui/keys.js";
import { attempt } from "../ui/notices.js";
import { exportFight, importFight } from "./fight-files.js";
import { offlineState } from "./offline.js";
import { rulesInWords } from "./rules-in-use.js";

/** By game. @type {Map<string, string>} */
const labels = new Map();

/** @type {(desk: Desk, page: Page) => Element} */
export function tools(desk, page) {
  shortcut("m", "Menu", () => openMenu(desk, page), desk.signal);
  shortcut("?", "This list", openShortcuts, desk.signal);
  return h(
    "div",
    {},
    desk instanceof LocalDesk && gameChooser(desk, page),
    shareButton(desk),
    button("Menu", () => openMenu(desk, page), { class: "quiet" }),
  );
}

/** Each game keeps its own fight. @type {(desk: LocalDesk, page: Page) => Element} */
function gameChooser(desk, { rules, sitAt }) {
  const onchange = async () => {
    const next = new LocalDesk(rules, select.value);
    await next.ready;
    if (select.value === next.ruleset && !desk.signal.aborted) sitAt(next);
    else next.close();
  };
  const select = h("select", { "aria-label": "Game", onchange });
  const draw = () => {
    const games = labels.size ? [...labels] : [[desk.ruleset, desk.game.label]];
    fill(
      select,
      games.map(([id, label]) => h("option", { value: id, selected: id === desk.ruleset }, label)),
    );
  };
  const learnLabels = async () => {
    while (!labels.size && !desk.signal.aborted) {
      await connected(rules);
      const games = await Promise.all(rules.games.map((id) => rules.call(`${id}.describe`))).catch(() => []);
      for (const { id, label } of games) labels.set(id, label);
      draw();
      if (rules.status === "connected") return;
    }
  };
  draw();
  learnLabels();
  return select;
}

/** @type {(title: string, ...children: (Child | Child[])[]) => HTMLElement} */
const group = (title, ...children) =>
  h(
    "div",
    { class: "menu-group", role: "group", "aria-label": title },
    h("h3", { class: "eyebrow" }, title),
    ...children,
  );

/** @type {(type: string, label: string, attributes: Record<string, unknown>) => HTMLElement} */
const tick = (type, label, attributes) => h("label", { class: "tick" }, h("input", { type, ...attributes }), label);

/** @type {(desk: Desk, page: Page) => void} */
function openMenu(desk, page) {
  openDialog("Menu", (close) => {
    /** @param {() => unknown} action */
    const run = (action) => {
      close();
      return attempt(action);
    };
    /** @type {(label: string, action: () => unknown, isOff?: boolean) => HTMLElement} */
    const item = (label, action, isOff) => button(label, () => run(action), { disabled: isOff });
    const { role, entries, fight } = desk.view;
    const dice = Object.entries(DICE_LABELS)
      .filter(([id]) => role === "gm" || id !== "auto")
      .map(([id, label]) => {
        const onchange = () => desk.setDice(/** @type {Dice} */ (id));
        return tick("radio", label, { name: "dice", checked: desk.dice.all === id, onchange });
      });
    const exporting = item("Export the fight", () => exportFight(desk), !entries);
    const local = desk instanceof LocalDesk && [
      row(
        item("New fight", () => startAgain(desk), !entries),
        item("Carry survivors on", () => carryOn(desk), !fight.order.length),
      ),
      row(
        exporting,
        fileButton("Import a fight", (file) => run(() => importFight(file, desk, page)), { multiple: false }),
      ),
    ];
    return [
      group("Dice", h("div", {}, dice), role === "gm" && h("small", {}, "A fighter's sheet can say otherwise.")),
      role === "gm" &&
        group("This fight", row(item("House rules", () => openHouseRules(desk))), local || row(exporting)),
      rulesInWords(page.rules) &&
        group("Rules", h("p", {}, rulesInWords(page.rules)), offlineState && h("p", {}, offlineState)),
      row(item("Keyboard shortcuts", openShortcuts)),
      h("small", {}, desk.game.credit),
    ];
  });
}

function openShortcuts() {
  /** @param {Event} event */
  const onchange = ({ target }) =>
    keepSetting("shortcuts", /** @type {HTMLInputElement} */ (target).checked ? "on" : "off");
  openDialog("Keyboard shortcuts", () => [
    h(
      "dl",
      { class: "shortcuts" },
      [...shortcuts].flatMap(([key, does]) => [h("dt", {}, h("kbd", {}, key.toUpperCase())), h("dd", {}, does)]),
    ),
    tick("checkbox", "Use these shortcuts", { checked: shortcutsAreOn(), onchange }),
  ]);
}

/** @param {LocalDesk} desk */
async function startAgain(desk) {
  const detail = "This one and everyone in it are forgotten, unless you export it first. The house rules stay.";
  if (await confirmed("Start a new fight?", "New fight", { detail })) await desk.startAgain();
}

/** @param {LocalDesk} desk */
async function carryOn(desk) {
  if (desk.view.fight.round) {
    const detail = "Only what outlasts a fight is carried on.";
    if (!(await confirmed("End this fight first?", "End the fight", { detail }))) return;
    if ((await desk.play([{ kind: "end" }], { label: "End the fight" })) !== "done") return;
  }
  const living = (await desk.carried()).fight.order;
  const { order, fighters } = desk.view.fight;
  const ticks = order.map((who) => tick("checkbox", fighters[who].name, { checked: living.includes(who) }));
  openDialog("Carry survivors on", (close) => {
    const carry = async () => {
      const chosen = order.filter((_, index) => ticks[index].querySelector("input")?.checked);
      if (!chosen.length) throw new Error("Tick at least one fighter.");
      await desk.replace(
        { ...(await desk.carried(chosen)), line: "A new fight, with the survivors as they were." },
        true,
      );
      close();
    };
    const note = "They start a new fight with their wounds. This log is forgotten, unless you export it first.";
    return form(carry, h("p", {}, note), h("div", {}, ticks), row(submit("Carry on")));
  });
}
