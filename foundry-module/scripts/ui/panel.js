/** One actor's injuries, defenses and traits, for the GM. @import { Done, GameEvent } from "../shared/protocol.js" */

import { entriesOf, keep, ledgerOf, overridesOf, write } from "../flags.js";
import { isFighting, t } from "../foundry.js";
import { enqueue, order } from "../queue.js";
import { inspect } from "../request.js";
import { button, fill, h, row } from "../shared/dom.js";
import { lines } from "../shared/working.js";
import { knownConditions } from "../status-list.js";
import { startClocks } from "../world-time.js";
import { hazards } from "./hazards.js";
import { care, defenses, injuries, roller, traits } from "./panel-parts.js";
import { distinctName } from "./token-link.js";
import { KnockdownWindow, needDescription, problem, promptly } from "./window.js";

/** @type {Map<string, Panel>} */
const panels = new Map();

/** @param {Actor} actor */
export async function openPanel(actor) {
  if (!game.user.isGM) return;
  const panel = panels.get(actor.uuid) ?? new Panel(actor);
  panels.set(actor.uuid, panel);
  await panel.render({ force: true });
}

/** @param {{uuid: string} | null} actor */
export function refreshPanel(actor) {
  const panel = panels.get(actor?.uuid ?? "");
  // Not while the GM is typing in it.
  if (panel?.rendered && !panel.element.querySelector("input:focus")) panel.render();
}

class Panel extends KnockdownWindow {
  /** The question before clearing is showing. It outlasts a redraw. */
  #confirming = false;
  #hazards = { open: false };

  /** @param {Actor} actor */
  constructor(actor) {
    super();
    this.actor = actor;
  }

  /** @override */
  get title() {
    return t("panel.title", { name: distinctName(this.actor) });
  }

  /** @override */
  async content() {
    const { actor } = this;
    const [send, override] = [this.#send.bind(this), this.#override.bind(this)];
    try {
      const description = needDescription();
      const now = await promptly(inspect(actor));
      const panelled = { actor, description, now, send, override };
      return [
        injuries(panelled),
        defenses(panelled),
        care(panelled),
        hazards(description, this.#hazards, { fighting: isFighting(actor) }, send),
        traits(panelled),
        roller(panelled),
        this.#clear(now),
      ];
    } catch (error) {
      // Clearing must stay within reach when the service is down, or refuses this actor's memory.
      return [problem(error), roller({ actor, override }), this.#clear()];
    }
  }

  /** @override */
  _onClose() {
    this.#confirming = false;
  }

  /** @param {Done} [now] */
  #clear(now) {
    const held = now?.combatant.conditions ?? ledgerOf(this.actor).conditions;
    const waiting = entriesOf(this.actor).length;
    const lost = [
      ...knownConditions().flatMap(({ id, label }) => (held.includes(id) ? label : [])),
      ...(now?.notes ?? [t("panel.unlisted")]),
      ...(waiting ? [t("panel.clearWaiting", { n: waiting })] : []),
    ];
    const element = h("div");
    const clear = () => {
      show(false);
      return order(this.actor, "clear");
    };
    const question = h(
      "div",
      { class: "kd-stack kd-offer", role: "alert" },
      h("p", { class: "kd-question" }, t(lost.length ? "panel.clearThese" : "panel.clearNothing")),
      lines(lost, "lost"),
      h("small", {}, t("panel.clearHint")),
      row(
        button(t("panel.clearYes"), clear, { class: "kd-primary" }),
        button(t("panel.clearNo"), () => show(false)),
      ),
    );
    const ask = () => {
      show(true);
      question.scrollIntoView({ block: "nearest" });
    };
    /** @param {boolean} confirming */
    const show = (confirming) => {
      this.#confirming = confirming;
      fill(element, confirming ? question : row(button(t("panel.clear"), ask)));
    };
    show(this.#confirming);
    return element;
  }

  /** @param {GameEvent} event */
  #send(event) {
    if (document.activeElement instanceof HTMLElement) document.activeElement.blur();
    return enqueue(this.actor, { events: [event] });
  }

  /** @param {object} changes */
  async #override(changes) {
    if (document.activeElement instanceof HTMLElement) document.activeElement.blur();
    await write(this.actor, keep(this.actor, "overrides", { ...overridesOf(this.actor), ...changes }));
    await startClocks(this.actor);
  }
}
