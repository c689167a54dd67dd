/**
 * The sections of an actor's panel.
 * @import { Description, Done, GameEvent } from "../shared/protocol.js"
 * @import { Overrides } from "../stored.js"
 *
 * @typedef {object} Panelled
 * @property {Actor} actor
 * @property {Description} description
 * @property {Done} now
 * @property {(event: GameEvent) => unknown} send
 * @property {(changes: Partial<Overrides>) => unknown} override
 */

import { entriesOf, overridesOf } from "../flags.js";
import { isFighting, t } from "../foundry.js";
import { resultsOf } from "../history.js";
import { order } from "../queue.js";
import { styleField } from "../request.js";
import { ROLLERS, runsAttacks } from "../settings.js";
import { button, form, h, row, submit } from "../shared/dom.js";
import { fieldSet } from "../shared/fields.js";
import { plainWarnings } from "../shared/plain.js";
import { fieldsOf } from "../shared/protocol.js";
import { lines } from "../shared/working.js";
import { openAmend } from "./amend.js";
import { dueButtons } from "./due.js";

const DEFENSES = ["dodge", "parry", "block"];

/** @type {(title: string, ...children: Parameters<typeof row>) => HTMLElement} */
const section = (title, ...children) => h("fieldset", {}, h("legend", {}, t(`panel.${title}`)), ...children);

/**
 * By the second half of a double click the panel may have moved on to the result before, so that half is ignored.
 * @type {(actor: Actor, id: string) => HTMLElement}
 */
function undoButton(actor, id) {
  const onclick = (/** @type {MouseEvent} */ { detail }) => detail < 2 && order(actor, "undo", id);
  return h("button", { type: "button", onclick }, t("panel.undo"));
}

/** @param {Panelled} panelled */
export function injuries({ actor, description, now }) {
  const conditions = description.conditions.filter(({ id }) => now.combatant.conditions.includes(id));
  const latest = resultsOf(actor).at(-1);
  const waiting = entriesOf(actor).length;
  return section(
    "injuries",
    row(conditions.map(({ label, help }) => h("span", { class: "kd-chip", title: help }, label))),
    !conditions.length && !now.notes.length && h("p", {}, t("panel.none")),
    lines(now.notes, "notes"),
    lines([...plainWarnings(now), ...(waiting ? [t("panel.waiting", { n: waiting })] : [])], "warnings"),
    isFighting(actor) && h("small", {}, t("panel.fighting")),
    dueButtons(actor, now.due, false),
    latest &&
      row(undoButton(actor, latest.id), !latest.clears && button(t("panel.amend"), () => openAmend(actor, latest.id))),
  );
}

/** The scores as they stand, and the style in which they are used. @param {Panelled} panelled */
export function defenses({ actor, description, now: { effects }, override }) {
  const field = styleField(description);
  // The sheet's weapons and scores are read only while attacks are run.
  if (!field || !runsAttacks()) return null;
  const { element, read } = fieldSet(
    [{ ...field, help: `${field.help} ${t("panel.styleHint")}` }],
    overridesOf(actor),
    t,
  );
  element.addEventListener("change", () => override({ style: read().style }));
  const scores = DEFENSES.filter((id) => effects[id] != null).map((id) =>
    h("span", { class: "kd-chip" }, t(`panel.${id}`, { score: Number(effects[id]) })),
  );
  return section(
    "defenses",
    effects.can_defend ? [row(scores), h("small", {}, t("panel.defensesHint"))] : h("p", {}, t("panel.defenseless")),
    element,
  );
}

/** @param {Panelled} panelled */
export function care({ description, now, send }) {
  const aid = fieldSet(fieldsOf(description, "treat"), {}, t);
  const rest = fieldSet(
    [{ id: "minutes", label: t("panel.minutes"), help: "", type: "integer", required: true }],
    { minutes: 60 },
    t,
  );
  const offers = description.events.filter(
    ({ offered }) =>
      offered && Object.entries(offered).every(([id, on]) => now.combatant.conditions.includes(id) === on),
  );
  /** @param {Description["events"][number]} event */
  const offer = ({ id, label, fields }) => {
    const { element, read } = fieldSet(fields, {}, t);
    return form(() => send({ kind: id, ...read() }), element, row(submit(label)));
  };
  const plain = offers.filter(({ fields }) => !fields.length);
  return section(
    "care",
    offers.filter(({ fields }) => fields.length).map(offer),
    form(() => send({ kind: "treat", ...aid.read() }), aid.element, row(submit(t("panel.firstAid")))),
    form(
      () => send({ kind: "time", seconds: 60 * Math.max(0, rest.read().minutes), rest: true }),
      row(rest.element, submit(t("panel.rest"))),
    ),
    plain.length > 0 && row(plain.map(({ id, label }) => button(label, () => send({ kind: id })))),
  );
}

/** @param {Panelled} panelled */
export function traits({ actor, description, now, override }) {
  if (!description.traits.length) return null;
  const { ignored, added } = overridesOf(actor);
  /** @type {(text: string, action: string, changes: Partial<Overrides>) => HTMLElement} */
  const line = (text, action, changes) =>
    h(
      "li",
      {},
      h(action === "restore" ? "s" : "span", {}, text),
      button(t(`panel.${action}`), () => override(changes)),
    );
  const read = now.traits.map(({ name, level }) => {
    const text = level ? `${name} ${level}` : name;
    const others = added.filter((trait) => trait.name !== name);
    return others.length < added.length
      ? line(text, "remove", { added: others })
      : line(text, "ignore", { ignored: [...ignored, name] });
  });
  const off = ignored.map((name) => line(name, "restore", { ignored: ignored.filter((other) => other !== name) }));
  const picker = fieldSet(
    [
      { id: "name", label: t("panel.trait"), help: "", type: "choice", required: true, choices: description.traits },
      { id: "level", label: t("panel.level"), help: "", type: "integer" },
    ],
    {},
    t,
  );
  const add = () => {
    const { name, level } = picker.read();
    return override({ added: [...added, { name, level }], ignored: ignored.filter((other) => other !== name) });
  };
  return section(
    "traits",
    h("ul", { class: "kd-traits" }, read, off),
    form(add, row(picker.element, submit(t("panel.add")))),
  );
}

/** @param {Pick<Panelled, "actor" | "override">} panelled */
export function roller({ actor, override }) {
  const choices = ROLLERS.map((id) => ({ id, label: t(`settings.roller.${id}`) }));
  const field = {
    id: "roller",
    label: t("settings.roller.name"),
    help: t("panel.rollerHint"),
    type: "choice",
    choices,
  };
  const { element, read } = fieldSet([field], overridesOf(actor), t);
  element.addEventListener("change", () => override({ roller: read().roller }));
  return element;
}
