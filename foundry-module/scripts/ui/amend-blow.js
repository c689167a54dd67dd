/**
 * The part of the Amend window that edits one blow, or an attack.
 * @import { Choice, Description, Field, Json } from "../shared/protocol.js"
 * @import { Entry } from "../stored.js"
 * @typedef {{element: HTMLElement, changes: () => Json | undefined}} Editor
 */

import { t } from "../foundry.js";
import { host } from "../hosts/host.js";
import { h } from "../shared/dom.js";
import { fieldSet } from "../shared/fields.js";
import { fieldsOf } from "../shared/protocol.js";
import { termsOf } from "./attack.js";

/** Sheets and the service spell one place differently: `Left Arm`, `left_arm`. @param {unknown} name */
const fold = (name) =>
  String(name)
    .toLowerCase()
    .replace(/[\s_-]+/g, "");

/**
 * The parts of this actor's body, once each. Games with one body for all keep their own list.
 * @type {(description: Description, actor: Actor) => Choice[] | undefined}
 */
function placesOf({ locations, bodies }, actor) {
  if (!bodies?.length) return undefined;
  const { body } = host.combatant(actor, host.pools(actor));
  /** @type {Choice[]} */
  const parts = Array.isArray(body)
    ? body.map(({ name }) => locations.find(({ id }) => fold(id) === fold(name)) ?? { id: name, label: name })
    : ((bodies.find(({ id }) => id === body) ?? bodies[0]).parts ?? []);
  const all = [...parts, ...locations.filter(({ anywhere }) => anywhere)];
  return [...new Map(all.map((place) => [fold(place.id), place])).values()];
}

/**
 * A form for some of an event's fields, with this actor's own body for the location.
 * @type {(description: Description, actor: Actor, offered: Field[], values: Json) => {element: HTMLElement, changed: () => Json}}
 */
function eventForm(description, actor, offered, values) {
  const places = placesOf(description, actor);
  const fields = offered.map((field) => (field.id === "location" && places ? { ...field, choices: places } : field));
  const listed = fields
    .find(({ id }) => id === "location")
    ?.choices?.find(({ id }) => fold(id) === fold(values.location));
  const { element, read } = fieldSet(fields, { ...values, location: listed?.id ?? values.location }, t);
  const first = read();
  const changed = () => {
    const now = read();
    const differing = fields.filter(({ id }) => now[id] !== first[id]);
    return Object.fromEntries(differing.map((field) => [field.id, now[field.id] ?? field.default ?? null]));
  };
  return { element, changed };
}

/** @param {Json} changes */
const ifAny = (changes) => (Object.keys(changes).length ? changes : undefined);

/** @type {(description: Description, actor: Actor, entry: Entry) => Editor} */
export function attackEditor(description, actor, entry) {
  const [event] = entry.events;
  const fields = termsOf(entry, ["damage", ...(event.type ? ["type"] : []), "location", "by"]);
  const { element, changed } = eventForm(description, actor, fields, event);
  return { element, changes: () => ifAny(changed()) };
}

/**
 * @param {Description} description
 * @param {Actor} actor
 * @param {Json} event
 * @param {boolean} fixed its injury does not follow from its damage, unless the GM says so
 * @param {Json} [wound] what the rules made of it
 * @returns {Editor}
 */
export function blowEditor(description, actor, event, fixed, wound) {
  const fields = fieldsOf(description, "blow")
    .filter(({ id }) => host.amendable.includes(id))
    // The service's help for it is about giving it in place of damage.
    .map((field) => (field.id === "injury" ? { ...field, help: "" } : field));
  // A box with no default is the rules' to decide, until the GM does.
  const decided = fields.filter((field) => field.type === "boolean" && field.default == null);
  const ticks = Object.fromEntries(decided.map(({ id }) => [id, wound?.[id]]));
  const { element, changed } = eventForm(description, actor, fields, { ...ticks, ...event });
  const injury = /** @type {HTMLInputElement | null} */ (element.querySelector("[name=injury]"));
  const reworkable = event.damage != null && Boolean(event.type);
  const offered = injury && reworkable && fixed && event.injury != null;
  const rework = fieldSet(offered ? [reworkField(description, event)] : [], {}, t);
  rework.element.addEventListener("change", () => injury?.toggleAttribute("disabled", Boolean(rework.read().rework)));
  const hint = injury && t(!reworkable ? "amend.noDamage" : offered ? "amend.fixed" : "amend.reworked");

  const changes = () => ifAny({ ...changed(), ...(rework.read().rework && { injury: null }) });
  return { element: h("div", { class: "kd-stack" }, element, hint && h("small", {}, hint), rework.element), changes };
}

/** @type {(description: Description, event: Json) => Field} */
function reworkField({ damage_types }, { damage, type }) {
  const kind = damage_types.find(({ id }) => id === type)?.label.toLowerCase() ?? type;
  return { id: "rework", label: t("amend.rework", { damage, kind }), help: "", type: "boolean", default: false };
}
