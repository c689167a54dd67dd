/**
 * What the modifiers of a Game Aid roll show. They are only words, in the roller's language or as a player typed them.
 * @typedef {{desc: string, modint: number}} Modifier
 */

/** The locations that the modifier bucket offers, by the names that the Game Aid translates. */
const LOCATIONS = [
  ...["Eye", "Eyes", "Skull", "Face", "Neck", "Vitals", "Groin", "Torso", "Hand", "Foot"],
  ...["Arm", "Leg", "Right Arm", "Left Arm", "Right Leg", "Left Leg", "Random"],
];
const ON_THE_FACE = ["Nose", "Jaw"];

/** For each thing shown: its English, and the Game Aid's keys for its own wording. */
const SIGNS = {
  deceptive: { english: /deceptive/, keys: ["modifiers_.deceptive"] },
  telegraphic: { english: /telegraph/, keys: ["modifiers_.telegraphic"] },
  strong: {
    english: /damage.*\b(aoa: strong|strong attack|mighty blow)/,
    keys: ["modifiers_.aoaStrong", "modifiers_.mightyBlow"],
  },
  retreat: {
    english: /retreat/,
    keys: ["modifiers_.dodgeRetreat", "modifiers_.blockRetreat", "modifiers_.fencingRetreat"],
  },
  drop: { english: /\bdrop\b/, keys: ["modifiers_.dodgeAndDrop"] },
  behind: { english: /from behind/, keys: ["hitLocationSkull, from behind", "hitLocationFace, from behind"] },
  chinks: { english: /chinks/, keys: ["hitLocationChinks in Torso", "hitLocationChinks in Other"] },
};

/** @param {unknown} words */
const lower = (words) => String(words).trim().toLowerCase();

/** @param {string} key @returns {string[]} nothing, if this Game Aid has no such words */
const translated = (key) => (game.i18n.has(`GURPS.${key}`) ? [lower(game.i18n.localize(`GURPS.${key}`))] : []);

/**
 * @param {Modifier[]} modifiers
 * @param {keyof SIGNS} sign
 * @returns {number | undefined} the sum of those that show it, if any does
 */
export function shown(modifiers, sign) {
  const { english, keys } = SIGNS[sign];
  const wordings = keys.flatMap(translated);
  const found = modifiers.filter(
    ({ desc }) => english.test(lower(desc)) || wordings.some((words) => lower(desc).includes(words)),
  );
  return found.length ? found.reduce((sum, { modint }) => sum + (modint || 0), 0) : undefined;
}

/**
 * `to hit Neck`, or `neck` alone. `Arm in a sling` names no target.
 * @param {Modifier[]} modifiers
 * @param {string[]} own the targets' own locations
 * @returns {string | undefined}
 */
export function aimedAt(modifiers, own) {
  const leads = ["to hit", ...translated("modifierToHit")];
  const names = [...own, ...LOCATIONS, ...ON_THE_FACE]
    .flatMap((name) => [lower(name), ...translated(`hitLocation${name}`)].map((words) => ({ name, words })))
    .sort((a, b) => b.words.length - a.words.length);
  for (const said of modifiers.map(({ desc }) => lower(desc)).reverse()) {
    const lead = leads.find((each) => said.startsWith(`${each} `));
    const rest = said.slice(lead?.length ?? 0).replace(/^ *(the )?/, "");
    const found = names.find(
      ({ words }) => rest === words || (lead && rest.startsWith(words) && !/\p{L}/u.test(rest[words.length])),
    );
    if (found) return ON_THE_FACE.includes(found.name) && !own.includes(found.name) ? "Face" : found.name;
  }
}
