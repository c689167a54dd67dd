/**
 * The Game Aid has no damage hook, so this wraps the one method that every button of its Apply Damage dialog ends in.
 * @import { GameEvent, Json } from "../shared/protocol.js"
 * @import { Placing } from "../exchange/same-blow.js"
 * @import { Happening } from "./host.js"
 */

import { placeDamage } from "../exchange/same-blow.js";
import { guarded, ID, notify, report, t } from "../foundry.js";
import { withPools } from "../pools.js";
import { enqueue } from "../queue.js";
import { DAMAGE_TYPES } from "./game-aid-sheet.js";
import { whole } from "./host.js";

/** What the dialog is applying just now, by actor uuid. @type {Map<string, Happening>} */
const applying = new Map();
/** Dialogs whose damage someone is being asked about. @type {WeakSet<Json>} */
const asking = new WeakSet();
/** One press may apply its damage several times, and one answer covers them. @type {WeakMap<Json, Placing[]>} */
const repeats = new WeakMap();
let wrapped = false;

export const isWrapped = () => wrapped;

export function wrapDialog() {
  const { GURPS, libWrapper } = /** @type {any} */ (globalThis);
  const prototype = GURPS?.ApplyDamageDialog?.prototype;
  const original = prototype?.resolveInjury;
  wrapped = typeof original === "function";
  if (!wrapped) {
    Hooks.once("ready", () => game.user.isGM && notify("warn", t("gameAid.notCaptured")));
  } else if (libWrapper) {
    libWrapper.register(ID, "GURPS.ApplyDamageDialog.prototype.resolveInjury", resolveInjury, "WRAPPER");
  } else {
    prototype.resolveInjury = function (/** @type {any[]} */ ...args) {
      return resolveInjury.call(this, original.bind(this), ...args);
    };
  }
}

/**
 * @this {Json} the dialog
 * @param {(...args: any[]) => Promise<unknown>} apply
 * @param {any[]} args keepOpen, injury, publicly, and the results table unless the damage is applied directly
 */
function resolveInjury(apply, ...args) {
  if (asking.has(this)) return Promise.resolve(); // a second press, while the first waits for its answer
  /** @type {Happening} */
  let happening;
  let placing;
  try {
    const [, path] = this._calculator.resource;
    happening = { ...(path === "system.HP" ? blows(this, args) : { events: [] }), quiet: !args[2] };
    placing = repeats.get(this)?.length ? repeats.get(this)?.shift() : placed(this, path, args);
  } catch (error) {
    report(error);
    return apply(...args);
  }
  /** @param {Placing} dialog */
  const carryOut = async (dialog) => {
    if (typeof dialog !== "string") return applyAs(this.actor, { ...happening, dialog }, () => apply(...args));
    // With no answer the dialog stays open, so that the blow is still there to apply.
    if (dialog === "same" && !args[0]) await this.close();
  };
  return placing instanceof Promise ? placing.then(carryOut) : carryOut(placing);
}

/** @type {(dialog: Json, path: string, args: any[]) => Placing | Promise<Placing>} */
function placed(dialog, path, args) {
  const [, pool] = /^system\.(HP|FP)$/.exec(path) ?? [];
  if (!pool || args[1] < 0) return undefined;
  const more = isDirect(args) ? 0 : count(dialog.timesToApply - 1);
  /** @param {Placing} placing */
  const forThePress = (placing) => {
    asking.delete(dialog);
    // The card's damage is replaced once. What follows is a burst's next hit, or else a blow of its own.
    const later = typeof placing === "object" ? { ...placing, replaces: undefined, multiple: true } : placing;
    repeats.set(dialog, Array(more).fill(later));
    return placing;
  };
  const placing = placeDamage(dialog.actor, rollerOf(dialog), `${args[1] * (1 + more)} ${pool}`);
  if (!(placing instanceof Promise)) return forThePress(placing);
  asking.add(dialog);
  // A question that cannot be shown holds nothing up.
  return placing.catch((error) => void report(error)).then(forThePress);
}

/**
 * The id of the actor who rolled the damage. A roll typed in chat goes by the token that is selected, which may be the
 * victim's own, or by the user.
 * @param {Json} dialog
 * @returns {string | undefined}
 */
const rollerOf = ({ actor, _calculator: { attacker } }) =>
  attacker !== actor.id && game.actors.get(attacker) ? attacker : undefined;

/** @type {(actor: Actor, happening: Happening, apply: () => Promise<unknown>) => Promise<unknown>} */
function applyAs(actor, happening, apply) {
  // The dialog reads HP and writes back a total, so two at once would lose one of the blows.
  return withPools(actor, async () => {
    applying.set(actor.uuid, happening);
    try {
      const result = await apply();
      const harmless = happening.events.length > 0 && happening.events.every(({ lost }) => !lost);
      if (harmless && applying.has(actor.uuid)) guarded(enqueue)(actor, happening); // no HP changed, so no update told us
      return result;
    } finally {
      applying.delete(actor.uuid);
    }
  });
}

/**
 * @param {Json} dialog
 * @param {any[]} args
 * @returns {Happening}
 */
function blows({ actor, _calculator: calculator }, args) {
  const taken = count(args[1]);
  const shared = { kind: "blow", ...attack(calculator), ...victim(actor, calculator) };
  /** @type {Json[]} */
  const hits = calculator.calculators;
  // An `explosion` would overrule the location, which the dialog leaves to the GM: so its damage is sent as divided.
  const damage = (/** @type {Json} */ hit) => count(calculator.isExplosion ? hit.effectiveDamage : hit.basicDamage);
  if (shared.type === "kb") {
    // The dialog takes HP for these. The blows claim none, so that the rules' answer shows the difference.
    return { events: (isDirect(args) ? onPage(calculator) : hits).map((hit) => ({ ...shared, damage: damage(hit) })) };
  }
  /** @type {(hit: Json, injury: unknown, lost: unknown) => GameEvent} */
  const blow = (hit, injury, lost) => ({ ...shared, damage: damage(hit), injury: count(injury), lost: count(lost) });
  const worked = hits.map((hit) => ({
    ...blow(hit, hit.unmodifiedPointsToApply, hit.pointsToApply),
    dr: count(calculator.DR),
  }));
  if (!isDirect(args) && total(worked) === taken) return { events: worked };
  const direct = onPage(calculator).map((hit) => blow(hit, hit.basicDamage, hit.basicDamage));
  const events = total(direct) === taken ? direct : [{ ...shared, damage: taken, injury: taken, lost: taken }];
  return { events, doubt: "direct", fixed: true };
}

/** Apply Injury passes its results table, which is undefined on the page for all the rolls. @param {any[]} args */
const isDirect = (args) => args.length < 4;

/**
 * The rolls that Direct Apply takes. Apply Injury takes them all, whatever the page.
 * @param {Json} calculator
 * @returns {Json[]}
 */
const onPage = ({ calculators, viewId }) => (calculators[viewId] ? [calculators[viewId]] : calculators);

/**
 * What the dialog says of the attack.
 * @param {Json} calculator
 */
function attack(calculator) {
  const { damageType, isExplosion } = calculator;
  const modifiers = String(calculator.damageModifier).split(/[\s,]+/);
  const divisor = calculator.useArmorDivisor === false || isExplosion ? 1 : Number(calculator.armorDivisor);
  return {
    location: calculator.hitLocation || undefined,
    location_hint: calculator.hitLocationRole ?? "torso",
    location_wounding: calculator.useLocationModifiers === false ? false : undefined,
    type: [...DAMAGE_TYPES, "kb"].find((type) => type === damageType),
    divisor: divisor === -1 ? "ignores_dr" : divisor > 0 ? divisor : undefined,
    wounding: ["none", "User Entered"].includes(damageType) ? within(calculator.woundingModifier, 0, 100) : undefined,
    wounding_bonus: within(calculator.additionalWoundModifier, -100, 100) || undefined,
    knockback: modifiers.includes("nkb") ? "none" : modifiers.includes("dkb") ? "double" : undefined,
    tight_beam: modifiers.includes("tbb") || undefined,
    half_range: calculator.isRangedHalfDamage || undefined,
    shotgun: calculator.isShotgun ? within(calculator.shotgunDamageMultiplier, 1, 1000) : undefined,
    area: isExplosion || undefined,
  };
}

/**
 * What the dialog says of the victim and the armor.
 * @param {Actor} actor
 * @param {Json} calculator
 */
function victim(actor, calculator) {
  return {
    dr: calculator.userEnteredDR == null ? undefined : count(calculator.userEnteredDR),
    flexible: (calculator.isFlexibleArmor && calculator.useBluntTrauma) || undefined,
    hardened: calculator.isHardenedDR ? whole(calculator.hardenedDRLevel) : undefined,
    vulnerability: calculator.isVulnerable ? whole(calculator.vulnerabilityMultiple) : undefined,
    damage_reduction: within(calculator.damageReductionLevel || undefined, 1, 1000),
    tolerance: toleranceOf(calculator) ?? (opensTolerant(actor, calculator) ? "none" : undefined),
  };
}

/** @param {Json} calculator @returns {string | undefined} */
const toleranceOf = (calculator) => (calculator.isInjuryTolerance && calculator.injuryToleranceType) || undefined;

/**
 * An empty box was unticked only if a new dialog ticks it: the dialog misses traits that are folded or translated.
 * @param {Actor} actor
 * @param {any} calculator
 */
const opensTolerant = (actor, calculator) =>
  Boolean(toleranceOf(new calculator.constructor(actor, [{ damage: 0, damageType: "cr", armorDivisor: 1 }])));

/** A typed number, kept to what the service takes. @type {(value: unknown, least: number, most: number) => number | undefined} */
const within = (value, least, most) =>
  Number.isFinite(Number(value)) ? Math.min(most, Math.max(least, Number(value))) : undefined;

/** @param {unknown} value */
const count = (value) => Math.max(0, whole(value) ?? 0);

/** @param {GameEvent[]} events */
const total = (events) => events.reduce((sum, { lost }) => sum + lost, 0);

/**
 * The blows behind a drop in HP. Another module may have changed the figure on its way: the measured drop wins.
 * @param {Actor} actor
 * @param {number} lost
 * @returns {Happening}
 */
export function blowsFromDialog(actor, lost) {
  const { events = [], ...rest } = applying.get(actor.uuid) ?? {};
  applying.delete(actor.uuid);
  if (lost <= 0) return { ...rest, events: [] };
  if (total(events) === lost || events[0]?.type === "kb") return { ...rest, events };
  if (events.length === 1) return { ...rest, events: [{ ...events[0], lost }], fixed: true };
  return { ...rest, events: [{ kind: "blow", injury: lost, lost }], doubt: "unlocated" };
}
