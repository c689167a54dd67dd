/** The one prompt for a defense: a click chooses it and rolls it. @import { Answer, Ask } from "../shared/protocol.js" */

import { t } from "../foundry.js";
import { button, form, h } from "../shared/dom.js";
import { choiceLabel, diceInput, extrasOf, readDice } from "../shared/working.js";

/**
 * @param {Ask} ask
 * @param {(choice: string, dice?: Answer) => unknown} defend without dice, Foundry's are thrown
 */
export function defensePrompt(ask, defend) {
  const typed = diceInput(t);
  const extras = extrasOf(ask);
  let clicked = "";
  const element = form(
    () => {
      const choice = clicked;
      clicked = "";
      if (!choice) throw new Error(t("defense.clickOne"));
      return defend(choice + extras.read(), typed.value.trim() ? readDice(typed.value, t) : undefined);
    },
    h("p", { class: "kd-question" }, ask.text),
    h("div", { class: "kd-defenses" }, rows(ask).map(offer)),
    extras.boxes,
    h("label", { class: "kd-own-dice" }, h("small", {}, t("defense.ownDice")), typed),
  );
  /** @param {string[]} choices */
  function offer(choices) {
    const buttons = choices.map((choice) => {
      const choose = () => {
        clicked = choice;
        element.requestSubmit();
      };
      return button(choiceLabel(ask, choice), choose, { class: choice === ask.choices[0] && "kd-primary" });
    });
    return h("div", { class: "kd-row" }, buttons);
  }
  return h("div", { class: "kd-ask" }, element);
}

/** One for each defense: the plain one, and then those that add to it. @param {Ask} ask */
function rows({ choices }) {
  const plain = choices.filter((choice) => !choices.some((other) => choice.startsWith(`${other}+`)));
  return plain.map((base) => [base, ...choices.filter((choice) => choice.startsWith(`${base}+`))]);
}
