/**
 * The pieces that the move and event forms share.
 * @import { Field, Json } from "../../shared_js/protocol.js"
 * @import { Control } from "../../shared_js/fields.js"
 * @import { Desk, Fight } from "../desk/types.js"
 */

import { button, h } from "../../shared_js/dom.js";
import { fieldSet } from "../../shared_js/fields.js";
import { gaugesOf, lossesOf, meter } from "../roster/gauges.js";
import { t } from "../ui/words.js";

/** @type {(label: string, pressed: boolean, choose: () => void, key?: string) => HTMLElement} */
export const toggle = (label, pressed, choose, key = label) =>
  button(label, choose, { "aria-pressed": String(pressed), "data-key": key, "data-repeats": true });

/** With their wounds, to choose by. @type {(desk: Desk, who: string, pressed: boolean, choose: () => void) => HTMLElement} */
export function fighterToggle({ game, view }, who, pressed, choose) {
  const { name, combatant } = view.fight.fighters[who];
  const [element, losses] = [toggle(name, pressed, choose, who), lossesOf(game, combatant)];
  if (!losses) return element;
  element.title = losses;
  element.append(h("span", { class: "meters" }, gaugesOf(game, combatant).map(meter)));
  return element;
}

/** @type {(label: string, kind: string, ...children: Parameters<typeof import("../../shared_js/dom.js").row>) => HTMLElement} */
export const choices = (label, kind, ...children) =>
  h("div", { class: `choices ${kind}`, role: "group", "aria-label": label, "data-key": label }, ...children);

/** What a filled-in field says: `Deceptive levels 2`. @type {(field: Field, value: any) => string} */
export function worded({ label, choices }, value) {
  if (value === true || typeof value === "object") return label;
  return value === false ? `${label}: no` : `${label} ${choices?.find(({ id }) => id === value)?.label ?? value}`;
}

/** Refuses two fields of which only one would count. @type {(fields: Field[], values: Json) => void} */
export function checkEitherOr(fields, values) {
  for (const { id, label, instead_of } of fields) {
    const other = fields.find((each) => each.id === instead_of);
    if (other && id in values && other.id in values)
      throw new Error(`Fill in ${other.label} or ${label}, not both: only one of them would count.`);
  }
}

/** Each fighter has a tick, or some figures. @type {(field: Field, value: any[], fight: Fight) => Control} */
function fighters({ label, help, fields }, value, fight) {
  const blank = fields?.map((each) => ({ ...each, default: undefined })) ?? [];
  const rows = fight.order.map((who) => {
    const { name } = fight.fighters[who];
    if (!fields) {
      const box = h("input", { type: "checkbox", checked: value.includes(who) });
      return { element: h("label", { class: "tick" }, box, name), read: () => box.checked && who };
    }
    const { element, read } = fieldSet(blank, value.find((each) => each.who === who) ?? {}, t);
    return {
      element: h("fieldset", { class: "kd-group" }, h("legend", {}, name), element),
      read: () => Object.keys(read()).length > 0 && { who, ...read() },
    };
  });
  const read = () => rows.map((each) => each.read()).filter(Boolean);
  const inside = [h("summary", {}, label), help && h("small", {}, help), ...rows.map(({ element }) => element)];
  return { element: h("details", {}, inside), read: () => (read().length ? read() : undefined) };
}

const YES_OR_NO = [
  { id: "yes", label: "Yes" },
  { id: "no", label: "No" },
];

/**
 * A field that `fieldSet` has no input for, as one that it has. A tick cannot say "leave it to the rules".
 * @type {(field: Field) => {field: Field, shown?: (value: any) => any, meant?: (typed: any) => any}}
 */
function adapted(field) {
  if (field.type === "list") {
    const meant = (/** @type {string} */ text) => text.split(/\s*,\s*/).filter(Boolean);
    return { field: { ...field, type: "text" }, shown: (list) => list.join(", "), meant };
  }
  if (field.type !== "boolean" || field.default != null) return { field };
  const choice = { ...field, type: "choice", choices: YES_OR_NO };
  return { field: choice, shown: (on) => (on ? "yes" : "no"), meant: (word) => word === "yes" };
}

/** @type {(fields: Field[], values: Json, fight: Fight) => {element: HTMLElement, read: () => Json}} */
export function inputs(fields, values, fight) {
  const plain = fields.filter(({ type }) => type !== "fighters").map(adapted);
  /** @type {(all: Json, way: "shown" | "meant") => Json} */
  const converted = (all, way) =>
    Object.fromEntries(
      Object.entries(all).map(([id, value]) => [
        id,
        plain.find(({ field }) => field.id === id)?.[way]?.(value) ?? value,
      ]),
    );
  const set = fieldSet(
    plain.map(({ field }) => field),
    converted(values, "shown"),
    t,
  );
  const groups = fields
    .filter(({ type }) => type === "fighters")
    .map((field) => ({ id: field.id, ...fighters(field, values[field.id] ?? [], fight) }));
  function read() {
    const found = converted(set.read(), "meant");
    for (const group of groups) if (group.read()) found[group.id] = group.read();
    return found;
  }
  return { element: h("div", { hidden: !fields.length }, set.element, ...groups.map(({ element }) => element)), read };
}

/**
 * The main fields, and a fold for the rest whose title says what is set inside it.
 * @param {Field[]} fields
 * @param {Json} values
 * @param {{fight: Fight, title: string, changed: (values: Json) => void}} more
 */
export function foldedInputs(fields, values, { fight, title, changed }) {
  const rarer = fields.filter(({ main }) => !main);
  const [main, rest] = [fields.filter(({ main }) => main), rarer].map((some) => inputs(some, values, fight));
  const set = h("span", { class: "set" });
  function entitle() {
    const now = rest.read();
    const said = rarer.filter(({ id }) => id in now).map((field) => worded(field, now[field.id]));
    set.textContent = said.length ? `: ${said.join(", ")}` : "";
  }
  for (const { element } of [main, rest])
    element.addEventListener("input", () => {
      entitle();
      changed({ ...main.read(), ...rest.read() });
    });
  entitle();
  return {
    main: main.element,
    fold: rarer.length > 0 && h("details", {}, h("summary", { "data-key": title }, title, set), rest.element),
  };
}
