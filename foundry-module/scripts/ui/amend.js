/** Changing a result without throwing its dice again, or throwing just one of them. @import { Field, Json } from "../shared/protocol.js" */

import { entriesOf, memoryOf } from "../flags.js";
import { nameOf, t } from "../foundry.js";
import { host } from "../hosts/host.js";
import { order } from "../queue.js";
import { button, form, h, row, submit } from "../shared/dom.js";
import { fieldSet } from "../shared/fields.js";
import { fieldsOf } from "../shared/protocol.js";
import { KnockdownWindow, needDescription } from "./window.js";

/** @type {(actor: Actor, id: string) => unknown} */
export const openAmend = (actor, id) => new Amend(actor, id).render({ force: true });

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
    return t("amend.title", { name: nameOf(this.actor) });
  }

  /** @override */
  async content() {
    const description = needDescription();
    const entry = [...entriesOf(this.actor), memoryOf(this.actor).latest?.entry].find(
      (each) => each?.id === this.entryId,
    );
    if (!entry) throw new Error(t("amend.tooLate"));
    const fields = fieldsOf(description, "blow").filter(({ id }) => host.amendable.includes(id));
    const blows = entry.events.map((event) => (event.kind === "blow" ? editor(fields, event) : null));
    const modifier = modifierEditor(entry.modifiers);
    const send = async (/** @type {"amend" | "reroll"} */ type, /** @type {Json} */ data) => {
      await order(this.actor, type, entry.id, data);
      await this.close();
    };
    /** @param {[string, unknown]} roll */
    const reroll = ([key, answer]) => {
      const label = description.purposes.find(({ id }) => id === key.split(".")[1])?.label ?? key;
      return button(t("amend.reroll", { label, dice: [answer].flat().join(", ") }), () => send("reroll", { key }));
    };
    const thrown = Object.entries(entry.given).filter(([, answer]) => typeof answer !== "string");
    return [
      form(
        () => send("amend", { changes: blows.map((blow) => blow?.changes()), modifiers: modifier.read() }),
        h("p", {}, t("amend.hint")),
        blows.map(
          (blow, index) => blow && h("fieldset", {}, h("legend", {}, t("amend.blow", { n: index + 1 })), blow.element),
        ),
        h("fieldset", {}, h("legend", {}, t("amend.modifier")), modifier.element),
        row(submit(t("action.amend"))),
      ),
      thrown.length > 0 && h("fieldset", {}, h("legend", {}, t("amend.luck")), row(thrown.map(reroll))),
    ];
  }
}

/**
 * @param {Field[]} fields
 * @param {Json} event
 */
function editor(fields, event) {
  const { element, read } = fieldSet(fields, event, t);
  const first = read();
  const changes = () => {
    const now = read();
    const changed = fields.filter(({ id }) => now[id] !== first[id]);
    return changed.length
      ? Object.fromEntries(changed.map((field) => [field.id, now[field.id] ?? field.default ?? null]))
      : undefined;
  };
  return { element, changes };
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
