/**
 * What a blow is likely to do, and how that changes with the target's toughness.
 * @import { Description, GameEvent, Json } from "../../shared_js/protocol.js"
 * @import { Desk } from "../desk/types.js"
 */

import { fill, h } from "../../shared_js/dom.js";
import { plainError } from "../../shared_js/plain.js";
import { openDialog } from "../ui/dialog.js";

/** @type {(sheet: Json, path: string) => any} */
const at = (sheet, path) => path.split(".").reduce((branch, name) => branch?.[name], sheet);

const OUTCOMES = { up: "Still up", stunned: "Stunned", unconscious: "Unconscious", dead: "Dead" };

/** The fractions can be too long for a Number. @param {string} fraction */
export function chance(fraction) {
  const [ways, whole = "1"] = fraction.split("/");
  return Number((BigInt(ways) * 10n ** 9n) / BigInt(whole)) / 1e9;
}

/** @param {string} fraction */
export function percent(fraction) {
  const value = chance(fraction);
  if (fraction !== "0" && value < 0.001) return "<0.1%";
  return fraction !== "1" && value > 0.999 ? ">99.9%" : `${(100 * value).toFixed(1)}%`;
}

/** @type {(kind: string, fraction: string) => HTMLElement} */
function share(kind, fraction) {
  const element = h("span", { class: `share ${kind}` });
  element.style.setProperty("--share", `${100 * chance(fraction)}%`);
  return element;
}

/** @type {(label: string, kind: string, fraction: string) => HTMLElement} */
export const bar = (label, kind, fraction) =>
  h(
    "tr",
    {},
    h("th", { scope: "row" }, h("span", { class: `key ${kind}` }), label),
    h("td", {}, percent(fraction)),
    h("td", {}, share(kind, fraction)),
  );

/**
 * Says so if any of some answers is not exact.
 * @param {({ runs: number, margin: number } | null | undefined)[]} samples
 */
function estimateNote(samples) {
  const [worst] = samples.filter((each) => !!each).sort((one, other) => other.margin - one.margin);
  if (!worst) return false;
  const [runs, points] = [worst.runs.toLocaleString("en"), (100 * worst.margin).toFixed(1)];
  return h("small", {}, `Too many cases to count. Estimated from ${runs} runs, to within about ${points} points.`);
}

/** Says where the figures fall short of exact. @type {(odds: Json) => (HTMLElement | false)[]} */
export const smallPrint = ({ sampled, unresolved }) => [
  estimateNote([sampled]),
  unresolved !== "0" && h("small", {}, `${percent(unresolved)} is left uncounted, where a wild die keeps rolling.`),
];

/** @param {Json} odds one fighter's */
export const outcomeBars = ({ outcomes }) =>
  Object.entries(OUTCOMES).map(([kind, label]) => bar(label, kind, outcomes[kind]));

/** What is not an outcome, and may come of it. @type {(game: Description, odds: Json, before?: string[]) => HTMLElement[]} */
export const conditionBars = (game, { conditions }, before = []) =>
  game.conditions
    .filter(({ id }) => id in conditions && !(id in OUTCOMES) && !before.includes(String(id)))
    .map(({ id, label }) => bar(label, "other", conditions[id]));

/**
 * The same fighter, tougher or frailer. What a gauge has lost stays lost.
 * @type {(game: Description, sheet: Json, value: string | number) => Json}
 */
function withToughness({ toughness, gauges }, sheet, value) {
  const copy = structuredClone(sheet);
  for (const path of toughness.paths) {
    const most = gauges.find(([, now]) => now === path)?.[2];
    const lost = most ? at(sheet, most) - at(sheet, path) : 0;
    const dot = path.lastIndexOf(".");
    (dot < 0 ? copy : at(copy, path.slice(0, dot)))[path.slice(dot + 1)] = lost
      ? Math.max(0, Number(value) - lost)
      : value;
  }
  return copy;
}

/** @type {(desk: Desk, blow: GameEvent, who: string) => Promise<void>} */
export async function showOdds(desk, blow, who) {
  const { id, toughness } = desk.game;
  const { fighters, options } = desk.view.fight;
  const { name, combatant: sheet } = fighters[who];
  const ask = (/** @type {Json} */ combatant) =>
    desk.call(`${id}.odds`, { combatant, events: [blow], options, sample: true });
  const [now, plot] = [h("div", { class: "kd-stack" }, "Counting…"), h("div", { class: "kd-stack" })];
  openDialog(`Odds for ${name}`, () => [now, plot]).classList.add("odds");
  try {
    const odds = await ask(sheet);
    const others = conditionBars(desk.game, odds);
    fill(
      now,
      h("table", { class: "bars" }, h("caption", {}, "After this blow"), outcomeBars(odds)),
      others.length > 0 && h("table", { class: "bars" }, h("caption", {}, "Also"), others),
      smallPrint(odds),
    );
    const columns = [];
    for (const value of toughness.values) {
      if (!plot.isConnected) return;
      columns.push({ value, ...(await ask(withToughness(desk.game, sheet, value))) });
    }
    const note = estimateNote(columns.map((each) => each.sampled));
    fill(plot, drawPlot(toughness.label, columns, at(sheet, toughness.paths[0])), note);
  } catch (error) {
    fill(now.querySelector("table") ? plot : now, h("p", { class: "kd-problem", role: "alert" }, plainError(error)));
  }
}

/** @type {(label: string, columns: Json[], own: unknown) => HTMLElement[]} */
function drawPlot(label, columns, own) {
  const kinds = Object.keys(OUTCOMES);
  /** @param {Json} column */
  const stack = ({ value, outcomes }) =>
    h(
      "div",
      { class: value === own && "own" },
      h("div", {}, ...kinds.map((kind) => share(kind, outcomes[kind]))),
      String(value),
    );
  /** @param {Json} column */
  const figures = ({ value, outcomes }) =>
    h("tr", {}, h("th", { scope: "row" }, String(value)), ...kinds.map((kind) => h("td", {}, percent(outcomes[kind]))));
  const head = h("tr", {}, ...[label, ...Object.values(OUTCOMES)].map((text) => h("th", { scope: "col" }, text)));
  return [
    h("h3", {}, `By ${label}`),
    h(
      "div",
      { class: "plot", role: "img", "aria-label": `The outcomes at each ${label}. The figures follow.` },
      columns.map(stack),
    ),
    h("details", {}, h("summary", {}, "The figures"), h("table", { class: "figures" }, head, columns.map(figures))),
  ];
}
