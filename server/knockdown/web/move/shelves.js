/** Sorts the legal moves into the groups that the game describes. @import { Desk, Legal } from "../desk/types.js" */

/**
 * One group of one fighter's moves. It may open `unasked` if they are the acting fighter's own.
 * @typedef {{id: string, label: string, tab: string, actor: string, moves: Legal[], unasked: boolean}} Shelf
 */

/** @type {(desk: Desk) => {pinned: Legal[], shelves: Shelf[]}} `pinned` moves are always on show */
export function shelvesOf({ game, view: { legal, fight, role } }) {
  const { groups = [], unlisted } = game.moves ?? {};
  const acting = String(fight.acting);
  const inGroup = (/** @type {string} */ id) => legal.filter(({ group }) => group === id);
  const pinned = groups.filter(({ tab }) => !tab).flatMap(({ id }) => inGroup(id));
  /** @type {Shelf[]} */
  const shelves = groups.flatMap(({ id, label, tab }) => {
    if (!tab) return [];
    // Attacks are aimed by one fighter at a time. Moves with no target can be listed together.
    const actorOf = (/** @type {Legal} */ { command, targets }) => (targets && command.who) || acting;
    return [...new Set(inGroup(id).map(actorOf))].map((actor) => ({
      id: `${id} ${actor}`,
      label,
      tab: actor === acting ? tab : `${fight.fighters[actor].name}: ${tab}`,
      actor,
      moves: inGroup(id).filter((move) => actorOf(move) === actor),
      unasked: actor === acting,
    }));
  });
  if (unlisted && fight.acting && role === "gm") {
    // Only the rules know who is a foe. If they list no target, none is suggested.
    const targets = shelves.flatMap((each) => (each.unasked ? each.moves.flatMap((move) => move.targets ?? []) : []));
    const moves = [{ ...unlisted, short: "Roll the attack", targets }];
    // It is a variant of the last of the fighter's own tabs, where it takes no room from the usual moves.
    const tab = shelves.findLast(({ unasked }) => unasked)?.tab;
    const shelf = { id: "unlisted", label: unlisted.label, actor: acting, moves, unasked: false };
    if (fight.order.length > 1) shelves.push({ ...shelf, tab: (targets.length > 0 && tab) || unlisted.label });
  }
  return { pinned, shelves };
}

/** With no weapon and no attack to fill in, all that the page can take is the blow. @param {Desk} desk */
export const attacksAtTheTable = ({ game, view: { fight } }) =>
  !game.moves?.unlisted && !fight.fighters[String(fight.acting)]?.combatant.weapons?.length;
