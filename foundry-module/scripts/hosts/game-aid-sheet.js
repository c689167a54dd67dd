/** Copies what the rules need from a Game Aid actor. The service makes sense of the names. @import { Json } from "../shared/protocol.js" */

import { systemOf, whole } from "./host.js";

export const DAMAGE_TYPES = ["burn", "cor", "cr", "cut", "imp", "pi-", "pi", "pi+", "pi++", "tox"];
export const LONGEST_NAME = 200;
const LONGEST_NOTES = 2000;

/**
 * @param {Actor} actor
 * @returns {Json}
 */
export function readSheet(actor) {
  const system = systemOf(actor);
  /** @param {string} name */
  const attribute = (name) => whole(system.attributes?.[name]?.value);
  // The Game Aid makes numbers of what was typed, so dashes and stars are only in the stored data.
  const stored = /** @type {Json} */ (actor.toObject().system);
  const skills = skillsOf(actor);
  /** @param {string} name */
  const skill = (name) => whole(skills.find((/** @type {Json} */ each) => each.name === name)?.level);
  const traits =
    system.allAdsV2?.filter((/** @type {Json} */ item) => !item.disabled).map(fromItem) ?? flatten(system.ads);
  return {
    hp_max: whole(system.HP.max),
    fp_max: isDash(stored.FP?.max) ? 0 : whole(system.FP?.max),
    ht: attribute("HT"),
    st: isDash(stored.attributes?.ST?.import) ? 0 : attribute("ST"),
    dx: attribute("DX"),
    iq: attribute("IQ"),
    will: attribute("WILL"),
    acrobatics: skill("Acrobatics"),
    judo: skill("Judo"),
    male: /^\s*(m|male|man)\s*$/i.test(system.profile?.gender ?? system.traits?.gender ?? ""),
    traits: traits.map((/** @type {Json} */ { name, level, notes }) => ({
      name: withoutLinks(String(name ?? "")).slice(0, LONGEST_NAME),
      level: whole(level),
      notes: String(notes ?? "").slice(0, LONGEST_NOTES) || undefined,
    })),
    ...body(/** @type {any} */ (actor).hitLocationsWithDR ?? [], stored.hitlocations ?? {}),
  };
}

/** @param {Actor} actor @returns {Json[]} */
export const skillsOf = (actor) => systemOf(actor).allSkillsV2?.map(fromItem) ?? flatten(systemOf(actor).skills);

/** How a sheet says that there is no such score. @param {unknown} value */
const isDash = (value) => /^\s*([-–—−]+|n\/?a)\s*$/i.test(String(value));

/** A name as the sheet shows it: `["Berserk (9)" CR:9 Berserk]` is `Berserk (9)`. @param {string} name */
export const withoutLinks = (name) =>
  name
    .slice(0, LONGEST_NOTES)
    .replace(/\[\s*(?:"([^"]*)"|'([^']*)')[^[\]]*\]/g, "$1$2")
    .replace(/^\s*\[\s*(CR:? ?\d+) ([^[\]]+)\]\s*$/i, "$2 ($1)")
    .replace(/^\s*\[[^[\]]*\]\s*(?=\S)/, "");

/** 1.0 keeps traits and skills as items. @param {Json} item */
const fromItem = ({ name, system }) => ({ name, level: system.level, notes: system.notes });

/**
 * 0.18 nests them in `contains`, or in `collapsed` while folded on the sheet.
 * @param {Json | undefined} list
 * @returns {Json[]}
 */
export function flatten(list) {
  return Object.values(list ?? {}).flatMap((each) =>
    each ? [each, ...flatten(each.contains), ...flatten(each.collapsed)] : [],
  );
}

/** @type {(all: Json[], stored: Json) => Json} */
function body(all, stored) {
  const locations = all.filter(({ where }) => where);
  if (!locations.length) return {};
  /** @param {Json} location */
  const dr = (location) => {
    const against = (type = "") => Math.max(0, whole(location.getDR(type)) ?? 0);
    const split = DAMAGE_TYPES.some((type) => against(type) !== against());
    if (!split) return against();
    return { all: against(), ...Object.fromEntries(DAMAGE_TYPES.map((type) => [type, against(type)])) };
  };
  const starred = Object.values(stored).filter((row) => /\d\s*\*/.test(`${row?.dr} ${row?.import}`));
  const flexible = locations.filter(({ where }) => starred.some((row) => row.where === where));
  const armor = flexible.map((each) => ({
    name: "Flexible armor",
    dr: dr(each),
    locations: [each.where],
    flexible: true,
  }));
  return {
    ...(armor.length > 0 && { armor }),
    body: locations.map(({ where, role, rollText }) => ({
      name: where,
      role: role || undefined,
      roll: /^[\d ,&-]+$/.test(rollText) ? String(rollText) : undefined,
    })),
    dr: Object.fromEntries(locations.map((location) => [location.where, dr(location)])),
  };
}
