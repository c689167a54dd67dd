/**
 * A fighter's body, to pick a part from or only to read: a drawing of a person, or a list for anything else.
 * @import { Choice } from "../../shared_js/protocol.js"
 * @import { Desk } from "../desk/types.js"
 * @import { Body, Part } from "./preview.js"
 */

import { Unreachable } from "../../shared_js/client.js";
import { button, h } from "../../shared_js/dom.js";
import { plainError } from "../../shared_js/plain.js";
import { redrawFor } from "../ui/redraw.js";
import { withMinus } from "../ui/words.js";
import { drawing } from "./drawing.js";
import { preview } from "./preview.js";

/** @typedef {{chosen: () => string, choose: (part: string) => void}} Picking an empty id is the usual part */

/** @type {Record<string, number>} */
const ARROWS = { ArrowRight: 1, ArrowDown: 1, ArrowLeft: -1, ArrowUp: -1, " ": 0, Enter: 0 };

/** The parts of that fighter's body. @type {(desk: Desk, who: unknown) => Choice[]} */
export function partsOf({ view, game }, who) {
  const body = view.fight.fighters[String(who)]?.combatant?.body;
  return (game.bodies.find(({ id }) => id === body) ?? game.bodies[0])?.parts ?? game.locations;
}

/** @param {Part} part */
const facts = ({ cost, armor, crippled }) =>
  [cost && `${withMinus(cost)} to hit`, armor?.replace(/^(?!DR)/, "armor "), crippled && "crippled"].filter(Boolean);

/** @param {Part} part */
const inWords = (part) => [part.label, ...facts(part)].join(", ");

/** @type {(body: Body, label: string, picking: Picking) => {element: Element, mark: () => void}} */
function picker({ parts, usual }, label, { chosen, choose }) {
  const { element, shapes } = drawing(parts.filter(({ spot }) => spot));
  const listed = parts.filter((part) => !shapes.has(part));
  const pick = (/** @type {string} */ id) => {
    choose(id === usual ? "" : id);
    mark();
  };
  const elsewhere = h(
    "select",
    { "aria-label": "Another part", onchange: () => pick(elsewhere.value || usual) },
    h("option", { value: "" }, "Elsewhere"),
    listed.map((part) => h("option", { value: part.id }, inWords(part))),
  );
  /** @type {[Part, HTMLElement | SVGElement][]} */
  const radios = shapes.size ? [...shapes] : parts.map((part) => [part, chip(part)]);
  for (const [index, [part, radio]] of radios.entries()) {
    for (const [name, value] of Object.entries({ role: "radio", "aria-label": inWords(part), "data-key": part.id }))
      radio.setAttribute(name, value);
    radio.closest(".part")?.addEventListener("click", () => pick(part.id));
    radio.onkeydown = (event) => {
      if (!(event.key in ARROWS)) return;
      event.preventDefault();
      const [next, shape] = radios[(index + ARROWS[event.key] + radios.length) % radios.length];
      pick(next.id);
      shape.focus();
    };
  }
  function mark() {
    const id = chosen() || usual;
    const at = radios.findIndex(([part]) => part.id === id);
    for (const [index, [, radio]] of radios.entries()) {
      radio.setAttribute("aria-checked", String(index === at));
      radio.closest(".part")?.classList.toggle("chosen", index === at);
      radio.tabIndex = index === Math.max(0, at) ? 0 : -1;
    }
    elsewhere.value = at < 0 ? id : "";
    elsewhere.classList.toggle("chosen", at < 0);
  }
  mark();
  const group = shapes.size ? element : h("div", { class: "parts" }, ...radios.map(([, radio]) => radio));
  group.setAttribute("role", "radiogroup");
  group.setAttribute("aria-label", label);
  return { element: shapes.size ? h("div", { class: "figure" }, group, listed.length > 0 && elsewhere) : group, mark };
}

/** @param {Part} part */
const chip = ({ label, cost, armor, crippled }) =>
  h(
    "div",
    { class: crippled ? "part crippled" : "part" },
    h("span", { class: "name" }, label),
    h("small", {}, [cost && withMinus(cost), armor].filter(Boolean).join(" · ")),
  );

/** @type {(body: Body, label: string) => Element} */
function picture({ parts }, label) {
  const real = parts.filter(({ id }) => !["random", "large_area"].includes(id));
  const { element, shapes } = drawing(real.filter(({ spot }) => spot));
  const group = shapes.size ? element : h("div", { class: "parts" }, real.map(chip));
  const notable = real.filter((part) => (!shapes.size || shapes.has(part)) && facts(part).length);
  group.setAttribute("role", "img");
  group.setAttribute("aria-label", `${label}. ${notable.map(inWords).join(". ") || "No armor, and nothing crippled"}.`);
  return h("div", { class: "figure" }, group);
}

/**
 * @param {Desk} desk
 * @param {Picking} [picking] without it, the body is only shown
 * @param {{costs?: boolean}} [more] `costs`: say what each part takes off an attack
 */
export function bodyView(desk, picking, { costs = false } = {}) {
  const element = h("div", { class: "body" });
  let [asked, shown, parts, usual, mark] = [0, "", /** @type {Part[]} */ ([]), "", () => {}];
  /** @param {string} who */
  async function show(who) {
    const mine = ++asked;
    const name = desk.view.fight.fighters[who]?.name;
    if (who !== shown) element.setAttribute("aria-busy", "true");
    mark();
    try {
      const { body } = await preview(desk, { who });
      if (mine !== asked) return;
      ({ parts, usual } = body);
      if (!costs) for (const part of body.parts) part.cost = "";
      if (picking?.chosen() && !body.parts.some(({ id }) => id === picking.chosen())) picking.choose("");
      redrawFor(element, [name, body], () => {
        if (!picking) return picture(body, `The body of ${name}`);
        const drawn = picker(body, `Where on ${name}`, picking);
        ({ mark } = drawn);
        return drawn.element;
      });
    } catch (error) {
      const problem = `The body cannot be shown. ${plainError(error)}`;
      const retry = button("Try again", () => show(who), { class: "small" });
      if (mine === asked) redrawFor(element, problem, () => [h("p", { class: "muted" }, problem), retry]);
      if (error instanceof Unreachable) atNextChange(desk, () => mine === asked && show(who));
    }
    if (mine !== asked) return;
    shown = who;
    element.removeAttribute("aria-busy");
  }
  const labelOf = (/** @type {string} */ id) =>
    parts.find((part) => part.id === (id || usual))?.label.toLowerCase() ?? id;
  return { element, show, labelOf };
}

/** A table's return after a lost link is a change too. @type {(desk: Desk, action: () => unknown) => void} */
function atNextChange(desk, action) {
  let calls = 0;
  const stop = desk.subscribe(() => {
    if (!calls++) return;
    stop();
    action();
  });
}
