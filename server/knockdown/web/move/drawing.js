/** A person, facing the reader. Parts too small for a finger have a tag beside them. @import { Part } from "./preview.js" */

import { withMinus } from "../ui/words.js";

const [WIDTH, HEIGHT, LINE] = [336, 254, 13];

/** @type {(tag: string, attributes: Record<string, string | number>, ...children: (Node | string)[]) => SVGElement} */
function svg(tag, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  element.append(...children);
  return element;
}

/**
 * Head to foot. `at` is the middle of the text, which a `tag` of that width surrounds. A limb is given for the right side.
 * @type {Record<string, {name: string, at: number[], path?: string, tag?: number, paired?: boolean}>}
 */
const SPOTS = {
  skull: { name: "Skull", at: [33, 25], tag: 62, path: "M148 21c0-27 40-27 40 0z" },
  eye: {
    name: "Eye",
    at: [101, 25],
    tag: 62,
    path: "M148 21h40q4 6 0 12h-40q-4-6 0-12zM155 27q4-4 8 0q-4 4-8 0m18 0q4-4 8 0q-4 4-8 0",
  },
  face: { name: "Face", at: [235, 25], tag: 62, path: "M148 33h40c-3 28-37 28-40 0zM162 43q6 4 12 0" },
  neck: { name: "Neck", at: [303, 25], tag: 62, path: "M158 51q10 6 20 0q0 8 6 11h-32q6-3 6-11z" },
  torso: {
    name: "Torso",
    at: [168, 132],
    path: "M152 62h32q8 4 20 5q10 20 3 44q-8 20-4 41q3 10 2 16q-8 20-25 28h-24q-17-8-25-28q-1-6 2-16q4-21-4-41q-7-24 3-44q12-1 20-5z",
  },
  vitals: { name: "Vitals", at: [168, 89], path: "M168 66c38 0 38 46 0 46s-38-46 0-46z" },
  groin: { name: "Groin", at: [168, 174], path: "M133 152q35 4 70 0q3 10 2 16q-8 20-25 28h-24q-17-8-25-28q-1-6 2-16z" },
  arm: {
    name: "arm",
    at: [96, 90],
    paired: true,
    path: "M132 67q-12-4-28 1q-22 1-44 12q-4 14 1 28q22 7 42 3q14 3 26 0q-7-24 3-44z",
  },
  hand: {
    name: "hand",
    at: [32, 97],
    paired: true,
    path: "M60 80q-7-1-11-7q-7-10-13-6q-3 3 1 9h-14q-21 2-21 22t21 21q24 0 38-11q-5-14-1-28z",
  },
  leg: {
    name: "leg",
    at: [126, 211],
    paired: true,
    path: "M131 168q8 20 25 28h9q-2 20-18 32q-14 15-37 20q-17-10-22-32q5-14 15-23q8-21 28-25z",
  },
  foot: {
    name: "foot",
    at: [65, 231],
    paired: true,
    path: "M88 216q5 22 22 32q-4 5-14 5h-56q-14 0-12-12q4-16 16-26q16-12 44 1z",
  },
  random: { name: "Random", at: [57, 149], tag: 110 },
};

/** @param {Part} part */
function shape({ spot = "", label, cost, armor, crippled }) {
  const [, side, kind] = /** @type {string[]} */ (/^(?:(left|right)_)?(.*)$/.exec(spot));
  const { name, at, path, tag, paired } = SPOTS[kind];
  const [x, y] = [side === "left" ? WIDTH - at[0] : at[0], at[1]];
  const title = paired ? `${side[0].toUpperCase()} ${name}` : label.length <= name.length + 1 ? label : name;
  const lines = [title, cost && withMinus(cost), armor].filter(Boolean);
  const group = svg("g", { class: crippled ? "part crippled" : "part" });
  if (path)
    group.append(svg("path", { d: path, ...(side === "left" && { transform: `matrix(-1 0 0 1 ${WIDTH} 0)` }) }));
  // A screen reader taps the middle of a control, so the control is the label's box and not the whole shape.
  const [width, height] = [tag ?? 48, 44];
  const box = { x: x - width / 2, y: y - height / 2, width, height, rx: 10, class: tag ? "tag" : "reach" };
  const control = svg("g", {}, svg("rect", box));
  group.append(control);
  const top = y + 4 - ((lines.length - 1) * LINE) / 2;
  const kindOf = (/** @type {number} */ index) => (index === 0 ? "name" : lines[index] === armor ? "armor" : "cost");
  control.append(...lines.map((line, i) => svg("text", { x, y: top + i * LINE, class: kindOf(i) }, String(line))));
  return control;
}

/**
 * @param {Part[]} parts those that have a spot
 * @returns {{element: SVGElement, shapes: Map<Part, SVGElement>}}
 */
export function drawing(parts) {
  const rank = (/** @type {Part} */ { spot = "" }) => Object.keys(SPOTS).findIndex((kind) => spot.endsWith(kind));
  const inOrder = parts.filter((part) => rank(part) >= 0).sort((a, b) => rank(a) - rank(b));
  const shapes = new Map(inOrder.map((part) => [part, shape(part)]));
  const groups = [...shapes.values()].map((control) => /** @type {Node} */ (control.parentNode));
  return { element: svg("svg", { viewBox: `0 0 ${WIDTH} ${HEIGHT}` }, ...groups), shapes };
}
