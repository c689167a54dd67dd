/**
 * Corrects an entry: what was done, to whom and where, and any of its rolls. The rules work out all that followed.
 * @import { Answer, Json } from "../../shared_js/protocol.js"
 * @import { Command, Desk, Entry, Roll } from "../desk/types.js"
 *
 * @typedef {{element: HTMLElement | false, read: () => any}} Part
 */

import { button, form, h, row, submit } from "../../shared_js/dom.js";
import { fieldSet } from "../../shared_js/fields.js";
import { plainError } from "../../shared_js/plain.js";
import { readDice } from "../../shared_js/working.js";
import { partsOf } from "../move/body.js";
import { openDialog } from "../ui/dialog.js";
import { t } from "../ui/words.js";
import { rollName, rollOutcome } from "./rolls.js";

/** @type {(a: unknown, b: unknown) => boolean} */
const same = (a, b) => JSON.stringify(a) === JSON.stringify(b);

/** @type {(value: any) => Part} */
const fixed = (value) => ({ element: false, read: () => value });

/** @type {(parts: Part[], read: (values: any[]) => any) => Part} */
const together = (parts, read) => ({
  element:
    parts.some(({ element }) => element) && h("div", { class: "kd-stack" }, ...parts.map(({ element }) => element)),
  read: () => read(parts.map((part) => part.read())),
});

/**
 * A form over some fields of `value`. Only those that are changed are touched.
 * @type {(fields: Json[], value: Json) => Part}
 */
function editor(fields, value) {
  if (!fields.length) return fixed(value);
  const whole = /** @type {any[]} */ (fields.map((field) => (field.main ? { ...field, help: "" } : field)));
  const { element, read } = fieldSet(whole, value, t, whole.some(({ main }) => main) ? "More" : undefined);
  const first = read();
  const changes = () => {
    const now = read();
    return fields.filter(({ id }) => !same(now[id], first[id])).map(({ id }) => [id, now[id]]);
  };
  return { element, read: () => ({ ...value, ...Object.fromEntries(changes()) }) };
}

/** @type {(desk: Desk, id: string, label: string) => Json} */
function fighterField({ view: { fight } }, id, label) {
  const choices = fight.order.map((who) => ({ id: who, label: fight.fighters[who].name }));
  return { id, label, type: "choice", required: true, main: true, choices };
}

/** @type {(desk: Desk, command: Command) => Part} */
function applyEditor(desk, command) {
  const events = (Array.isArray(command.events) ? command.events : []).map((event) => {
    const fields = desk.game.events.find(({ id }) => id === event?.kind)?.fields ?? [];
    return editor(fields, withKnownLocation(desk, event));
  });
  const who = editor(typeof command.who === "string" ? [fighterField(desk, "who", "Who")] : [], command);
  return together([who, ...events], ([own, ...read]) => ({ ...own, events: read }));
}

/** A typed line says `left arm` for `left_arm`. @type {(desk: Desk, event: Json) => Json} */
function withKnownLocation({ game }, event) {
  const known = game.locations.find(({ id }) => id === String(event?.location).replaceAll(" ", "_"));
  return known ? { ...event, location: known.id } : event;
}

/** The main fields of the form that an attack was made with, such as its yards and shots. @type {(desk: Desk, aimed: Json) => Json[]} */
function spacing({ game: { moves } }, aimed) {
  const forms = moves?.forms?.filter(({ id }) => id !== moves.unlisted?.form) ?? [];
  const mains = forms.map(({ fields }) => fields.filter(({ main }) => main));
  const used = (/** @type {Json[]} */ fields) => fields.filter(({ id }) => id in aimed).length;
  return mains.filter(used).sort((a, b) => used(b) - used(a))[0] ?? [];
}

/** A GURPS move lists its attacks. A D6 attack is the command itself. @type {(desk: Desk, command: Command) => Part} */
function actEditor(desk, command) {
  /** @type {(aimed: Json, place: string | false) => Part} */
  const aim = (aimed, place) => {
    const where = place && {
      id: place,
      label: "Location",
      type: "choice",
      main: true,
      choices: partsOf(desk, aimed.target),
    };
    const damage = place && { id: "damage", label: "Damage, if not the weapon's", type: "text" };
    const fields = [
      typeof aimed.target === "string" && fighterField(desk, "target", "Target"),
      where,
      ...spacing(desk, aimed),
      damage,
    ];
    return editor(
      fields.flatMap((field) => (field ? [{ ...field, main: true }] : [])),
      withKnownLocation(desk, aimed),
    );
  };
  const place = desk.game.moves?.forms?.find(({ location }) => location)?.location ?? false;
  if (!Array.isArray(command.attacks)) return aim(command, !command.maneuver && Boolean(command.target) && place);
  const attacks = command.attacks.map((attack) => aim(attack ?? {}, place));
  return together(attacks, (read) => ({ ...command, attacks: read }));
}

/** @type {Record<string, (desk: Desk, command: Command) => Part>} */
const EDITORS = { apply: applyEditor, act: actEditor };

/** @type {(desk: Desk, roll: Roll, again: () => unknown) => Part} */
function rollEditor(desk, roll, again) {
  const name = rollName(desk, roll);
  if (roll.total == null) {
    const change = button("Change", again, { class: "small", "aria-label": `Change ${name}` });
    const text = h("span", {}, name, h("small", {}, rollOutcome(desk, roll)));
    return { element: h("div", { class: "roll" }, text, change), read: () => [] };
  }
  const id = `roll-${roll.key.replace(/\s/g, "_")}`;
  const input = h("input", { id, type: "text", inputmode: "decimal", autocomplete: "off", value: roll.total });
  input.onfocus = () => input.select();
  const about = [roll.dice, roll.target != null && `against ${roll.target}`].filter(Boolean).join(" ");
  const element = h(
    "div",
    { class: "roll" },
    h("label", { for: id }, name, h("small", {}, about)),
    input,
    button("Reroll", again, { class: "small", "aria-label": `Reroll ${name}` }),
  );
  return {
    element,
    read: () => (input.value.trim() === String(roll.total) ? [] : [[roll.key, readDice(input.value, t)]]),
  };
}

/** @type {(desk: Desk, entry: Entry) => void} */
export function openCorrection(desk, entry) {
  const { number, commands = [], rolls = [], said = "" } = entry;
  const problem = h("p", { class: "kd-problem", role: "alert" });
  let isEdited = false;

  /** After an undo in another tab, the number may stand for another move. */
  const checkIsSame = () => {
    const now = desk.view.log.find((each) => each.number === number);
    if (number > desk.view.entries || (now && !same(now.commands, commands)))
      throw new Error("This entry has changed since you opened it. Close this, and look again.");
  };

  /** @param {() => void} close */
  const content = (close) => {
    /** @param {string} key */
    const again = (key) => async () => {
      try {
        checkIsSame();
        if (isEdited) throw new Error("Save or discard what you have typed first.");
        await desk.reroll(key);
        close();
      } catch (error) {
        problem.textContent = plainError(error);
      }
    };
    const parts = commands.map((each) =>
      Object.hasOwn(EDITORS, each.kind) ? EDITORS[each.kind](desk, each) : fixed(each),
    );
    const done = together(parts, (read) => read);
    const asItWas = done.read();
    const dice = together(
      rolls.map((roll) => rollEditor(desk, roll, again(roll.key))),
      (read) => Object.fromEntries(read.flat()),
    );
    const typed = h("input", { type: "text", autocomplete: "off", autocapitalize: "off", value: said });

    const save = async () => {
      checkIsSame();
      const [edited, text] = [done.read(), typed.value.trim()];
      const isRetyped = text && text !== said;
      if (isRetyped && !same(edited, asItWas)) throw new Error("Change the fields or type a line, but not both.");
      const changed = isRetyped ? [{ kind: "say", text }] : same(edited, asItWas) ? undefined : edited;
      /** @type {Record<string, Answer>} */
      const given = dice.read();
      if (changed || Object.keys(given).length || entry.removed) await desk.amend(number, { commands: changed, given });
      close();
    };
    const element = form(
      save,
      h("p", { class: "was" }, entry.line ?? said),
      dice.element && [h("h3", { class: "eyebrow" }, "Rolls"), dice.element],
      done.element && [h("h3", { class: "eyebrow" }, "What was done"), done.element],
      h(
        "details",
        { open: !done.element && !dice.element },
        h("summary", {}, "Another move in its place"),
        h("label", { class: "kd-field" }, "Typed line", typed),
      ),
      problem,
      row(submit("Save")),
    );
    element.classList.add("correction");
    element.oninput = () => {
      isEdited = true;
    };
    return element;
  };
  openDialog(`Correct entry ${number}`, content, { unsaved: () => isEdited });
}
