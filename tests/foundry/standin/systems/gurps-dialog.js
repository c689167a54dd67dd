/** The Game Aid's Apply Damage dialog, with its quirks. Property names are the Game Aid's own. */

const typed = !game.system.version.startsWith("0.");
const BY_TYPE = { cut: 1.5, imp: 2, "pi-": 0.5, "pi+": 1.5, "pi++": 2 }; // the rest are 1, and so `kb` costs HP
const TOLERATED = {
  unliving: { imp: 1, "pi++": 1, "pi+": 1 / 2, pi: 1 / 3, "pi-": 1 / 5 },
  homogenous: { imp: 1 / 2, "pi++": 1 / 2, "pi+": 1 / 3, pi: 1 / 5, "pi-": 1 / 10 },
};
const DIVISORS = [-1, 100, 10, 5, 3, 2, 1]; // -1 ignores DR

/** The trait names that the dialog sees. It never looks inside a folded group. */
function traitNames(actor) {
  const open = (list) => Object.values(list ?? {}).flatMap((each) => [each.name, ...open(each.contains)]);
  return open(typed ? actor.system.allAdsV2 : actor.system.ads);
}

/** What all the rolls share: every box that a GM can tick or type in. */
class Calculator {
  attacker = undefined; // the id of the actor who rolled the damage, which its unlinked tokens share, or of a user
  hitLocation = "Torso";
  userEnteredDR = null;
  userEnteredWoundModifier = 1;
  additionalWoundModifier = 0;
  useArmorDivisor = true;
  useBluntTrauma = true;
  useLocationModifiers = true;
  isFlexibleArmor = false;
  isHardenedDR = false;
  hardenedDRLevel = 1;
  isVulnerable = false;
  vulnerabilityMultiple = 2;
  damageReductionLevel = null;
  isRangedHalfDamage = false;
  isExplosion = false;
  hexesFromExplosion = 1;
  isShotgun = false;
  shotgunRofMultiplier = 9;

  constructor(actor, rolls) {
    const [{ damageType, damageModifier, armorDivisor }] = rolls;
    Object.assign(this, { actor, damageType, damageModifier, armorDivisor });
    this.applyTo = damageType === "fat" ? "FP" : "HP";
    this.calculators = rolls.map(({ damage }) => new Hit(this, damage));
    this.viewId = rolls.length > 1 ? "all" : 0;
    const names = traitNames(actor);
    const has = (kind) => names.includes(kind) || names.includes(`Injury Tolerance (${kind})`);
    this.injuryToleranceType = ["Diffuse", "Homogenous", "Unliving"].find(has)?.toLowerCase() ?? null;
    this.isInjuryTolerance = this.injuryToleranceType !== null;
  }

  get tolerance() {
    return this.isInjuryTolerance ? this.injuryToleranceType : null;
  }
  get isPointed() {
    return /^(imp|pi)/.test(this.damageType);
  }
  get hitLocationRole() {
    return this.actor._hitLocationRolls[this.hitLocation]?.role ?? null;
  }
  /** Of a limb or an extremity: the share of HP that cripples it. */
  get share() {
    return this.useLocationModifiers ? { limb: 2, extremity: 3 }[this.hitLocationRole] : undefined;
  }
  get shotgunDamageMultiplier() {
    return this.isShotgun ? Math.max(1, Math.floor(this.shotgunRofMultiplier / 2)) : 1;
  }
  get resource() {
    return [this.actor.system[this.applyTo], `system.${this.applyTo}`];
  }

  get DR() {
    const struck = this.hitLocation === "Large-Area" ? "Torso" : this.hitLocation;
    const location = this.actor.hitLocationsWithDR.find(({ where }) => where === struck);
    return this.userEnteredDR ?? location?.getDR(this.damageType) ?? 0;
  }

  get effectiveArmorDivisor() {
    if (this.isExplosion) return 1;
    const step = DIVISORS.indexOf(this.armorDivisor);
    return this.isHardenedDR && step >= 0 ? (DIVISORS[step + this.hardenedDRLevel] ?? 1) : this.armorDivisor;
  }

  get effectiveDR() {
    const divisor = this.useArmorDivisor ? this.effectiveArmorDivisor : 1;
    return divisor === -1 ? 0 : Math.floor((this.DR * this.shotgunDamageMultiplier) / divisor);
  }

  get woundingModifier() {
    const { damageType: type, tolerance } = this;
    if (type === "User Entered") return this.userEnteredWoundModifier;
    if (type === "none") return 1;
    const solid = tolerance === "homogenous" || tolerance === "diffuse";
    const where = this.useLocationModifiers && !solid ? this.hitLocation : "Torso";
    const plain = BY_TYPE[type] ?? 1;
    if (where === "Skull" || where === "Eye") return type === "tox" ? 1 : 4;
    if (where === "Vitals") return this.isPointed ? 3 : type === "burn" && this.damageModifier === "tbb" ? 2 : plain;
    const located = { Neck: { cr: 1.5, cor: 1.5, cut: 2 }, Face: { cor: 1.5 } }[where]?.[type] ?? plain;
    return TOLERATED[tolerance]?.[type] ?? (this.share && this.isPointed ? Math.min(1, plain) : located);
  }

  /** Of the page that is showing. */
  get basicDamage() {
    const shown = this.viewId === "all" ? this.calculators : [this.calculators[this.viewId]];
    return shown.reduce((sum, hit) => sum + hit.basicDamage, 0);
  }
  /** Of every page. */
  get pointsToApply() {
    return this.calculators.reduce((sum, hit) => sum + hit.pointsToApply, 0);
  }
}

/** One roll. What penetrates may do 0, and Damage Reduction does 1 even if nothing penetrates. */
class Hit {
  constructor(shared, basicDamage) {
    Object.assign(this, { shared, basicDamage });
  }

  get effectiveDamage() {
    const { isRangedHalfDamage, isExplosion, hexesFromExplosion, shotgunDamageMultiplier } = this.shared;
    const divisor = isRangedHalfDamage ? 2 : isExplosion ? 3 * hexesFromExplosion : 1;
    return Math.floor((this.basicDamage * shotgunDamageMultiplier) / divisor);
  }

  get unmodifiedPointsToApply() {
    const { shared, effectiveDamage } = this;
    const penetrating = Math.max(0, effectiveDamage - shared.effectiveDR);
    const vulnerability = shared.isVulnerable ? shared.vulnerabilityMultiple : 1;
    let injury = Math.floor(penetrating * (shared.woundingModifier + shared.additionalWoundModifier) * vulnerability);
    if (shared.damageReductionLevel) injury = Math.max(1, Math.floor(injury / shared.damageReductionLevel));
    if (shared.tolerance === "diffuse") injury = Math.min(injury, shared.isPointed ? 1 : 2);
    if (injury || penetrating || !shared.isFlexibleArmor || !shared.useBluntTrauma) return injury;
    const per = shared.isPointed ? 10 : { cr: 5, cut: 10 }[shared.damageType];
    return per ? Math.floor(effectiveDamage / per) : 0;
  }

  get pointsToApply() {
    const { actor, share } = this.shared;
    return Math.min(this.unmodifiedPointsToApply, share ? Math.floor(actor.system.HP.max / share) + 1 : Infinity);
  }
}

export class ApplyDamageDialog {
  rendered = true;

  /** Any choice not named here is set on the calculator, as the GM's clicks would. */
  constructor(actor, hits, { location = "Torso", type = "cr", pool, times = 1, ...ticks }) {
    this.actor = actor;
    this.timesToApply = times;
    const rolls = hits.map((damage) => ({ damage, damageType: type, armorDivisor: 1 }));
    this._calculator = Object.assign(new Calculator(actor, rolls), { hitLocation: location }, ticks);
    if (pool) this._calculator.applyTo = pool;
  }

  async close() {
    this.rendered = false;
  }

  submitDirectApply(publicly) {
    return this.resolveInjury(false, this._calculator.basicDamage, publicly);
  }

  async submitInjuryApply(publicly) {
    const { pointsToApply, viewId } = this._calculator;
    const table = viewId === "all" ? undefined : "<table>"; // the page for all the rolls has none
    for (let time = 0; time < this.timesToApply; time++)
      await this.resolveInjury(false, pointsToApply, publicly, table);
  }

  async resolveInjury(keepOpen, injury, _publicly, _results = null) {
    const [pool, path] = this._calculator.resource;
    await this.actor.update(
      typed ? { [`${path}.damage`]: pool.damage + injury } : { [`${path}.value`]: pool.value - injury },
    );
    if (!keepOpen) this.close();
  }
}
