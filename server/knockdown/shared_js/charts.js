/**
 * Draws what a simulation found. Every figure is also there as text, so the bars are hidden from screen readers.
 * @import { Json, Translate } from "./protocol.js"
 * @import { Child } from "./dom.js"
 *
 * @typedef {{share: number, low: number, high: number, text: string, interval: string}} Chance
 */

import { h } from "./dom.js";

const SIDE_COLORS = 4; // in charts.css
const MOST_COLUMNS = 14;
const MOST_SPANS = 6; // columns of several rounds, whose labels are wider
const TAIL = 0.03; // the slowest fights share a column, so that they do not squeeze the rest

/** Set by script, since a page's security policy may bar a `style` attribute. @type {(kind: string, shares: Record<string, number>) => HTMLElement} */
function shape(kind, shares) {
  const element = h("span", { class: kind });
  for (const [name, share] of Object.entries(shares)) element.style.setProperty(`--${name}`, `${100 * share}%`);
  return element;
}

/** @type {(sides: Json[], side: string) => string} */
const colorOf = (sides, side) => `kd-side-${sides.findIndex((each) => each.side === side) % SIDE_COLORS}`;

/** A bar with its interval as a whisker, and the same in figures. @type {(chance: Chance, color: string) => HTMLElement} */
const meter = ({ share, low, high, text, interval }, color) =>
  h(
    "td",
    {},
    h("span", { class: "kd-figure" }, h("b", {}, text), " ", h("small", {}, interval)),
    h(
      "span",
      { class: "kd-track", "aria-hidden": "true" },
      shape(`kd-fill ${color}`, { share }),
      shape("kd-whisker", { low, high }),
    ),
  );

/** @type {(headings: string[], rows: HTMLElement[]) => HTMLElement} */
function table(headings, rows) {
  const heads = headings.map((text) => h("th", { scope: "col" }, text));
  return h("table", { class: "kd-chart" }, h("thead", {}, h("tr", {}, heads)), h("tbody", {}, rows));
}

/** @type {(label: Child | Child[], cells: HTMLElement[], kind?: string) => HTMLElement} */
const line = (label, cells, kind) => h("tr", { class: kind }, h("th", { scope: "row" }, label), cells);

/** @type {(report: Json, t: Translate) => HTMLElement} */
function wins({ sides, draws }, t) {
  const rows = sides.map((/** @type {Json} */ each) => line(each.label, [meter(each.wins, colorOf(sides, each.side))]));
  if (draws.share) rows.push(line(t("ahead.draw"), [meter(draws, "kd-drawn")]));
  return table([t("ahead.side"), t("ahead.wins")], rows);
}

/** With a row for a side as a whole, since losing anyone is what a GM fears. @type {(report: Json, t: Translate) => HTMLElement} */
function fates({ sides, fighters }, t) {
  const rows = sides.flatMap((/** @type {Json} */ { side, label, any_down, any_dead }) => {
    /** @type {Json[]} */
    const members = fighters.filter((/** @type {Json} */ each) => each.side === side);
    const meters = (/** @type {Chance[]} */ ...chances) => chances.map((each) => meter(each, colorOf(sides, side)));
    const own = members.map(({ name, style, down, dying, dead }) => {
      const notes = [style, dying.share > 0 && t("ahead.dying", { chance: dying.text })];
      return line([name, ...notes.map((note) => note && h("small", {}, ` ${note}`))], meters(down, dead));
    });
    const whole = line(t("ahead.anyOf", { side: label }), meters(any_down, any_dead), "kd-whole");
    return members.length > 1 ? [whole, ...own] : own;
  });
  return table([t("ahead.fighter"), t("ahead.down"), t("ahead.dead")], rows);
}

/** @type {(rounds: Json[], pick: (round: Json) => number) => number} */
const total = (rounds, pick) => rounds.reduce((sum, round) => sum + pick(round), 0);
const ended = (/** @type {Json[]} */ rounds) => total(rounds, ({ share }) => share);

/** @param {Json[]} rounds */
function columnsOf(rounds) {
  const usual = rounds.findIndex((_, at) => ended(rounds.slice(at + 1)) < TAIL) + 1;
  const step = usual > MOST_COLUMNS ? Math.ceil(usual / MOST_SPANS) : 1;
  const starts = Array.from({ length: Math.ceil(usual / step) }, (_, at) => at * step);
  const label = (/** @type {number} */ at) => (step > 1 ? `${at + 1}-${at + step}` : String(at + 1));
  const columns = starts.map((at) => ({ label: label(at), rounds: rounds.slice(at, at + step) }));
  const rest = rounds.slice(starts.length * step);
  return rest.length ? [...columns, { label: `${rest[0].round}+`, rounds: rest }] : columns;
}

/** How many fights end in each round, and who has won them. @type {(report: Json, t: Translate) => HTMLElement} */
function lengths({ rounds, sides, draws, length }, t) {
  const columns = columnsOf(rounds);
  const tallest = Math.max(...columns.map((each) => ended(each.rounds)));
  const drawn = columns.map(({ label, rounds }) => {
    const stack = shape("kd-column kd-drawn", { share: ended(rounds) / tallest });
    for (const { side } of ended(rounds) ? sides : []) {
      stack.append(shape(colorOf(sides, side), { share: total(rounds, ({ wins }) => wins[side]) / ended(rounds) }));
    }
    return h("div", {}, h("div", {}, stack), h("small", {}, label));
  });
  /** @type {(color: string, label: string) => HTMLElement} */
  const key = (color, label) => h("small", {}, h("i", { class: color }), label);
  const keys = sides.map((/** @type {Json} */ { side, label }) => key(colorOf(sides, side), label));
  return h(
    "figure",
    { class: "kd-lengths" },
    h("figcaption", {}, h("b", {}, t("ahead.howSoon")), " ", length),
    h("div", { class: "kd-columns", "aria-hidden": "true" }, drawn),
    h("div", { class: "kd-keys", "aria-hidden": "true" }, keys, draws.share > 0 && key("kd-drawn", t("ahead.draw"))),
  );
}

const verdict = (/** @type {string} */ text) => h("p", { class: "kd-verdict" }, text);

/** @param {string[]} texts */
export const warnings = (texts) =>
  texts.length > 0 &&
  h(
    "div",
    { class: "kd-warnings" },
    texts.map((text) => h("p", {}, text)),
  );

/** A result of `fight.simulate`. @type {(found: Json, t: Translate) => Child[]} */
export const outcomeCharts = ({ report, warnings: doubts }, t) => [
  verdict(report.verdict),
  warnings(doubts),
  wins(report, t),
  fates(report, t),
  lengths(report, t),
  h("small", {}, `${report.setting} ${t("ahead.reading")}`),
];

/** A result of `fight.compare`. @type {(found: Json, t: Translate) => Child[]} */
export function comparisonCharts({ first, second, verdict: text }, t) {
  const reports = [first.report, second.report];
  /** @type {(title: string, list: string, name: string, chance: string) => HTMLElement} */
  const sideBySide = (title, list, name, chance) => {
    const names = new Set(reports.flatMap((report) => report[list].map((/** @type {Json} */ each) => each[name])));
    const cells = (/** @type {string} */ called) =>
      reports.map((report) => {
        const found = report[list].find((/** @type {Json} */ each) => each[name] === called);
        return found ? meter(found[chance], colorOf(report.sides, found.side)) : h("td", {}, t("ahead.absent"));
      });
    const rows = [...names].map((called) => line(called, cells(called)));
    return table([t(`ahead.${title}`), t("ahead.before"), t("ahead.now")], rows);
  };
  return [
    verdict(text),
    sideBySide("wins", "sides", "label", "wins"),
    sideBySide("down", "fighters", "name", "down"),
    sideBySide("dead", "fighters", "name", "dead"),
    h("small", {}, t("ahead.sameDice", { runs: first.runs })),
  ];
}

/** A result of `fight.even`. @type {(found: Json, t: Translate) => Child[]} */
export function evenCharts({ against, foe, best, verdict: text }, t) {
  const rows = against.map((/** @type {Json} */ { copies, wins, any_dead }) =>
    line(
      `${foe} × ${copies}`,
      [meter(wins, "kd-side-0"), meter(any_dead, "kd-side-0")],
      copies === best ? "kd-whole" : "",
    ),
  );
  const headings = [t("ahead.against"), t("ahead.winsFor", { side: against[0].label }), t("ahead.oneDies")];
  return [verdict(text ?? t("ahead.searching")), table(headings, rows)];
}

/** A result of `fight.retell`. @type {(found: Json, t: Translate) => Child[]} */
export function story({ rounds, ending, fates }, t) {
  const list = (/** @type {string[]} */ lines) =>
    h(
      "ul",
      { class: "kd-story" },
      lines.map((text) => h("li", {}, text)),
    );
  const told = rounds.flatMap((/** @type {Json} */ { round, lines }) => [
    round > 0 && h("b", {}, t("ahead.round", { round })),
    list(lines),
  ]);
  return [verdict(ending), list(fates), ...told];
}
