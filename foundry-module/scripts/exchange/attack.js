/**
 * An attack is one entry on its target's queue, from the defense to the statuses. This tells where one stands.
 * @import { GameEvent, Json } from "../shared/protocol.js"
 * @import { Entry } from "../stored.js"
 */

export const [CHOICE, DEFENSE] = ["defense_choice", "defense"];

/** A roll's key is its event, its purpose and any count. @param {string} key */
export const purposeOf = (key) => key.split(".")[1];

/** The attack whose blows are the rules' to work out. @param {{events: GameEvent[]}} entry */
export const attackIn = ({ events }) =>
  events.length === 1 && events[0].kind === "attacked" && !events[0].defense_only ? events[0] : undefined;

/** As a sheet lists it: `Natural Attacks (Punch)`. @param {GameEvent} event @returns {string} */
export const weaponIn = ({ weapon = "", mode }) => (weapon && mode ? `${weapon} (${mode})` : weapon);

/** @param {Partial<Entry>} entry */
export const askOf = ({ state, result }) =>
  state === "asking" && result?.status === "waiting" ? result.ask : undefined;

/** @type {(entry: Partial<Entry>, purpose: string) => boolean} */
export const hasRolled = ({ given, ahead }, purpose) =>
  purpose in (ahead ?? {}) || Object.keys(given ?? {}).some((key) => purposeOf(key) === purpose);

/** One that the rules have not seen yet may turn out to allow none. @param {Partial<Entry> & {events: GameEvent[]}} entry */
export function awaitsDefense(entry) {
  const [attack, ask] = [attackIn(entry), askOf(entry)];
  if (!attack || attack.critical) return false;
  if (ask) return ask.purpose === CHOICE || ask.purpose === DEFENSE;
  return ["new", "stale"].includes(entry.state ?? "new") && !hasRolled(entry, DEFENSE);
}

/**
 * A defense rolled on the sheet is both the choice and its dice.
 * @type {(actor: Actor, entry: Partial<Entry>, roll: Json) => Pick<Entry, "ahead" | "quiet" | "blind">}
 */
export const withSheetDefense = (actor, { quiet, blind }, { choice, dice, secrecy }) => ({
  ahead: { [CHOICE]: choice, [DEFENSE]: dice },
  quiet: quiet || Boolean(secrecy),
  blind: secrecy === "blind" ? [...(blind ?? []), actor.uuid] : blind,
});

/** The answers, less any choice of defense that was never rolled. @type {(given: Entry["given"]) => Entry["given"]} */
export const withoutOpenChoice = (given) =>
  Object.fromEntries(
    Object.entries(given).filter(([key]) => purposeOf(key) !== CHOICE || key.replace(CHOICE, DEFENSE) in given),
  );
