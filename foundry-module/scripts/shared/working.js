/* A copy. Edit server/knockdown/shared_js/working.js, then run tools/copy_shared.py. */

/** How a result is shown, on a chat card and on the table page. @import { Answer, Ask, Description, Due, Step, Translate } from "./protocol.js" */

import { button, form, h, row } from "./dom.js";

/**
 * @param {Step[]} steps
 * @param {Translate} t
 * @param {...(Node | false)} extras shown beneath the steps
 */
export function working(steps, t, ...extras) {
  /** @param {Step} step @param {number} index */
  const line = (step, index) =>
    h(
      "li",
      { class: index > 0 && steps[index - 1].event !== step.event && "kd-next-event" },
      h("span", {}, step.text),
      h("cite", { title: step.rule }, step.ours ? t("working.ours") : step.page),
    );
  const list = h("ol", { class: "kd-steps" }, steps.map(line));
  return (
    steps.length > 0 && h("details", { class: "kd-working" }, h("summary", {}, t("working.title")), list, ...extras)
  );
}

/**
 * @param {string[]} lines
 * @param {string} kind
 */
export const lines = (lines, kind) =>
  lines.length > 0 && h("ul", { class: `kd-lines kd-${kind}` }, ...lines.map((line) => h("li", {}, line)));

/**
 * @param {number} seconds
 * @param {Translate} t
 */
export function duration(seconds, t) {
  const [unit, size] = Object.entries({ days: 86400, hours: 3600, minutes: 60 }).find(
    ([, length]) => seconds % length === 0 || seconds >= 2 * length,
  ) ?? ["seconds", 1];
  return t(`time.${unit}`, { n: Math.round(seconds / size) });
}

/**
 * `Recover from stun (13)`
 * @param {Due} due
 * @param {Translate} t
 */
export function dueLabel(due, t) {
  const label = due.target == null ? due.text : `${due.text} (${due.target})`;
  return due.when === "time" ? t("due.time", { label, time: duration(Math.max(1, due.seconds ?? 1), t) }) : label;
}

/**
 * A typed total, or faces: `12`, `4 5 3`, `4,5,3`.
 * @param {string} text
 * @param {Translate} t
 * @returns {Answer}
 */
export function readDice(text, t) {
  const parts = text
    .trim()
    .replace("−", "-")
    .split(/[\s,.+]+/)
    .filter(Boolean);
  if (!parts.length || !parts.every((part) => /^-?\d{1,7}$/.test(part))) throw new Error(t("ask.unreadable"));
  return parts.length === 1 ? Number(parts[0]) : parts.map(Number);
}

/**
 * An ask that can be shown without the description, which players' browsers lack.
 * @type {(ask: Ask, description?: Description | null) => Ask}
 */
export function labelled(ask, description) {
  const answers = (description?.answers ?? []).filter(({ id }) => ask.choices.includes(String(id)));
  const purpose = description?.purposes.find(({ id }) => id === ask.purpose);
  const own = purpose?.question && !purpose.referee;
  return { ...ask, own, labels: Object.fromEntries(answers.map(({ id, label }) => [id, label])) };
}

/** @type {(ask: Ask, choice: string) => string} */
export function choiceLabel({ labels, options }, choice) {
  const option = options?.find(({ id }) => id === choice);
  if (option) return option.score == null ? option.label : `${option.label} (${option.score})`;
  return (
    labels?.[choice] ??
    choice
      .replaceAll("_", " ")
      .replaceAll("+", ", ")
      .replace(/^./, (first) => first.toUpperCase())
  );
}

/** @param {Translate} t */
export const diceInput = (t) =>
  h("input", {
    type: "text",
    name: "dice",
    inputmode: "decimal",
    autocomplete: "off",
    placeholder: t("ask.placeholder"),
    "aria-label": t("ask.typed"),
  });

/** An option such as `+feverish` is added to a choice, and is none by itself. @param {Ask} ask */
export function extrasOf({ options = [] }) {
  const extras = options
    .filter(({ id }) => id.startsWith("+"))
    .map(({ id, label }) => ({ id, label, box: h("input", { type: "checkbox" }) }));
  return {
    boxes: extras.map(({ label, box }) => h("label", { class: "kd-extra" }, box, label)),
    read: () => extras.map(({ id, box }) => (box.checked ? id : "")).join(""),
  };
}

/**
 * The prompt for a roll or a question.
 * @param {Ask} ask
 * @param {Translate} t
 * @param {{answer: (answer: Answer) => unknown, roll: () => unknown}} actions
 */
export function prompt(ask, t, { answer, roll }) {
  const typed = diceInput(t);
  const reasons = (ask.modifiers ?? []).map(({ reason, value }) => `${value > 0 ? "+" : ""}${value} ${reason}`);
  const extras = extrasOf(ask);
  const choose = (/** @type {string} */ choice) => answer(choice + extras.read());
  return h(
    "div",
    { class: "kd-ask" },
    form(
      () => answer(readDice(typed.value, t)),
      h("p", { class: "kd-question" }, ask.text),
      reasons.length > 0 && h("small", {}, reasons.join(", ")),
      ask.dice &&
        row(button(t("ask.roll"), roll, { class: "kd-primary" }), typed, h("button", { type: "submit" }, t("ask.use"))),
      extras.boxes,
      ask.choices.length > 0 &&
        row(ask.choices.map((choice) => button(choiceLabel(ask, choice), () => choose(choice)))),
    ),
  );
}
