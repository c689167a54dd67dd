/**
 * One explosion or fright check, for all the selected tokens.
 * @import { Description, GameEvent } from "../shared/protocol.js"
 * @import { Child } from "../shared/dom.js"
 * @import { Point } from "./map.js"
 *
 * @typedef {{token: TokenDocument, actor: Actor, name: string, ticked: HTMLInputElement, yards: HTMLInputElement}} Caught
 * @typedef {object} Kind
 * @property {string} label
 * @property {Child[]} fields
 * @property {boolean} distances
 * @property {(caught: Caught) => GameEvent} event
 */

import { actorAt, isFighting, t } from "../foundry.js";
import { host } from "../hosts/host.js";
import { enqueue } from "../queue.js";
import { call } from "../service.js";
import { runsAttacks } from "../settings.js";
import { button, fill, form, h, row, submit } from "../shared/dom.js";
import { fieldSet } from "../shared/fields.js";
import { fieldsOf } from "../shared/protocol.js";
import { postAreaCard } from "./area-card.js";
import { canMeasure, pickPoint, yardsTo } from "./map.js";
import { distinctName } from "./token-link.js";
import { KnockdownWindow, needDescription, promptly } from "./window.js";

/** @param {Description | null} description */
export const hasAreas = (description) =>
  ["attacked", "fright"].every((kind) => description?.events.some(({ id }) => id === kind));

/** @type {Area | undefined} */
let opened;

/** @param {TokenDocument[]} tokens */
export async function openArea(tokens) {
  await opened?.close();
  opened = new Area(tokens);
  await opened.render({ force: true });
}

class Area extends KnockdownWindow {
  #closing = new AbortController();

  /** @param {TokenDocument[]} tokens */
  constructor(tokens) {
    super();
    // Linked tokens share an actor, who is caught once.
    this.tokens = tokens.filter(
      ({ actor }, index) => actor && tokens.findIndex((other) => other.actor?.uuid === actor.uuid) === index,
    );
  }

  /** @override */
  get title() {
    return t("area.title");
  }

  /** @override */
  _onClose() {
    this.#closing.abort();
  }

  /** @override */
  async content() {
    const description = needDescription();
    const all = this.tokens.map(caughtFrom);
    const kinds = [explosion(all, this.#closing.signal), fright(description, all)];
    const body = h("div");
    const tabs = kinds.map((kind) => button(kind.label, () => show(kind)));
    /** @param {Kind} kind */
    const show = (kind) => {
      for (const [index, tab] of tabs.entries()) tab.setAttribute("aria-pressed", String(kinds[index] === kind));
      const list = h("ul", { class: "kd-caught" }, ...all.map((caught) => line(caught, kind)));
      const apply = () => this.#apply(kind, all);
      fill(body, form(apply, kind.fields, list, row(submit(t("action.apply")))));
    };
    show(kinds[0]);
    return [h("div", { class: "kd-row kd-tabs" }, tabs), body];
  }

  /** @type {(kind: Kind, all: Caught[]) => Promise<void>} */
  async #apply(kind, all) {
    const chosen = all.filter(({ ticked, actor }) => ticked.checked && actorAt(actor.uuid));
    if (!chosen.length) throw new Error(t("area.nobody"));
    const unplaced = chosen.filter(({ yards }) => kind.distances && yards.value === "");
    if (unplaced.length) throw new Error(t("area.unplaced", { names: unplaced.map(({ name }) => name).join(", ") }));
    // The events share an id, by which the card finds them again.
    const id = foundry.utils.randomID();
    /** @type {GameEvent[]} */
    const events = chosen.map((caught) => ({ ...kind.event(caught), id }));
    await tryOut(events[0]);
    const caught = chosen.map(({ actor, name }, index) => ({ uuid: actor.uuid, name, yards: events[index].explosion }));
    await postAreaCard({ id, label: kind.label, damage: events[0].damage, caught });
    await Promise.all(chosen.map(({ actor }, index) => enqueue(actor, { events: [events[index]] })));
    await this.close();
  }
}

/** A slip in the form is named there, once, and not on a card for each token. @param {GameEvent} event */
async function tryOut(event) {
  const combatant = needDescription().example;
  await promptly(call(`${host.ruleset}.resolve`, { combatant, events: [event] }));
}

/** @type {(token: TokenDocument) => Caught} */
function caughtFrom(token) {
  const actor = /** @type {Actor} */ (token.actor);
  const [name, usable] = [distinctName(actor), !host.unsupported(actor)];
  const ticked = h("input", { type: "checkbox", checked: usable, disabled: !usable });
  const yards = h("input", { type: "number", min: 0, max: 9999, "aria-label": t("area.yardsFor", { name }) });
  return { token, actor, name, ticked, yards };
}

/** @type {(caught: Caught, kind: Kind) => HTMLElement} */
function line({ actor, name, ticked, yards }, { distances }) {
  const reason = host.unsupported(actor);
  const beside = reason ? h("small", {}, reason) : distances && h("span", {}, yards, t("area.yards"));
  return h("li", {}, h("label", {}, ticked, name), beside);
}

/** @type {(all: Caught[], closing: AbortSignal) => Kind} */
function explosion(all, closing) {
  /** @type {(id: string, type: string) => import("../shared/protocol.js").Field} */
  const field = (id, type) => ({ id, type, label: t(`area.${id}`), help: t(`area.${id}Hint`) });
  // A dive needs the sheet's Dodge, which is read only while attacks are run.
  const { element, read } = fieldSet(
    [{ ...field("damage", "text"), required: true }, ...(runsAttacks() ? [field("dive", "boolean")] : [])],
    { dive: true },
    t,
  );
  return {
    label: t("area.explosion"),
    fields: [element, canMeasure() ? centre(all, closing) : h("small", {}, t("area.cannotMeasure"))],
    distances: true,
    event({ actor, yards }) {
      const { damage, dive } = read();
      const blast = { damage, explosion: Number(yards.value), area: true };
      return dive ? { kind: "attacked", ...blast, ...host.defending?.(actor) } : { kind: "blow", ...blast };
    },
  };
}

/** Fills in everyone's yards, from a token or from a click on the map. @type {(all: Caught[], closing: AbortSignal) => HTMLElement} */
function centre(all, closing) {
  /** @param {Point | null | undefined} from */
  const measure = (from) => {
    if (from) for (const { token, yards } of all) yards.value = String(yardsTo(from, token) ?? "");
  };
  const choices = all.map(({ name }, id) => ({ id, label: name }));
  const on = fieldSet([{ id: "on", label: t("area.centre"), help: "", type: "choice", choices }], {}, t);
  on.element.addEventListener("change", () => measure(all[on.read().on]?.token.object?.center));
  const pick = button(t("area.pick"), async () => {
    pick.textContent = t("area.picking");
    const point = await pickPoint(closing);
    pick.textContent = t("area.pick");
    const select = on.element.querySelector("select");
    if (point && select) select.value = "";
    measure(point);
  });
  return row(on.element, pick);
}

/** @type {(description: Description, all: Caught[]) => Kind} */
function fright(description, all) {
  const fighting = all.some(({ actor }) => isFighting(actor));
  const { element, read } = fieldSet(fieldsOf(description, "fright"), { fighting }, t);
  return { label: t("area.fright"), fields: [element], distances: false, event: () => ({ kind: "fright", ...read() }) };
}
