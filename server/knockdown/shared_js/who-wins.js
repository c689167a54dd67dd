/**
 * "Who wins?" for one fight, with the questions that follow from it.
 * @import { Description, Json, Translate } from "./protocol.js"
 * @import { LongCall } from "./batches.js"
 *
 * @typedef {object} Notebook what lasts from one look to the next
 * @property {string} seed so that every set-up meets the same dice
 * @property {Record<string, string>} styles by side
 * @property {number} [distance]
 * @property {Json} [now] the last set-up that was simulated
 * @property {Json} [before] the one before that
 */

import { answerBox } from "./batches.js";
import { comparisonCharts, evenCharts, outcomeCharts, story } from "./charts.js";
import { button, form, h, row } from "./dom.js";

const RUNS = 1000;
const RUNS_TO_COMPARE = 500;
const MOST_YARDS = 10_000;

/** @returns {Notebook} */
export const newNotebook = () => ({ seed: Math.random().toString(36).slice(2, 8), styles: {} });

/** @type {(label: string, input: HTMLElement) => HTMLElement} */
function field(label, input) {
  input.setAttribute("aria-label", label);
  return h("label", { class: "kd-field" }, label, input);
}

/** @type {(choices: string[][], chosen: string | undefined) => HTMLSelectElement} */
const select = (choices, chosen) =>
  h(
    "select",
    {},
    choices.map(([value, label]) => h("option", { value, selected: value === chosen }, label)),
  );

/**
 * Starts at once, and stops when `closed` is aborted.
 * @param {{fight: Json, game: Description, notebook: Notebook, call: LongCall, t: Translate, closed: AbortSignal}} parts
 */
export function whoWins({ fight, game, notebook, call, t, closed }) {
  /** @type {[string, Json][]} */
  const fighters = Object.entries(fight.fighters);
  const sides = new Map(fighters.map(([who, { side, name }]) => [side || who, side || name]));
  const { seed } = notebook;
  const [outcome, compared, evened, told] = [1, 2, 3, 4].map(() => answerBox(call, t, closed));
  const setUp = () => ({
    fight,
    styles: Object.fromEntries(Object.entries(notebook.styles).filter(([side, style]) => style && sides.has(side))),
    distance: notebook.distance,
  });
  /** @type {(title: string, ...children: (HTMLElement | false)[]) => HTMLElement} */
  const fold = (title, ...children) =>
    h("details", {}, h("summary", {}, t(`ahead.${title}`)), h("div", { class: "kd-stack" }, children));
  /** @type {(label: string, input: HTMLElement, verb: string, action: () => unknown) => HTMLElement} */
  const asking = (label, input, verb, action) =>
    form(
      () => void action(),
      row(field(t(`ahead.${label}`), input), h("button", { type: "submit" }, t(`ahead.${verb}`))),
    );

  const compare = button(t("ahead.compareNow"), () => {
    const params = { first: notebook.before, second: setUp(), seed };
    const runsIn = (/** @type {Json} */ found) => found.first.runs;
    compared.ask({ method: "fight.compare", params, draw: comparisonCharts, runs: RUNS_TO_COMPARE, runsIn });
  });
  const noPrevious = h("p", {}, t("ahead.noPrevious"));

  function simulate() {
    const now = setUp();
    const offer = () => {
      [compare.hidden, noPrevious.hidden] = [!notebook.before, Boolean(notebook.before)];
    };
    /** Only a set-up that the rules took is worth comparing with. @type {typeof outcomeCharts} */
    const draw = (found) => {
      if (JSON.stringify(now) !== JSON.stringify(notebook.now)) [notebook.before, notebook.now] = [notebook.now, now];
      offer();
      return outcomeCharts(found, t);
    };
    offer();
    for (const box of [compared, evened, told]) box.clear();
    outcome.ask({ method: "fight.simulate", params: { ...now, seed }, draw, runs: RUNS, runsIn: ({ runs }) => runs });
  }

  const styles = game.combatant.find(({ id }) => id === "style")?.choices ?? [];
  const styleFields = [...sides].map(([side, name]) => {
    const choices = [["", t("ahead.ownStyles")], ...styles.map(({ id, label }) => [String(id), label])];
    const input = select(choices, notebook.styles[side]);
    input.onchange = () => {
      notebook.styles = { ...notebook.styles, [side]: input.value };
      simulate();
    };
    return field(t("ahead.styleOf", { side: name }), input);
  });
  const yards = h("input", { type: "number", min: 0, max: MOST_YARDS, value: notebook.distance });
  yards.placeholder = t("ahead.usual");
  yards.onchange = () => {
    if (!yards.reportValidity()) return;
    notebook.distance = yards.value ? yards.valueAsNumber : undefined;
    simulate();
  };

  const foe = select(
    fighters.map(([who, { name }]) => [who, name]),
    fighters.at(-1)?.[0],
  );
  const findEven = () =>
    evened.ask({ method: "fight.even", params: { ...setUp(), seed, foe: foe.value }, draw: evenCharts });
  const number = h("input", { type: "number", min: 1, max: RUNS, value: 1, required: true });
  const retell = () => {
    const params = { ...setUp(), seed, run: number.valueAsNumber - 1 };
    told.ask({ method: "fight.retell", params, draw: story, once: true });
  };

  simulate();
  const distance = game.id === "gurps" && field(t("ahead.distance"), yards);
  return h(
    "div",
    { class: "kd-ahead kd-stack" },
    fold("styles", h("div", { class: "kd-fields" }, styleFields, distance)),
    outcome.element,
    fold("compare", noPrevious, row(compare), compared.element),
    fold("even", asking("foe", foe, "find", findEven), evened.element),
    fold("retell", asking("number", number, "show", retell), told.element),
  );
}
