/** What the move that was just made did. @import { Desk, Entry, View } from "../desk/types.js" */

import { h } from "../../shared_js/dom.js";
import { figures } from "../roster/card.js";

/** The newest entry, unless something else has been done since, such as an undo. @param {View} view */
export function justDone({ log, entries, added = 0 }) {
  const last = log.at(-1);
  return last && last.number > entries - added ? last : undefined;
}

/** @type {(entry: Entry | undefined, view: View) => string[]} those who are still here */
export const hurtBy = (entry, { fight }) =>
  [...new Set(entry?.wounds?.map(({ who }) => who))].filter((who) => Object.hasOwn(fight.fighters, who));

/** The acting fighter's own move, if that is what has just been done. @param {View} view */
export function moveJustMade(view) {
  const last = justDone(view);
  const isOwn = last?.round === view.fight.round && last.acting === view.fight.acting;
  return isOwn && last.commands?.some(({ kind }) => kind === "act") ? last : undefined;
}

/**
 * A phone shows neither the log nor the cards beside the move, and its bar has room for a few lines only.
 * @type {(desk: Desk, entry: Entry) => HTMLElement[]}
 */
export const outcome = (desk, entry) => [...cardsOf(desk, hurtBy(entry, desk.view)), h("p", {}, desk.view.line)];

/** @type {(desk: Desk, some: string[]) => HTMLElement[]} */
export const cardsOf = ({ view, game }, some) =>
  some.map((who) => {
    const fighter = view.fight.fighters[who];
    return h("div", { class: "card fighter" }, h("b", {}, fighter.name), figures(game, fighter));
  });

/** With the turn that an unanswered move has begun, such as one that opens on a roll to stay conscious. @param {View} view */
export const fightAsItStands = ({ fight, ask }) =>
  ask?.new_turn && ask.new_turn.acting in fight.fighters ? { ...fight, ...ask.new_turn } : fight;

/** `Orc · Torso · 7`, for each that hurt. @type {(desk: Desk, wounds: NonNullable<Entry["wounds"]>) => HTMLElement[]} */
export function woundChips({ view: { fight }, game }, wounds) {
  const places = [...game.locations, ...game.bodies.flatMap(({ parts = [] }) => parts)];
  return wounds
    .filter(({ who, injury }) => injury > 0 && Object.hasOwn(fight.fighters, who))
    .map(({ who, injury, location }) => {
      const words = [fight.fighters[who].name, places.find(({ id }) => id === location)?.label, injury];
      return h("span", { class: "chip bad" }, words.filter(Boolean).join(" · "));
    });
}
