/**
 * The GM's note of an explosion or a fright check, which undoes it for everyone. Each of them has their own card too.
 * @typedef {{uuid: string, name: string, yards?: number}} Named
 * @typedef {{id: string, label: string, damage?: string, caught: Named[], undone?: boolean, missed?: string[]}} AreaCard
 *   `id` is that of its events. `missed`: the names of those for whom Undo found nothing to take back.
 */

import { entriesOf, unpack } from "../flags.js";
import { actorAt, flagsOf, ID, insiders, t } from "../foundry.js";
import { resultsOf } from "../history.js";
import { order } from "../queue.js";
import { button, h } from "../shared/dom.js";

/** @type {(card: AreaCard) => any} */
const flagged = (card) => ({ [ID]: { area: JSON.stringify(card) } });

/** @param {AreaCard} card */
export const postAreaCard = (card) =>
  ChatMessage.create({
    content: h("p", {}, card.label).outerHTML,
    whisper: insiders(null),
    speaker: { alias: t("name") },
    flags: flagged(card),
  });

/**
 * @param {ChatMessage} message
 * @param {HTMLElement} html
 */
export function renderAreaCard(message, html) {
  /** @type {AreaCard | null} */
  const card = unpack(flagsOf(message)?.area);
  if (!card || !game.user.isGM) return;
  const { label, damage, caught, undone, missed = [] } = card;
  const what = damage ? t("area.withDamage", { label, damage }) : label;
  const who = caught.map(({ name, yards }) => (yards == null ? name : t("area.placed", { name, yards })));
  const undo = button(t("area.undo"), () => undoAll(message, card));
  const element = h(
    "div",
    { class: "knockdown kd-stack kd-area" },
    h("p", { class: "kd-summary" }, undone ? t("area.undone", { what }) : what),
    h("p", {}, who.join(", ")),
    missed.length > 0 && h("small", {}, t("area.missed", { names: missed.join(", ") })),
    !undone && h("div", { class: "kd-row kd-gm" }, undo),
  );
  html.querySelector(".message-content")?.replaceChildren(element);
}

/** @type {(message: ChatMessage, card: AreaCard) => Promise<void>} */
async function undoAll(message, card) {
  /** @param {Named} named */
  const undo = async ({ uuid, name }) => {
    const actor = actorAt(uuid);
    const entries = actor ? [...resultsOf(actor), ...entriesOf(actor)] : [];
    const entry = entries.find(({ events }) => events.some(({ id }) => id === card.id));
    if (!actor || !entry) return [name];
    await order(actor, "undo", entry.id);
    return [];
  };
  const missed = (await Promise.all(card.caught.map(undo))).flat();
  await message.update({ flags: flagged({ ...card, undone: true, missed }) });
}
