/** A person, facing the reader. Parts too small for a finger have a tag beside them. @import { Part } from "./preview.js" */

import { withMinus } from "./preview.js";

const [WIDTH, HEIGHT, LINE] = [336, 244, 13];

/** @type {(tag: string, attributes: Record<string, string | number>, ...children: (Node | string)[]) => SVGElement} */
function svg(tag, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  element.append(...children);
  return element;
}

/**
 * Head to foot. `at` is the middle of the text, which a `tag` surrounds. A limb is given for the right side.
 * @type {Record<string, {name: string, at: number[], path?: string, tag?: boolean, paired?: boolean}>}
 */
const SPOTS = {
  skull: { name: "Skull", at: [34, 27], tag: true, path: "M146 22c0-28 44-28 44 0z" },
  eye: { name: "Eye", at: [100, 27], tag: true, path: "M146 22h44v12h-44zM155 28h8m10 0h8" },
  face: { name: "Face", at: [236, 27], tag: true, path: "M146 34h44c0 28-44 28-44 0z" },
  neck: { name: "Neck", at: [302, 27], tag: true, path: "M157 52q11 6 22 0l3 12h-28z" },
  torso: { name: "Torso", at: [168, 134], path: "M140 64h56q12 0 12 10v36l-5 46h-70l-5-46v-36q0-10 12-10z" },
  vitals: {
    name: "Vitals",
    at: [168, 90],
    path: "M156 68h24q16 0 16 16v12q0 16-16 16h-24q-16 0-16-16v-12q0-16 16-16z",
  },
  groin: { name: "Groin", at: [96, 144], tag: true, path: "M149 156h38l-19 24z" },
  arm: { name: "arm", at: [93, 89], paired: true, path: "M128 66l-70 3v42l70 1z" },
  hand: { name: "hand", at: [31, 90], paired: true, path: "M58 69l-8-2-8-8q-9-2-7 8h-17q-15 0-15 23t15 23h30l10-2z" },
  leg: { name: "leg", at: [140, 204], paired: true, path: "M133 156h16l19 24-10 62h-48l6-48z" },
  foot: { name: "foot", at: [84, 221], paired: true, path: "M115 198l-5 44h-48q-10 0-10-12 0-28 30-32z" },
  random: { name: "Random", at: [32, 144], tag: true },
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
  const [width, height] = tag ? [60, 48] : [48, 44];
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
