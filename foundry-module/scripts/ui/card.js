/**
 * Draws a card for whoever is looking: what happened, the working, then what can be done about it.
 * @import { Child } from "../shared/dom.js"
 * @import { Entry } from "../stored.js"
 * @import { Aiming } from "./aiming.js"
 * @import { Subject } from "./subject.js"
 * @import { Card } from "./message.js"
 */

import { unpack } from "../flags.js";
import { flagsOf, guarded, t } from "../foundry.js";
import { order } from "../queue.js";
import { button, fill, h, row } from "../shared/dom.js";
import { plainWarnings } from "../shared/plain.js";
import { duration, lines, working } from "../shared/working.js";
import { question, targetButtons } from "./aiming.js";
import { openAmend } from "./amend.js";
import { promptOrProgress } from "./asking.js";
import { knowsAttacker, progress, terms } from "./attack.js";
import { dueButtons, remedyButtons } from "./due.js";
import { headline, opening } from "./message.js";
import { openPanel } from "./panel.js";
import { subjectAt } from "./subject.js";
import { tokenLink } from "./token-link.js";

/** Parts of a card change with the actor, not with the message. @type {WeakMap<Element, (subject: Subject | null) => void>} */
const redraws = new WeakMap();

/**
 * @param {ChatMessage} message
 * @param {HTMLElement} html
 */
export function renderCard(message, html) {
  /** @type {Card | Aiming | null} */
  const card = unpack(flagsOf(message)?.card);
  if (!card || !message.isContentVisible) return;
  watchCards();
  const { element, parts } = card.state === "aiming" ? aimingCard(card) : entryCard(card);
  /** @param {Subject | null} subject */
  const redraw = (subject) => {
    for (const part of parts) part.draw(subject);
  };
  redraws.set(element, redraw);
  redraw(subjectAt(card.actor));
  html.querySelector(".message-content")?.replaceChildren(element);
}

/** @param {Aiming} card */
function aimingCard(card) {
  const targets = livePart((subject) =>
    subject ? (subject.actor.isOwner ? targetButtons(subject.actor, card) : []) : [gone(card)],
  );
  const summary = h("p", { class: "kd-summary" }, question(card.hit));
  const attributes = { class: "knockdown kd-card kd-aiming", "data-actor": card.actor };
  return { element: h("div", attributes, summary, targets.element), parts: [targets] };
}

/** @param {Card} card */
function entryCard(card) {
  const { result, state, attack } = card;
  const mayLook = game.user.isGM || !card.secret;
  // The working has the attacker's damage dice.
  const veiled = attack && (attack.unseen || card.quiet) && !knowsAttacker(attack);
  // A mistyped damage roll is the attacker's to mend, and its error names their dice.
  const asksAttacker = attack && result?.status === "waiting" && result.ask.attackers;
  const mayHearWhy = asksAttacker ? knowsAttacker(attack) : mayLook;
  const struck = opening(card, attack && knowsAttacker(attack));
  const underWay = state === "new" || state === "asking";
  const link = livePart((subject) => [subject && tokenLink(subject.actor)]);
  const summary = (underWay && struck) || (mayLook && result?.status === "done" && result.line) || headline(card);
  // Nothing is waited for once the actor is gone.
  const top = livePart((subject) => [
    h("p", { class: "kd-summary" }, subject || state !== "asking" ? summary : (struck ?? card.name)),
  ]);
  const stage = livePart((subject) => [subject && attack && progress(card, attack, mayLook)]);
  const asking = livePart((subject) => [subject ? promptOrProgress(subject, card) : gone(card)]);
  const footer = livePart((subject) => (subject?.actor.isOwner ? actions(subject, card) : []));
  const element = h(
    "div",
    { class: `knockdown kd-card kd-${state}`, "data-actor": card.actor, "data-attacker": attack?.from },
    state === "proposed" && h("small", {}, t("card.proposed")),
    !underWay && struck && h("p", {}, struck),
    top.element,
    attack && !["undone", "discarded"].includes(state) && terms(attack, result),
    stage.element,
    link.element,
    mayHearWhy && explanation(card),
    mayLook && [
      result?.status === "done" && lines(result.notes, "notes"),
      game.user.isGM && lines(plainWarnings(result), "warnings"),
      result && !veiled && working(result.steps, t),
    ],
    asking.element,
    footer.element,
  );
  return { element, parts: [top, stage, link, asking, footer] };
}

/**
 * Left alone unless it would look different: a redraw swallows a click in progress, and dice half typed.
 * @param {(subject: Subject | null) => Child[]} build
 */
function livePart(build) {
  const element = h("div", { class: "kd-actions" });
  let drawn = "";
  /** @param {Subject | null} subject */
  const draw = (subject) => {
    const fresh = h("div", {}, build(subject));
    if (fresh.innerHTML === drawn) return;
    drawn = fresh.innerHTML;
    fill(element, [...fresh.childNodes]);
  };
  return { element, draw };
}

/** @param {Card | Aiming} card */
const gone = ({ state }) => !["resolved", "undone", "discarded"].includes(state) && h("p", {}, t("card.gone"));

/** @param {Card} card */
function explanation({ state, error, doubt, seconds, waited, count }) {
  if (error) return h("p", { class: "kd-problem" }, error);
  if (state === "stale") return h("p", {}, t("card.staleHint", { count, time: duration(waited, t) }));
  if (state === "deadly") return h("p", {}, t("card.deadlyHint", { time: duration(seconds, t) }));
  const isWarning = doubt === "repeated" || doubt === "stopped" || doubt === "critical";
  if (state === "resolved" && isWarning) return h("p", { class: "kd-problem" }, t(`card.${doubt}`));
  return state === "resolved" && doubt && game.user.isGM && h("small", {}, t(`card.${doubt}`));
}

/** @param {string} selector */
function redrawCards(selector) {
  const cards = [...document.querySelectorAll(selector)];
  const uuidOf = (/** @type {Element} */ card) => card.getAttribute("data-actor") ?? "";
  const subjects = new Map([...new Set(cards.map(uuidOf))].map((uuid) => [uuid, subjectAt(uuid)]));
  for (const card of cards) redraws.get(card)?.(subjects.get(uuidOf(card)) ?? null);
}

/** @param {Actor} actor */
export function refreshCards(actor) {
  const uuid = CSS.escape(actor.uuid);
  redrawCards(`.kd-card[data-actor="${uuid}"], .kd-asking[data-attacker="${uuid}"]`);
}

let watching = false;

/** Follows what else a card depends on: its token, who rolls, and whether a GM is there. */
export function watchCards() {
  if (watching) return;
  watching = true;
  let due = false;
  // Deleting a crowd of tokens calls a hook for each.
  const redrawSoon = () => {
    if (!due) setTimeout(guarded(redrawAll));
    due = true;
  };
  const redrawAll = () => {
    due = false;
    redrawCards(".kd-card");
  };
  const hooks = ["createToken", "deleteToken", "deleteActor", "deleteScene", "createSetting", "updateSetting"];
  for (const hook of [...hooks, "userConnected"]) Hooks.on(/** @type {any} */ (hook), redrawSoon);
  Hooks.on(
    "targetToken",
    guarded(() => redrawCards(".kd-aiming")),
  );
  Hooks.on("updateToken", (_token, changed) => {
    if ("hidden" in changed || "name" in changed) redrawSoon();
  });
}

/** @type {(subject: Subject, card: Card) => Child[]} */
function actions({ actor, ledger, orders, results }, card) {
  const current = ledger.card === card.id && (card.state === "resolved" || card.state === "undone");
  const kept = game.user.isGM ? results.find(({ id }) => id === card.id) : undefined;
  const refunding = orders.some(({ type, entry }) => type === "refund" && entry === card.id);
  return [
    game.user.isGM && card.attack && heldUp(ledger.queue, card),
    current && dueButtons(actor, ledger.due),
    current && remedyButtons(actor, ledger.conditions),
    kept && !refunding && refundOffer(actor, kept),
    game.user.isGM && gmButtons(actor, card, Boolean(kept), current),
  ];
}

/** A prompt is easily forgotten once the turn has moved on. @type {(queue: Entry[], card: Card) => Child} */
const heldUp = (queue, { id, state, name }) =>
  state === "asking" &&
  queue.some((entry) => entry.id !== id && entry.turn && entry.state === "new") &&
  h("small", {}, t("attack.holdsUp", { name }));

/** @type {(actor: Actor, entry: Entry) => Child} */
function refundOffer(actor, { id, refund = {} }) {
  const owed = Object.entries(refund).filter(([, points]) => points > 0);
  if (!owed.length) return null;
  const amount = owed.map(([pool, points]) => `${points} ${pool.toUpperCase()}`).join(", ");
  const giveBack = button(t("action.refund", { amount }), () => order(actor, "refund", id), { class: "kd-primary" });
  return h("div", { class: "kd-stack kd-offer" }, h("p", {}, t("card.refund", { amount })), row(giveBack));
}

/**
 * @param {Actor} actor
 * @param {Card} card
 * @param {boolean} kept its result can still be taken back
 * @param {boolean} current it is the actor's newest card
 */
function gmButtons(actor, { id, state, clears, attack }, kept, current) {
  /** @type {(label: string, type: "confirm" | "discard" | "undo" | "rollRest") => HTMLElement} */
  const orderButton = (label, type) =>
    button(t(`action.${label}`), () => order(actor, type, id), { class: type === "confirm" && "kd-primary" });
  const amend = button(t("action.amend"), () => openAmend(actor, id));
  const undo = orderButton("undo", "undo");
  const discard = orderButton("discard", "discard");
  const byState = {
    new: [undo, amend],
    asking: attack ? [orderButton("rollRest", "rollRest"), undo, amend] : [undo, amend, discard],
    stale: [orderButton("resolve", "confirm"), discard],
    deadly: [orderButton("letPass", "confirm"), discard],
    proposed: [orderButton("apply", "confirm"), undo, amend, discard],
    refused: [orderButton("retry", "confirm"), amend, discard],
    resolved: kept ? [undo, !clears && amend] : [],
  }[String(state)];
  const buttons = [...(byState ?? []), ...(current ? [button(t("action.panel"), () => openPanel(actor))] : [])];
  return buttons.length > 0 && h("div", { class: "kd-row kd-gm" }, buttons);
}
