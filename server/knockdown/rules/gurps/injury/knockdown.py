"""Knockdown and stunning (B420): one HT roll for a blow, however many reasons it gives."""

from functools import cache

from knockdown.engine.wire import Modifier
from knockdown.rules.gurps.body import Place
from knockdown.rules.gurps.fighter import Fighter
from knockdown.rules.gurps.injury import consciousness, death, items, shock, stun
from knockdown.rules.gurps.success import Check, Verdict, ht_check, roll

MAJOR_WOUND_PENALTY = {"face": -5, "vitals": -5, "groin": -5, "skull": -10, "eye": -10}
HIGH_PAIN, LOW_PAIN = Modifier("High Pain Threshold", 3), Modifier("Low Pain Threshold", -4)


def knockdown(fighter: Fighter, place: Place, injury: int, *, major: bool, crippled: bool, kind: str | None) -> None:
    spot = _tender_spot(fighter, place.role, kind) if place.role in MAJOR_WOUND_PENALTY else None
    is_jarring = spot and (spot != "groin" or fighter.options.groin_shock_triggers)
    if not (major or (is_jarring and injury >= shock.unit(fighter))):
        return
    if "unconscious" in fighter.state.conditions:
        fighter.step("knockdown.already-down", "Already unconscious: no knockdown roll.")
        return
    if fighter.traits.durable and fighter.options.durability_knockdown == "no_roll":
        fighter.step("trait.supernatural-durability", "Supernatural Durability: no knockdown roll.")
        return
    if crippled:
        fighter.step("knockdown.trigger.crippling", "A crippling injury calls for a knockdown roll.")
    elif major:
        fighter.step("knockdown.trigger.major-wound", "A major wound calls for a knockdown roll.")
    else:
        fighter.step(
            "knockdown.trigger.head-vitals", f"A {place.role} hit that is enough for shock calls for a knockdown roll."
        )
    explosive = major and "Fragile (Explosive)" in fighter.traits.levels
    result = roll(fighter, _check(fighter, place, spot if major else None), _with_a_spark if explosive else _reading)
    if explosive and result.critical and not result.success:
        death.explode(fighter, "trait.fragile-explosive")
    else:
        _suffer(fighter, result)


def _tender_spot(fighter: Fighter, role: str, kind: str | None) -> str | None:
    """The role whose knockdown rules apply, if any do."""
    if role == "groin" and not fighter.sheet.male:
        return None
    if role in ("skull", "eye") and kind == "tox":
        return None
    if role in ("skull", "eye", "face") and fighter.traits.no_brain:
        if fighter.options.no_brain_knockdown == "as_face":
            return "face"
        fighter.step("tolerance.no-brain.knockdown", "No Brain: a head hit is no more stunning than any other.")
        return None
    return role


def _check(fighter: Fighter, place: Place, major_at: str | None) -> Check:
    traits = fighter.traits
    modifiers = [HIGH_PAIN] if traits.high_pain else [LOW_PAIN] if traits.low_pain else []
    modifiers += traits.subdue
    if "berserk" in fighter.state.conditions:
        modifiers.append(consciousness.BERSERK)
    if major_at:
        modifiers.append(_for_a_major_wound(place.role, major_at))
    if fighter.options.knockdown_hp_penalty:
        modifiers += consciousness.depth_penalty(fighter)
    return ht_check(fighter, "knockdown", *modifiers)


@cache
def _for_a_major_wound(role: str, counts_as: str) -> Modifier:
    return Modifier(f"major wound to the {role}", MAJOR_WOUND_PENALTY[counts_as])


def _reading(result: Verdict) -> str:
    return "up" if result.success else "out" if result.margin >= 5 else "critical" if result.critical else "stunned"


def _with_a_spark(result: Verdict) -> tuple[str, bool]:
    return _reading(result), result.critical and not result.success


def _suffer(fighter: Fighter, result: Verdict) -> None:
    if result.success:
        fighter.step("knockdown.pass", "Success: no knockdown or stun.")
        fighter.tell("passes the knockdown roll")
        return
    outcome, failed = _reading(result), f"Failed by {result.margin}"
    shrugged = outcome == "stunned" or (outcome == "critical" and not fighter.options.berserk_critical_knocks_out)
    if shrugged and fighter.has("berserk"):
        fighter.step("knockdown.berserk", f"{failed}, but a berserker ignores that.")
        fighter.tell("shrugs off a failed knockdown roll")
        return
    if fighter.has("prone") and (fighter.traits.durable or (outcome == "stunned" and fighter.outcome() != "up")):
        fighter.tell("fails the knockdown roll")  # which no new condition will show
    if fighter.traits.durable:
        fighter.step("trait.supernatural-durability", f"{failed}: falls and drops anything held, but is not stunned.")
    elif outcome == "stunned":
        fighter.step(
            "knockdown.fail", f"{failed}: {'' if fighter.is_out() else 'stunned, '}falls, drops anything held."
        )
        stun.inflict(fighter, "stunned")
    else:
        rule, why = ("knockout", failed) if outcome == "out" else ("critical", "A critical failure")
        fighter.step(f"knockdown.{rule}", f"{why}: unconscious, falls, drops anything held.")
        consciousness.pass_out(fighter)
    fighter.add("prone")
    items.drop_all(fighter)
    items.fall_with_shield(fighter)
