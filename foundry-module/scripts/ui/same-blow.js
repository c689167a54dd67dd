/**
 * Asks whether damage that is about to be applied is a blow that its target has already taken.
 * @import { Entry } from "../stored.js"
 * @typedef {"same" | "instead" | "another" | null} Verdict null if the window was closed
 */

import { nameOf, t } from "../foundry.js";
import { difference } from "../pools.js";
import { button, h } from "../shared/dom.js";
import { knowsAttacker, whoStruck } from "./attack.js";
import { distinctName } from "./token-link.js";
import { KnockdownWindow } from "./window.js";

/** @type {(actor: Actor, struck: Entry, amount: string) => Promise<Verdict>} */
export function askIfSameBlow(actor, { attack, before, after }, amount) {
  const name = nameOf(actor);
  const lost = Object.entries(difference(before, after)).map(([pool, points]) => `${points} ${pool.toUpperCase()}`);
  const taken = lost.join(", ") || t("sameBlow.nothing");
  const lines = [attack ? whoStruck(attack, name, knowsAttacker(attack)) : "", t("sameBlow.taken", { name, taken })];
  const title = t("sameBlow.title", { name: distinctName(actor) });
  return new Promise((answer, fail) => {
    new SameBlow(title, lines.join(" "), amount, answer).render({ force: true }).catch(fail);
  });
}

class SameBlow extends KnockdownWindow {
  /** @override */
  static DEFAULT_OPTIONS = { classes: ["knockdown", "kd-window"], position: { width: 400 } };

  /**
   * @param {string} heading
   * @param {string} text
   * @param {string} amount
   * @param {(verdict: Verdict) => void} answer
   */
  constructor(heading, text, amount, answer) {
    super();
    this.asked = { heading, text, amount, answer };
  }

  /** @override */
  get title() {
    return this.asked.heading;
  }

  /** @override */
  async content() {
    const { text, amount, answer } = this.asked;
    /** @param {Verdict} verdict */
    const offer = (verdict) => {
      const choose = () => {
        answer(verdict);
        return this.close();
      };
      return button(t(`sameBlow.${verdict}`, { amount }), choose, { class: verdict === "same" && "kd-primary" });
    };
    return [h("p", {}, text), offer("same"), offer("instead"), offer("another")];
  }

  /** @override */
  _onClose() {
    this.asked.answer(null);
  }
}
