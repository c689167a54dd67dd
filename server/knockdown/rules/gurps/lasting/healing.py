"""Healing, first aid, rest and waking (B423-424)."""

from knockdown.engine.dice import dice, parse_dice
from knockdown.rules.gurps import points
from knockdown.rules.gurps.fighter import Fighter
from knockdown.rules.gurps.injury import consciousness, crippling, death, layers
from knockdown.rules.gurps.lasting import bleeding, fatigue
from knockdown.rules.gurps.success import Check, ht_check, roll, with_criticals
from knockdown.rules.gurps.wire import FirstAid, Heal, Treat

MINUTE, HOUR = 60, 3600
FAINT = 15 * MINUTE  # to wake, with HP left
COMA_CHECK = 12 * HOUR
FIRST_AID = ((9, 1), (8, 0), (6, -1), (4, -2), (2, -3), (0, -4))  # from each TL up, what is added to 1d
REGAINS_FP = "regains {amount} FP (FP {change})"
HELD_UNDER = frozenset(("mortally_wounded", "regrowing", "collapsed", "heart_attack"))


def _regain_hp(fighter: Fighter, amount: int, rule: str) -> None:
    state = fighter.state
    before = state.hp
    state.hp = max(before, min(fighter.hp_max, before + amount))
    fighter.step(rule, f"Regains {state.hp - before} HP: {before} to {state.hp}.")
    if state.hp > before:
        fighter.tell_change("regains {amount} HP (HP {change})", before, state.hp)
        fighter.retell("recovery")
        fighter.news.append("heals")
        points.update_reeling(fighter)
    else:
        fighter.tell(f"is already at full HP ({state.hp})")
    feel_better(fighter)


def feel_better(fighter: Fighter) -> None:
    """What follows from having more HP, however they came."""
    state = fighter.state
    if state.hp > 0:
        state.roll_skipped = state.came_round = False
    if state.hp > -fighter.hp_max:
        state.coma = False
    if state.hp >= fighter.hp_max and fighter.has("regrowing"):
        fighter.remove("regrowing")
        _wake(fighter, "trait.unkillable")
    crippling.mend(fighter)


def heal(fighter: Fighter, event: Heal) -> None:
    if fighter.has("dead"):
        fighter.step("death.final", "The dead do not heal.")
        fighter.tell("is past healing")
        return
    if event.amount:
        _regain_hp(fighter, event.amount, "heal.points")
    if event.fp:
        before = fighter.state.fp
        fatigue.regain_fp(fighter, event.fp)
        fighter.step("heal.points", f"Regains {fighter.state.fp - before} FP: {before} to {fighter.state.fp}.")
        if fighter.state.fp > before:
            fighter.tell_change(REGAINS_FP, before, fighter.state.fp)
        else:
            fighter.tell(f"is already at full FP ({before})")


def treat(fighter: Fighter, event: Treat, rolled: str = "") -> None:
    amount = event.amount
    if isinstance(amount, str) and amount.strip().isdecimal() and len(amount) < 7:
        amount = int(amount)
    thrown = parse_dice(amount, fighter.field("amount")) if isinstance(amount, str) else None
    if fighter.has("dead"):
        fighter.step("death.final", "First aid comes too late.")
        fighter.tell("is past first aid")
        return
    fighter.tell(f"is given first aid {rolled}".rstrip(), "is given first aid")
    fighter.step(
        "heal.first-aid", "First aid stops the bleeding." if fighter.has("bleeding") else "First aid is given."
    )
    bleeding.stop(fighter)
    if event.stabilize and (fighter.has("mortally_wounded") or fighter.state.coma):
        fighter.step("death.mortal.linger", "Stabilized: out of danger, but still out.")
        fighter.tell("is stabilized")
        fighter.remove("mortally_wounded")
        consciousness.pass_out(fighter)
        fighter.state.coma, fighter.state.mortal_clock, fighter.state.wake_clock = False, 0, 0
    restored = max(1, fighter.roll("first_aid", thrown)) if thrown else int(amount or 0)
    if restored:
        _regain_hp(fighter, restored * max(1, fighter.hp_max // 10), "heal.first-aid")


def first_aid(fighter: Fighter, event: FirstAid) -> None:
    """The medic's roll, and what it restores at their TL."""
    if fighter.has("dead"):
        treat(fighter, Treat())
        return
    result = roll(fighter, Check("medic", "First Aid", event.skill, []), with_criticals)
    rolled = fighter.last_roll
    restores = dice(1, next(add for tl, add in FIRST_AID if event.tl >= tl))
    if not result.success:
        fighter.step("heal.first-aid-roll", "It does 2 HP of harm." if result.critical else "It does no good.")
        fighter.tell(
            f"'s first aid {'goes badly wrong' if result.critical else 'fails'} {rolled}", "'s first aid fails"
        )
        if result.critical:
            death.lose_slowly(fighter, 2, "bad treatment")
    elif fighter.traits.unhealing:
        treat(fighter, Treat(), rolled)
        fighter.step("trait.unhealing", "Unhealing: first aid restores no HP.")
    else:
        fighter.step(
            "heal.first-aid-roll", f"At TL{event.tl} it restores {restores.text}{', at its best' * result.critical}."
        )
        treat(fighter, Treat(max(1, restores.highest) if result.critical else restores.text), rolled)


def can_heal(fighter: Fighter) -> bool:
    return fighter.state.hp < fighter.hp_max or layers.is_regrowing(fighter)


def _mend_by_itself(fighter: Fighter, hp: int) -> None:
    amount = hp * max(1, fighter.hp_max // 10)
    layers.regrow(fighter, amount)
    if fighter.state.hp < fighter.hp_max:
        _regain_hp(fighter, amount, "heal.rest")


def regenerate(fighter: Fighter) -> None:
    state, steps = fighter.state, fighter.steps
    amount = (10 if "Regeneration (Extreme)" in fighter.traits.levels else 1) * max(1, fighter.hp_max // 10)
    layers.regrow(fighter, amount)
    before = state.hp
    if before >= fighter.hp_max:
        return
    state.hp = min(fighter.hp_max, max(before, -death.DESTRUCTION * fighter.hp_max) + amount)
    if fighter.explaining and steps and (steps[-1].event, steps[-1].rule) == (fighter.event, "regen.rate"):
        steps.pop()  # a long run is one step
    fighter.step("regen.rate", f"Regenerates {amount} HP at a time, up to {state.hp}.")
    fighter.tell_total("regenerates {amount} HP", before, state.hp)
    fighter.news.append("heals")
    points.update_reeling(fighter)
    feel_better(fighter)


def recovery_check(fighter: Fighter) -> Check:
    return ht_check(fighter, "recovery", *fighter.traits.healing)


def rest_a_day(fighter: Fighter) -> None:
    if roll(fighter, recovery_check(fighter)).success:
        _mend_by_itself(fighter, 2 if "Very Rapid Healing" in fighter.traits.levels else 1)
    else:
        fighter.retell("recovery", "heals nothing on the last day")


def catch_breath(fighter: Fighter) -> None:
    fatigue.regain_fp(fighter, 1)
    fighter.tell_change(REGAINS_FP, fighter.state.fp - 1, fighter.state.fp)
    if fighter.state.fp >= fighter.fp_max:
        fighter.step("heal.rest", "Rested: back at full FP.")
    fighter.news.append("rests")


def may_wake(fighter: Fighter) -> bool:
    if fighter.state.ailing and "unconscious" in dict(fighter.state.ailing):
        return False
    return "unconscious" in fighter.state.conditions and HELD_UNDER.isdisjoint(fighter.state.conditions)


def waking_time(fighter: Fighter) -> int:
    hp = fighter.state.hp
    if fighter.state.coma:
        return COMA_CHECK
    return _hastened(fighter, FAINT if hp > 0 else HOUR if hp > -fighter.hp_max else 12 * HOUR)


def briefest_faint(fighter: Fighter) -> int:
    return _hastened(fighter, FAINT)


def _hastened(fighter: Fighter, seconds: int) -> int:
    return seconds // 60 if "Recovery" in fighter.traits.levels else seconds


def waking_check(fighter: Fighter) -> Check | None:
    if fighter.state.hp > 0:
        return None
    return death.survival(fighter, "survival") if fighter.state.coma else ht_check(fighter, "waking")


def may_sink(fighter: Fighter) -> bool:
    """Whether staying unconscious could kill."""
    return (
        fighter.state.hp <= -fighter.hp_max and "Unkillable" not in fighter.traits.levels and not fighter.traits.durable
    )


def stir(fighter: Fighter) -> None:
    """The waiting time is up."""
    check = waking_check(fighter)
    rule = "wake.positive" if check is None else "wake.zero" if fighter.state.hp > -fighter.hp_max else "wake.negative"
    success = check is None or roll(fighter, check).success
    if fighter.state.coma and check:
        if success:
            fighter.step(rule, "Lives another 12 hours, but will not wake untreated.")
            fighter.retell("waking", "lives on in a coma")
        else:
            death.die(fighter, rule, "Dies without waking.")
    elif success:
        _wake(fighter, rule)
    else:
        fighter.state.coma = may_sink(fighter)
        fighter.step(
            rule, "Does not wake, and will die unless treated." if fighter.state.coma else "Does not wake yet."
        )
        fighter.retell("waking", "sinks into a coma" if fighter.state.coma else "does not wake")


def _wake(fighter: Fighter, rule: str) -> None:
    fighter.step(rule, "Wakes up.")
    fighter.retell("waking")
    fighter.remove("unconscious", "apparently_dead")
    fighter.state.came_round, fighter.state.coma, fighter.state.wake_clock = fighter.state.hp <= 0, False, 0
