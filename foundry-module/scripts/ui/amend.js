/**
 * Changing a result without throwing its dice again, or throwing just one of them.
 * @import { Json } from "../shared/protocol.js"
 * @import { Entry } from "../stored.js"
 * @typedef {[label: string, action: () => Promise<unknown>]} Offer
 */

import { attackIn, CHOICE, purposeOf } from "../exchange/attack.js";
import { post } from "../exchange/outbox.js";
import { entriesOf, ordersOf, unpack } from "../flags.js";
import { actorAt, flagsOf, messageAt, t } from "../foundry.js";
import { resultsOf } from "../history.js";
import { host } from "../hosts/host.js";
import { order } from "../queue.js";
import { resolve } from "../request.js";
import { button, form, h, row, submit } from "../shared/dom.js";
import { fieldSet } from "../shared/fields.js";
import { attackEditor, blowEditor } from "./amend-blow.js";
import { distinctName } from "./token-link.js";
import { KnockdownWindow, needDescription, problem, promptly } from "./window.js";

/** By entry. @type {Map<string, Amend>} */
const windows = new Map();

/** @type {(actor: Actor, id: string) => unknown} */
export function openAmend(actor, id) {
  const amend = windows.get(id) ?? new Amend(actor, id);
  windows.set(id, amend);
  // Drawing it again would lose what has been typed.
  return amend.rendered ? amend.bringToFront() : amend.render({ force: true });
}

/** @param {Entry} entry */
const isFixed = ({ fixed, state }) => Boolean(fixed) || state === "refused";

class Amend extends KnockdownWindow {
  /**
   * @param {Actor} actor
   * @param {string} entryId
   */
  constructor(actor, entryId) {
    super();
    this.actor = actor;
    this.entryId = entryId;
  }

  /** @override */
  get title() {
    return t("amend.title", { name: distinctName(this.actor) });
  }

  /** As it stands now: the fight goes on while the window is open. */
  #entry() {
    const { actor, entryId } = this;
    if (!actorAt(actor.uuid)) throw new Error(t("amend.gone"));
    const entry = [...entriesOf(actor), ...resultsOf(actor)].find(({ id }) => id === entryId);
    const leaving = ordersOf(actor).some((each) => each.entry === entryId && ["undo", "discard"].includes(each.type));
    if (!entry || leaving || ["undone", "discarded"].includes(entry.state)) throw new Error(t("amend.tooLate"));
    return entry;
  }

  /** @type {(type: "amend" | "reroll" | "undo", data: Json) => Promise<void>} */
  #send = async (type, data) => {
    await order(this.actor, type, this.#entry().id, data);
    await this.close();
  };

  /**
   * Tried first, so that a mistake is shown here and the result stands meanwhile.
   * @param {{changes: (Json | undefined)[], modifiers?: Json}} data
   */
  async #amend({ changes, modifiers }) {
    const entry = this.#entry();
    const events = entry.events.map((event, index) =>
      changes[index] ? host.amend(event, changes[index], isFixed(entry)) : event,
    );
    await promptly(resolve(this.actor, { pools: entry.before, conditions: [] }, { events, modifiers }));
    await this.#send("amend", { changes, modifiers });
  }

  /** @override */
  async content() {
    const entry = this.#entry();
    const description = needDescription();
    /** @type {Json[]} */
    const wounds = unpack(flagsOf(messageAt(entry.id))?.card)?.result?.wounds ?? [];
    const blows = entry.events.map((event, index) => {
      const wound = wounds.find((each) => String(each.event) === String(event.id ?? index));
      if (event === attackIn(entry)) return attackEditor(description, this.actor, entry);
      return event.kind === "blow" ? blowEditor(description, this.actor, event, isFixed(entry), wound) : null;
    });
    /** @param {number} index */
    const legend = (index) =>
      attackIn(entry) ? t("amend.attack") : t("amend.blow", { n: blows.slice(0, index + 1).filter(Boolean).length });
    const modifier = modifierEditor(entry.modifiers);
    return [
      form(
        () => this.#amend({ changes: blows.map((blow) => blow?.changes()), modifiers: modifier.read() }),
        h("p", {}, t("amend.hint")),
        blows.map((blow, index) => blow && h("fieldset", {}, h("legend", {}, legend(index)), blow.element)),
        h("fieldset", {}, h("legend", {}, t("amend.modifier")), modifier.element),
        row(submit(t("action.amend"))),
      ),
      this.#otherwise(entry),
      this.#luck(entry),
    ];
  }

  /** The choices that were made in an attack. @param {Entry} entry */
  #otherwise(entry) {
    const key = entry.used?.find((each) => purposeOf(each) === CHOICE);
    const attacker = attackIn(entry) && entry.attack && actorAt(entry.attack.from);
    return this.#offers("amend.otherwise", [
      key && [t("amend.otherDefense"), () => this.#send("reroll", { key })],
      attacker && [t("amend.otherTarget"), () => this.#retarget(attacker)],
    ]);
  }

  /** The same hit, asking whom it strikes. @param {Actor} attacker */
  async #retarget(attacker) {
    const { events, attack, blind, quiet } = this.#entry();
    await this.#send("undo", {});
    if (attack) await post(attacker, { hit: { id: foundry.utils.randomID(), events, attack, blind, quiet } });
  }

  /** @type {(legend: string, offers: (Offer | "" | null | undefined)[]) => HTMLElement | false} */
  #offers = (legend, offers) => {
    const refusal = h("div", { role: "alert" });
    const buttons = offers.flatMap((offer) =>
      offer ? button(offer[0], () => offer[1]().catch((error) => refusal.replaceChildren(problem(error)))) : [],
    );
    return buttons.length > 0 && h("fieldset", {}, h("legend", {}, t(legend)), row(buttons), refusal);
  };

  /** @param {Entry} entry */
  #luck({ given, used }) {
    const { purposes } = needDescription();
    const thrown = Object.entries(given).filter(
      ([key, dice]) => typeof dice !== "string" && (used?.includes(key) ?? true),
    );
    /** @type {Offer[]} */
    const offers = thrown.map(([key, dice]) => {
      const label = purposes.find(({ id }) => key.split(".").includes(String(id), 1))?.label ?? t("amend.someRoll");
      return [t("amend.reroll", { label, dice: [dice].flat().join(", ") }), () => this.#send("reroll", { key })];
    });
    return this.#offers("amend.luck", offers);
  }
}

/** @param {Record<string, {reason: string, value: number}[]>} [old] */
function modifierEditor(old = {}) {
  const [[purpose, [current]] = [undefined, []]] = Object.entries(old);
  const choices = needDescription().purposes.filter(({ modifiable }) => modifiable);
  const { element, read } = fieldSet(
    [
      { id: "purpose", label: t("amend.roll"), help: "", type: "choice", required: true, choices },
      { id: "value", label: t("amend.value"), help: "", type: "integer" },
      { id: "reason", label: t("amend.reason"), help: "", type: "text" },
    ],
    { purpose, ...current },
    t,
  );
  return {
    element,
    read() {
      const { purpose, value, reason = t("amend.noReason") } = read();
      return value ? { [purpose]: [{ reason, value }] } : undefined;
    },
  };
}
