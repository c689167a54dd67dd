/**
 * A sheet as a form, made from the game's description: a few figures and weapons first, the rest folded away.
 * @import { Description, Json } from "../../shared_js/protocol.js"
 * @import { Desk } from "../desk/types.js"
 */

import { button, h } from "../../shared_js/dom.js";
import { fieldSet } from "../../shared_js/fields.js";
import { t } from "../ui/words.js";
import { changes } from "./inputs.js";

/**
 * @param {Desk} desk
 * @param {Json | null} sheet null for someone new
 */
export function sheetForm(desk, sheet) {
  const { game } = desk;
  const fields = game.combatant.filter(({ id }) => !sheet || id !== "name");
  const figures = fieldSet(fields, sheet ?? {}, t, "More figures");
  const weapons = weaponList(game, sheet ? (sheet.weapons ?? []) : [{}]);
  const traits = traitPicker(game, sheet?.traits ?? []);
  const more = figures.element.querySelector(":scope > details");
  const element = h("div", { class: "kd-stack sheet-form" }, figures.element, weapons.element, more, traits.element);
  element.addEventListener("invalid", ({ target }) => unfold(/** @type {Element} */ (target)), true);
  const read = () => ({ ...figures.read(), ...weapons.read(), ...traits.read() });
  const first = read();

  /** What was changed, once the rules have passed it. For someone new, that is the whole sheet. */
  async function checked() {
    const changed = sheet ? changes(first, read()) : read();
    const whole = Object.entries({ ...sheet, ...changed }).filter(([, value]) => value !== null);
    for (const marked of element.querySelectorAll("[aria-invalid]")) marked.removeAttribute("aria-invalid");
    try {
      await desk.call("character.check", { ruleset: game.id, combatant: Object.fromEntries(whole), before: sheet });
    } catch (error) {
      const [, at, name] = /^combatant\.(?:weapons\[(\d+)]\.)?(\w+)$/.exec(Object(error).data?.field) ?? [];
      const scope = at ? weapons.filled()[Number(at)]?.element : element;
      const inputs = [...(scope?.querySelectorAll(`[name="${name}"]`) ?? [])];
      const input = inputs.find((each) => at || !each.closest(".weapon"));
      input?.setAttribute("aria-invalid", "true");
      if (input) unfold(input);
      throw error;
    }
    return changed;
  }
  return { element, read, checked };
}

/** @param {Element} input */
function unfold(input) {
  for (let fold = input.closest("details"); fold; fold = fold.parentElement?.closest("details") ?? null)
    fold.open = true;
}

/** @type {(game: Description, have: Json[]) => {element: HTMLElement | false, read: () => Json, filled: () => {element: HTMLElement}[]}} */
function weaponList({ weapon = [] }, have) {
  const fields = weapon.map((field) => ({ ...field, required: false })); // a blank one is simply left out
  /** @type {Set<{element: HTMLElement, read: () => Json}>} */
  const rows = new Set();
  const list = h("div", { class: "kd-stack" });
  /** @param {Json} original */
  const add = (original) => {
    const inputs = fieldSet(fields, original, t, "Range and more");
    const first = inputs.read();
    const remove = () => {
      rows.delete(row);
      row.element.remove();
      another.focus();
    };
    const title = original.name ? `${original.name}${original.mode ? ` (${original.mode})` : ""}` : "New weapon";
    const content = [inputs.element, button("Remove this weapon", remove, { class: "quiet small danger" })];
    const row = {
      element: h("details", { class: "weapon", open: !original.name }, h("summary", {}, title), content),
      // What the form has no field for, such as a weight from a file, stays.
      read: () =>
        Object.fromEntries(
          Object.entries({ ...original, ...changes(first, inputs.read()) }).filter(([, value]) => value !== null),
        ),
    };
    rows.add(row);
    list.append(row.element);
    return row.element;
  };
  const another = button("Add a weapon", () => add({}).querySelector("input")?.focus(), { class: "small" });
  if (fields.length) have.forEach(add);
  const filled = () => [...rows].filter(({ read }) => Object.keys(read()).length);
  return {
    element: fields.length > 0 && h("fieldset", {}, h("legend", {}, "Weapons"), list, another),
    read: () => (filled().length ? { weapons: filled().map(({ read }) => read()) } : {}),
    filled,
  };
}

/** @type {(game: Description, have: Json[]) => {element: HTMLElement | false, read: () => Json}} */
function traitPicker({ traits }, have) {
  const lines = traits.map(({ id, label, levelled }) => {
    const own = have.filter(({ name }) => name === id);
    const tick = h("input", { type: "checkbox", checked: own.length > 0 });
    const first = own[0]?.level ?? 1;
    const level = h("input", {
      type: "number",
      step: "any",
      value: first,
      "aria-label": `Level of ${label}`,
      oninput: () => Object.assign(tick, { checked: true }),
    });
    // Untouched, a trait from a file keeps its notes and any second entry.
    const read = () =>
      own.length && Number(level.value) === first
        ? own
        : [{ ...own[0], name: id, ...(levelled && { level: Number(level.value) }) }];
    return {
      element: h("li", {}, h("label", { class: "tick" }, tick, label), levelled && level),
      read: () => (tick.checked ? read() : []),
    };
  });
  const unlisted = have.filter(({ name }) => !traits.some(({ id }) => id === name));
  const list = h("ul", { class: "kd-traits" }, ...lines.map(({ element }) => element));
  const read = () => [...lines.flatMap((line) => line.read()), ...unlisted];
  return {
    element: lines.length > 0 && h("details", {}, h("summary", {}, "Traits"), list),
    read: () => (read().length ? { traits: read() } : {}),
  };
}
