/**
 * The roll or the choice that a move is waiting for. It stays until it is answered, or the move is called off.
 * @import { Answer, Ask } from "../../shared_js/protocol.js"
 * @import { Desk, Roll } from "../desk/types.js"
 */

import { button, form, h, row, submit } from "../../shared_js/dom.js";
import { choiceLabel, diceInput, labelled, readDice } from "../../shared_js/working.js";
import { attempt } from "../ui/notices.js";
import { t } from "../ui/words.js";
import { woundChips } from "./outcome.js";
import { reasons } from "./preview.js";
import { scoredButton } from "./send.js";

const FACES = ["1", "2", "3", "4", "5", "6"];

/** `4 5 3`, or `453`. @type {(text: string, count: number) => number[]} */
function readFaces(text, count) {
  const faces = [...text.replace(/[\s,.+]/g, "")];
  if (faces.length < count || !faces.every((face) => FACES.includes(face)))
    throw new Error(`Give each of the ${count} dice, and not their total: the faces decide a critical.`);
  return faces.map(Number);
}

/** @type {(ask: Ask, answer: (answer: Answer | null) => Promise<unknown>) => HTMLElement} */
function dice({ each_die: count = 0 }, answer) {
  const typed = diceInput(t);
  const byFaces = count > 1;
  if (byFaces) {
    typed.placeholder = `${count} faces`;
    typed.setAttribute("aria-label", `The faces of your ${count} dice`);
  }
  /** One more than is needed starts again, which mends a slip. @param {string} face */
  const press = (face) => {
    const kept = typed.value.match(/[1-6]/g) ?? [];
    typed.value = [...(kept.length < count ? kept : []), face].join(" ");
  };
  const pad = FACES.map((face) => button(face, () => press(face), { "data-repeats": true }));
  return form(
    () => answer(byFaces ? readFaces(typed.value, count) : readDice(typed.value, t)),
    byFaces && h("div", { class: "choices tabs", role: "group", "aria-label": "Faces" }, pad),
    row(
      typed,
      submit(t("ask.use")),
      button("Roll for me", () => attempt(() => answer(null))),
    ),
  );
}

/** @type {(desk: Desk, ask: Ask, answer: (answer: Answer) => Promise<unknown>) => HTMLElement[]} */
function answers({ game }, ask, answer) {
  const { options = [] } = ask;
  const extras = options
    .filter(({ id }) => id.startsWith("+"))
    .map((extra) => ({ ...extra, box: h("input", { type: "checkbox", onchange: () => restrict() }) }));
  const ticked = () => extras.filter(({ box }) => box.checked);
  const settling = ask.choices.filter((id) => !game.answers?.some((each) => each.id === id && each.defers));
  const buttons = settling.map((id) => {
    const { label = choiceLabel(labelled(ask, game), id), score } = options.find((each) => each.id === id) ?? {};
    const choose = () => attempt(() => answer([id, ...ticked().map((extra) => extra.id)].join("")));
    return { id, ...scoredButton(label, choose, { score }, !ask.dice && id === ask.choices[0]) };
  });
  function restrict() {
    for (const { id, element } of buttons) element.disabled = ticked().some(({ only }) => only && !only.includes(id));
  }
  return [
    ...extras.map(({ label, box }) => h("label", { class: "tick" }, box, label)),
    h("div", { class: "buttons" }, ...buttons.map(({ element }) => element)),
  ];
}

/** `Ann, Attack with Axe: 11 against 15` @type {(desk: Desk, roll: Roll) => HTMLElement} */
function rolled({ view }, { who, label, total, target }) {
  const name = view.fight.fighters[String(who)]?.name;
  return h("li", {}, `${name ? `${name}, ` : ""}${label}: ${total}${target == null ? "" : ` against ${target}`}`);
}

/** @type {(desk: Desk, ask: Ask) => HTMLElement} */
export function prompt(desk, ask) {
  const { role } = desk.view;
  const cancel =
    role === "gm" && button("Call off the move", () => attempt(() => desk.cancel()), { class: "quiet small" });
  const answer = (/** @type {Answer | null} */ value) => desk.answer({ [ask.key]: value });
  const hurts = woundChips(desk, ask.wounds ?? []);
  const before = (desk.view.rolled ?? []).filter(({ total }) => total != null).slice(-3);
  return h(
    "div",
    { class: "prompt card kd-stack", role: "group", "aria-labelledby": "lead-in question" },
    ask.lead_in && h("p", { id: "lead-in" }, ask.lead_in),
    hurts.length > 0 && h("p", { class: "hurts" }, "Injury so far: ", hurts),
    before.length > 0 && h("ul", { class: "kd-lines muted" }, ...before.map((roll) => rolled(desk, roll))),
    h("h3", { id: "question", tabindex: -1 }, ask.text),
    Boolean(ask.modifiers?.length) && h("small", {}, reasons(ask.modifiers)),
    ask.dice && dice(ask, answer),
    ask.choices.length > 0 && answers(desk, ask, answer),
    cancel,
  );
}
