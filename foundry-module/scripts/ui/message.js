/**
 * The chat message behind a card. Its content is only what anyone it reaches may read; each client draws the rest.
 * @import { Entry } from "../stored.js"
 * @import { AttackShown } from "./attack.js"
 * @typedef {Pick<Entry, "id" | "state" | "result" | "error" | "doubt" | "quiet" | "blind" | "clears" | "rewound"> & {actor: string,
 *   name: string, secret: boolean, seconds: number, waited: number, count: number, attack?: AttackShown,
 *   fumble?: {weapon: string}}} Card
 */

import { entriesOf, pack } from "../flags.js";
import { actorAt, ID, insiders, isHidden, messageAt, nameOf, t } from "../foundry.js";
import { h } from "../shared/dom.js";
import { isPlayers } from "../shared/protocol.js";
import { attackShown, fumbleShown, whoFumbled, whoStruck } from "./attack.js";

/**
 * Made once, under the entry's id, and rewritten as the entry moves on.
 * @param {Actor} actor
 * @param {Entry} entry
 */
export async function postCard(actor, entry) {
  const { id, state, error, doubt, quiet, blind, clears, rewound, events, at } = entry;
  const name = nameOf(actor);
  const card = {
    ...{ id, state, error, doubt, quiet, blind, clears, rewound, name },
    attack: attackShown(entry),
    fumble: fumbleShown(entry),
    result: entry.result && { ...entry.result, combatant: undefined, traits: undefined },
    secret: !actor.hasPlayerOwner,
    seconds: events.reduce((sum, event) => sum + (event.seconds ?? 0), 0),
    waited: Math.round((Date.now() - at) / 60_000) * 60,
    count: entriesOf(actor).length,
  };
  const message = messageAt(id);
  const data = {
    content: paragraph(headline(/** @type {Card} */ (card))),
    // An undone result stays as public or private as it was.
    whisper: state === "undone" && message ? message.whisper : audience(actor, entry),
    flags: { [ID]: { card: pack(actor, card) } },
  };
  if (message) await message.update(data);
  else await ChatMessage.create({ ...data, _id: id, speaker: { alias: t("name") } }, { keepId: true });
}

/** What began it, if that was an attack or a critical miss. @type {(card: Card, unveiled?: boolean) => string | undefined} */
export const opening = ({ attack, fumble, name }, unveiled) =>
  attack ? whoStruck(attack, name, unveiled) : fumble && whoFumbled(fumble, name);

/** @param {Card} card */
export function headline(card) {
  const { state, result, name, clears, rewound } = card;
  const begun = (state === "new" || state === "asking") && opening(card);
  if (begun) return begun;
  if (state === "undone" && rewound) return t("card.rewound", { name });
  if (clears) return t(state === "undone" ? "card.unCleared" : "card.cleared", { name });
  return result?.status === "done" ? result.summary : t(`card.${state}`, { name });
}

/** Foundry and the Game Aid make rolls and links of `[[1d6]]` and `@UUID[…]`. Look-alike brackets are left alone. @param {string} text */
export const paragraph = (text) => h("p", {}, text.replace(/\[/g, "⟦").replace(/\]/g, "⟧")).outerHTML;

/**
 * @param {Actor} actor
 * @param {Entry} entry
 * @returns {string[]} empty for everyone
 */
function audience(actor, { state, quiet, blind = [], result, clears, attack }) {
  /** @param {(Actor | null)[]} actors */
  const ownersOf = (...actors) => [
    ...new Set(actors.flatMap((each) => insiders(each && blind.includes(each.uuid) ? null : each))),
  ];
  if (attack && ["new", "asking", "resolved"].includes(state)) {
    if (isHidden(actor)) return ownersOf(actor);
    return quiet ? ownersOf(actor, actorAt(attack.from)) : [];
  }
  const theirs = state === "resolved" || (result?.status === "waiting" && isPlayers(result.ask));
  if (!theirs || clears) return insiders(null);
  // That an NPC had to roll at all would give its HP away.
  const visible = result?.status === "done" && result.wounds.length + result.added.length + result.removed.length > 0;
  return quiet || isHidden(actor) || !(actor.hasPlayerOwner || visible) ? ownersOf(actor) : [];
}
