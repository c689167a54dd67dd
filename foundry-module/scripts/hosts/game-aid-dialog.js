/**
 * The Game Aid has no damage hook, so this wraps the one method that every button of its Apply Damage dialog ends in.
 * @import { GameEvent, Json } from "../shared/protocol.js"
 * @import { Happening } from "./host.js"
 */

import { guarded, ID, notify, report, t } from "../foundry.js";
import { enqueue, withPools } from "../queue.js";
import { DAMAGE_TYPES } from "./game-aid-sheet.js";
import { whole } from "./host.js";

/** What the dialog is applying just now, by actor uuid. @type {Map<string, Happening>} */
const applying = new Map();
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
  const actor = this.actor;
  /** @type {Happening} */
  let happening;
  try {
    const [, path] = this._calculator.resource;
    happening = { ...(path === "system.HP" ? blows(this._calculator, args) : { events: [] }), quiet: !args[2] };
  } catch (error) {
    report(error);
    return apply(...args);
  }
  // The dialog reads HP and writes back a total, so two at once would lose one of the blows.
  return withPools(actor, async () => {
    applying.set(actor.uuid, happening);
    try {
      const result = await apply(...args);
      const harmless = happening.events.length > 0 && happening.events.every(({ lost }) => !lost);
      if (harmless && applying.has(actor.uuid)) guarded(enqueue)(actor, happening); // no HP changed, so no update told us
      return result;
    } finally {
      applying.delete(actor.uuid);
    }
  });
}

/**
 * @param {Json} calculator
 * @param {any[]} args
 * @returns {Happening}
 */
function blows(calculator, args) {
  const injury = count(args[1]);
  const shared = {
    kind: "blow",
    location: calculator.hitLocation || undefined,
    location_hint: calculator.hitLocationRole ?? "torso",
    type: calculator.damageType === "kb" ? "cr" : DAMAGE_TYPES.find((type) => type === calculator.damageType),
    knockback: { nkb: "none", dkb: "double" }[String(calculator.damageModifier)],
    vulnerability: calculator.isVulnerable ? whole(calculator.vulnerabilityMultiple) : undefined,
  };
  const divisor =
    calculator.useArmorDivisor === false ? 1 : Number(calculator.effectiveArmorDivisor ?? calculator.armorDivisor);
  /** @type {GameEvent[]} */
  const events = calculator.calculators.map((/** @type {Json} */ hit) => ({
    ...shared,
    damage: count(hit.effectiveDamage),
    dr: count(calculator.DR),
    divisor: divisor === -1 ? "ignores_dr" : divisor > 0 ? divisor : undefined,
    flexible: Boolean(calculator.isFlexibleArmor) || undefined,
    injury: count(hit.unmodifiedPointsToApply),
    lost: count(hit.pointsToApply),
  }));
  if (args[3] != null && total(events) === injury) {
    return { events, fixed: Boolean(calculator.isShotgun || Number(calculator.additionalWoundModifier)) };
  }
  return { events: [{ ...shared, damage: injury, injury, lost: injury }], doubt: "direct", fixed: true };
}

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
  if (total(events) === lost) return { ...rest, events };
  if (events.length === 1) return { ...rest, events: [{ ...events[0], lost }], fixed: true };
  return { ...rest, events: [{ kind: "blow", injury: lost, lost }], doubt: "unlocated" };
}
