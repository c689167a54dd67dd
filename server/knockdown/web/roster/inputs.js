/** Labelled controls that several of the roster's dialogs use. @import { Desk } from "../desk/types.js" */

import { h } from "../../shared_js/dom.js";

const USUAL_SIDES = ["heroes", "foes"];

/** @type {(label: string, input: HTMLElement) => HTMLElement} */
export const labelled = (label, input) => {
  input.setAttribute("aria-label", label); // or a select's name would take in its options
  return h("label", { class: "kd-field" }, label, input);
};

/**
 * @param {[value: string, label: string][]} choices
 * @param {string} chosen
 * @param {(value: string) => unknown} [change]
 */
export function select(choices, chosen, change) {
  const options = choices.map(([value, label]) => h("option", { value, selected: value === chosen }, label));
  const element = h("select", {}, options);
  element.onchange = () => change?.(element.value);
  return element;
}

export const copiesInput = () => h("input", { type: "number", min: 1, max: 250, value: 1, required: true });

/** @type {(desk: Desk, chosen: string) => {element: HTMLElement, read: () => string}} */
export function sideInput(desk, chosen) {
  const present = Object.values(desk.view.fight.fighters).map(({ side }) => side);
  const sides = [...new Set([...USUAL_SIDES, ...present, ""])];
  const typed = h("input", { type: "text", autocomplete: "off" });
  const another = Object.assign(labelled("New side", typed), { hidden: true });
  const labels = [...sides.map((side) => side || "No side"), "Another…"];
  const known = select(
    labels.map((label, at) => [String(at), label]),
    String(sides.indexOf(chosen)),
    () => {
      another.hidden = known.selectedIndex < sides.length;
      typed.focus();
    },
  );
  return {
    element: h("div", { class: "kd-stack" }, labelled("Side", known), another),
    read: () => sides[known.selectedIndex] ?? typed.value.trim(),
  };
}

/**
 * What differs, with null for what is gone.
 * @type {(first: Record<string, unknown>, now: Record<string, unknown>) => Record<string, any>}
 */
export function changes(first, now) {
  const differs = (/** @type {string} */ id) => JSON.stringify(first[id]) !== JSON.stringify(now[id]);
  const changed = Object.keys({ ...first, ...now }).filter(differs);
  return Object.fromEntries(changed.map((id) => [id, now[id] ?? null]));
}

/**
 * Whether a form reads otherwise than it did at first. One that cannot be read has surely been typed in.
 * @param {() => unknown} read
 */
export function watch(read) {
  const first = JSON.stringify(read());
  return () => {
    try {
      return JSON.stringify(read()) !== first;
    } catch {
      return true;
    }
  };
}
