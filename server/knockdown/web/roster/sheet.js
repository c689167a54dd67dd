/**
 * All about one fighter, kept up to date while it is open, with what the GM may change by hand.
 * @import { Choice, Due, Json } from "../../shared_js/protocol.js"
 * @import { Command, Desk, Dice, Fighter } from "../desk/types.js"
 * @typedef {(command: Command, label: string) => Promise<void>} Send
 */

import { button, h, row } from "../../shared_js/dom.js";
import { plainError } from "../../shared_js/plain.js";
import { eventsFor, TURN_EVENTS } from "../../shared_js/protocol.js";
import { dueLabel, lines } from "../../shared_js/working.js";
import { DICE_LABELS } from "../desk/dice.js";
import { bodyView } from "../move/body.js";
import { confirmed, openDialog } from "../ui/dialog.js";
import { redraw, redrawFor } from "../ui/redraw.js";
import { t } from "../ui/words.js";
import { conditionsOf, figures, STATUSES } from "./card.js";
import { openCopy, openEdit, openRename } from "./edit.js";
import { labelled, select } from "./inputs.js";

/** Of a long list, only these and those that the fighter has are shown at first. */
const COMMON_CONDITIONS = ["unconscious", "stunned", "prone", "kneeling", "grappled", "dead", "bleeding", "on_fire"];
const LONG_LIST = 16;
/** A section with more rows starts folded. */
const LONG_SECTION = 12;

/** @type {(desk: Desk, who: string) => void} */
export function openSheet(desk, who) {
  const [now, controls, facts] = ["fighter", "kd-stack", "facts"].map((name) => h("div", { class: name }));
  const [body, knownAsk] = [bodyView(desk), desk.view.ask?.key];
  const problem = h("p", { class: "kd-problem", role: "alert" });
  let [close, stop, refusals] = [() => {}, () => {}, 0];
  /** @type {Send} */
  const send = async (command, label) => {
    problem.textContent = "";
    try {
      await desk.play([command], { label });
    } catch (error) {
      problem.textContent = plainError(error);
      refusals++; // so that the control goes back to how things stand
      draw();
    }
  };
  const content = (/** @type {() => void} */ closing) => {
    close = closing;
    return [now, problem, controls, h("div", { class: "reading" }, facts, body.element)];
  };
  const dialog = openDialog(desk.view.fight.fighters[who].name, content, { wide: true, onClose: () => stop() });
  dialog.classList.add("roster-dialog", "steady");
  const drawFacts = factsIn(desk, facts);

  function draw() {
    const { fight, role, ask } = desk.view;
    const fighter = fight.fighters[who];
    if (!fighter?.effects) return close(); // gone, or no longer this player's
    if (ask && ask.key !== knownAsk) return close(); // a new question must not be hidden behind it
    dialog.ariaLabel = fighter.name;
    dialog.querySelector("h2")?.replaceChildren(fighter.name);
    if (redrawFor(now, fighter, () => [figures(desk.game, fighter), lines(fighter.notes ?? [], "notes")]))
      body.show(who);
    redrawFor(controls, [fighter, fight.round, desk.dice, refusals], () =>
      role === "gm" ? gmControls(desk, who, send, close) : diceSelect(desk, who),
    );
    drawFacts(fighter);
  }
  stop = desk.subscribe(draw);
}

/** The parts of a sheet, as the rules lay them out. @type {(desk: Desk, region: HTMLElement) => (fighter: Fighter) => Promise<void>} */
function factsIn(desk, region) {
  let wanted = "";
  return async ({ combatant }) => {
    const asked = JSON.stringify(combatant);
    if (asked === wanted) return;
    wanted = asked;
    const parts = await desk.call("character.show", { ruleset: desk.game.id, combatant }).then(
      ({ sections }) => sections.map(section),
      (error) => h("p", { class: "muted" }, `The rest of the sheet cannot be shown. ${plainError(error)}`),
    );
    if (asked === wanted) redraw(region, parts);
  };
}

/** @param {{title: string, rows: [string, string][], brief?: boolean}} part */
function section({ title, rows, brief }) {
  const items = rows.map(([label, text]) => h("li", {}, h("span", {}, label), " ", h("span", {}, text)));
  return h(
    "details",
    { open: brief || rows.length <= LONG_SECTION },
    h("summary", { class: "eyebrow" }, title),
    h("ul", { class: brief ? "brief" : "rows" }, items),
  );
}

/** @type {(desk: Desk, who: string) => HTMLElement} */
function diceSelect(desk, who) {
  const chosen = Object.hasOwn(desk.dice.fighters, who) ? desk.dice.fighters[who] : "";
  const change = (/** @type {string} */ dice) => desk.setDice(/** @type {Dice} */ (dice) || null, who);
  return labelled("Dice", select([["", "As for everyone"], ...Object.entries(DICE_LABELS)], chosen, change));
}

/** @type {(desk: Desk, who: string, send: Send, close: () => void) => (HTMLElement | false)[]} */
function gmControls(desk, who, send, close) {
  const fighter = desk.view.fight.fighters[who];
  const { name, combatant, status = "fighting" } = fighter;
  /** @type {(fields: Json, label: string) => Promise<void>} */
  const edit = (fields, label) => send({ kind: "edit", who, ...fields }, `${name}: ${label}`);
  const remove = async () => {
    const detail = "Undo brings them back.";
    if (await confirmed(`Remove ${name}?`, "Remove", { detail })) await send({ kind: "leave", who }, `Remove ${name}`);
  };
  const style = desk.game.combatant.find(({ id }) => id === "style");
  /** @type {[string, string][]} */
  const styles = [
    ["", "Ask me"],
    ...(style?.choices ?? []).map(({ id, label }) => /** @type {[string, string]} */ ([id, label])),
  ];
  const setStyle = (/** @type {string} */ id) => edit({ combatant: { style: id || null } }, "style");
  const setStatus = (/** @type {string} */ id) => edit({ status: id }, STATUSES[id]);
  return [
    row(owed(desk, who, send)),
    h(
      "div",
      { class: "kd-row actions" },
      button("Edit", () => openEdit(desk, who)),
      button("Rename", () => openRename(desk, who)),
      button("Copy", () => openCopy(desk, who, close)),
      button("Remove", remove, { class: "danger" }),
    ),
    conditions(desk.game.conditions, fighter, edit),
    h(
      "details",
      {},
      h("summary", {}, style ? "Status, style and dice" : "Status and dice"),
      h(
        "div",
        { class: "kd-fields" },
        labelled("Status", select(Object.entries(STATUSES), status, setStatus)),
        style && labelled("Defense style", select(styles, combatant.style ?? "", setStyle)),
        diceSelect(desk, who),
      ),
    ),
  ];
}

/** Rolls that no turn will bring. @type {(desk: Desk, who: string, send: Send) => HTMLElement[]} */
function owed({ view: { fight } }, who, send) {
  const { name, due = [] } = fight.fighters[who];
  return due
    .filter((/** @type {Due} */ each) => !fight.round && TURN_EVENTS.includes(each.when))
    .map((/** @type {Due} */ each) => {
      const label = dueLabel(each, t);
      return button(`Now: ${label}`, () => send({ kind: "apply", who, events: eventsFor(each) }, `${name}: ${label}`));
    });
}

/** @type {(all: Choice[], fighter: Fighter, edit: (fields: Json, label: string) => unknown) => HTMLElement} */
function conditions(all, fighter, edit) {
  const has = conditionsOf(fighter);
  /** @param {Choice} condition */
  const toggle = ({ id, label, help }) => {
    const isOn = has.includes(String(id));
    const change = () => edit({ [isOn ? "remove" : "add"]: [id] }, isOn ? `not ${label}` : label);
    return button(label, change, { class: "small", "aria-pressed": String(isOn), title: help });
  };
  const common = all.filter(({ id }) => all.length <= LONG_LIST || [...COMMON_CONDITIONS, ...has].includes(String(id)));
  const rare = all.filter((each) => !common.includes(each)).sort((a, b) => a.label.localeCompare(b.label));
  const toggles = (/** @type {Choice[]} */ some) => h("div", { class: "toggles" }, some.map(toggle));
  return h(
    "details",
    {},
    h("summary", {}, "Conditions"),
    toggles(common),
    rare.length > 0 && h("details", {}, h("summary", {}, "Other conditions"), toggles(rare)),
  );
}
