"""Death checks, mortal wounds and the traits that change them (B419, B423)."""

from knockdown.engine.wire import Modifier
from knockdown.rules.gurps import points
from knockdown.rules.gurps.fighter import STUNS, Fighter
from knockdown.rules.gurps.injury import consciousness, items, stun
from knockdown.rules.gurps.success import Check, Verdict, ht_check, roll, with_criticals

LAST_CHECK, CERTAIN_DEATH, DESTRUCTION = 4, 5, 10  # multiples of HP below zero
NO_LINES = range(0)
REMAINS = ("hp", "fp", "held", "gear", "worn", "crippled", "scars", "destroyed")


def die(fighter: Fighter, rule: str, text: str) -> None:
    _succumb(fighter, rule, text)
    note_destruction(fighter)


def _succumb(fighter: Fighter, rule: str, text: str) -> None:
    """A failed death check, which comes at too many HP for the body to be destroyed."""
    fighter.step(rule, text)
    items.drop_all(fighter)
    lay_out(fighter)
    for topic in ("shock", "death", "lingering", "waking", "bleeding", "conscious", *STUNS) * fighter.explaining:
        fighter.retell(topic)


def lay_out(fighter: Fighter) -> None:
    """Death replaces every other condition, and stops every clock."""
    fighter.state = fighter.state.with_only(REMAINS)
    fighter.state.conditions = ("dead",)


def note_destruction(fighter: Fighter) -> None:
    if fighter.state.hp <= -DESTRUCTION * fighter.hp_max and not fighter.state.destroyed:
        fighter.state.destroyed = True
        fighter.step("death.destroyed", "At -10 x HP the body is destroyed.")
        fighter.tell("'s body is destroyed")


def outright(fighter: Fighter, injury: int, deadly: bool) -> bool:
    """Deaths that need no roll. `deadly`: the blow is of a kind that can kill the supernaturally durable."""
    hp, traits = fighter.state.hp, fighter.traits
    if hp > 0:
        return False
    if "Unkillable" in traits.levels:
        return hp <= -DESTRUCTION * fighter.hp_max and _unmade(fighter)
    if traits.durable and injury >= DESTRUCTION * fighter.hp_max:
        die(fighter, "trait.supernatural-durability", "One blow of 10 x HP kills even the supernaturally durable.")
    elif hp <= -CERTAIN_DEATH * fighter.hp_max and (deadly or not traits.durable):
        die(fighter, "death.automatic", "At -5 x HP: dead, with no roll.")
    else:
        return False
    return True


def _unmade(fighter: Fighter) -> bool:
    if fighter.traits.levels["Unkillable"] == 1:
        die(fighter, "trait.unkillable", "At -10 x HP even Unkillable 1 dies.")
    else:
        fighter.step("trait.unkillable", "At -10 x HP: out until the body has regrown.")
        fighter.add("regrowing")
        consciousness.pass_out(fighter)
    return True


def lines_crossed(fighter: Fighter, injury: int) -> range:
    """The multiples of -HP that the injury just taken has reached, and that call for a roll. 0 HP is the first."""
    hp = fighter.state.hp
    if hp > 0:
        return NO_LINES
    first = 0 if fighter.options.consciousness_timing == "immediate_and_turn_start" else 1
    return range(max(first, -(hp + injury) // fighter.hp_max + 1), min(LAST_CHECK, -hp // fighter.hp_max) + 1)


def face(fighter: Fighter, lines: range, deadly: bool = False) -> None:
    """A death check for each line below 0 HP, and then the roll to stay conscious."""
    for multiple in lines:
        if multiple and (fighter.has("dead") or not check(fighter, multiple, deadly)):
            break
    if 0 in lines:
        consciousness.stay_conscious(fighter)


def lose_slowly(fighter: Fighter, injury: int, cause: str) -> None:
    """HP lost to bleeding or fatigue: no shock and no knockdown, but they can kill."""
    before = fighter.state.hp
    fighter.step("fp.injury", f"Loses {injury} HP: {before} to {before - injury}.")
    fighter.tell_change(f"loses {{amount}} HP to {cause} (HP {{change}})", before, before - injury)
    points.lose_hp(fighter, injury)
    if fighter.state.hp <= 0 and not (outright(fighter, 0, False) or fighter.has("dead")):
        face(fighter, lines_crossed(fighter, before - fighter.state.hp))


def survival(fighter: Fighter, purpose: str) -> Check:
    levels = fighter.traits.levels
    check = ht_check(fighter, purpose)
    if "Hard to Kill" in levels:
        check.modifiers.append(Modifier("Hard to Kill", levels["Hard to Kill"]))
    if fighter.has("berserk"):
        check.modifiers.append(consciousness.BERSERK)
    if "Easy to Kill" in levels:
        room = check.base + sum(modifier.value for modifier in check.modifiers) - 3
        check.modifiers.append(Modifier("Easy to Kill", -min(levels["Easy to Kill"], max(0, room))))
    return check


def _reading(result: Verdict) -> str:
    if result.success:
        return "collapse" if result.narrow else "lives"
    return "dead" if result.margin >= 3 else "critical" if result.critical else "mortal"


def _with_a_spark(result: Verdict) -> tuple[str, bool]:
    return _reading(result), result.critical and not result.success


def explode(fighter: Fighter, rule: str) -> None:
    blast = f"6dx{max(1, fighter.hp_max // 10)} cr ex"
    fighter.state.hp = min(fighter.state.hp, -DESTRUCTION * fighter.hp_max)
    fighter.tell(f"explodes ({blast})", "explodes")
    fighter.warn(f"The body explodes. Apply {blast} to those nearby.", "left_to_the_gm")
    die(fighter, rule, f"Explodes, for {blast}.")


def check(fighter: Fighter, multiple: int, deadly: bool = False) -> bool:
    """Returns False if this combatant makes no death checks."""
    levels = fighter.traits.levels
    if "Unkillable" in levels:
        fighter.step("trait.unkillable", "Unkillable: no death check.")
        return False
    if fighter.traits.durable and not deadly:
        fighter.step("trait.supernatural-durability", "Supernatural Durability: no death check.")
        return False
    if "Fragile (Unnatural)" in levels:
        _succumb(fighter, "trait.fragile-unnatural", "Fragile (Unnatural): fails the death check and dies.")
        return True
    fighter.step("death.check", f"At -{multiple} x HP: a death check.")
    result = roll(
        fighter,
        survival(fighter, "death"),
        _with_a_spark if fighter.has("on_fire") else _reading,
        multiple,
        levels.get("Hard to Kill", 0),
    )
    if _reading(result) == "lives":
        fighter.step("death.check", "Survives.")
        fighter.retell("death", f"survives the death check at -{multiple} x HP")
    elif result.success:
        fighter.step("death.hard-to-kill", "Saved only by Hard to Kill: collapses, and seems dead.")
        fighter.retell("death", f"survives the death check at -{multiple} x HP only by Hard to Kill")
        fighter.add("apparently_dead")
        consciousness.pass_out(fighter)
    else:
        fighter.retell("death")
        fighter.tell(f"fails the death check at -{multiple} x HP")
        _fail(fighter, result)
    return True


def _fail(fighter: Fighter, result: Verdict) -> None:
    outcome, failed = _reading(result), f"Failed by {result.margin}"
    if "Fragile (Explosive)" in fighter.traits.levels and outcome == "dead":
        explode(fighter, "trait.fragile-explosive")
    elif "Fragile (Flammable)" in fighter.traits.levels and fighter.has("on_fire") and result.critical:
        explode(fighter, "trait.fragile-flammable")
    elif "Fragile (Brittle)" in fighter.traits.levels:
        _succumb(fighter, "trait.fragile-brittle", f"{failed}. Brittle: shatters.")
        fighter.state.destroyed = True
    elif outcome == "dead":
        _succumb(fighter, "death.fail", f"{failed}: dead.")
    elif outcome == "critical" and fighter.options.death_critical_kills:
        _succumb(fighter, "death.critical", "A critical failure: dead.")
    elif fighter.has("mortally_wounded"):
        _succumb(fighter, "death.mortal", f"{failed} while mortally wounded: dead.")
    else:
        fighter.step("death.mortal", f"{failed}: mortally wounded.")
        fighter.add("mortally_wounded", "prone")
        fighter.state.mortal_clock = 0
        stun.clear(fighter)
        if fighter.options.mortal_wound_unconscious:
            consciousness.pass_out(fighter)


def linger(fighter: Fighter) -> None:
    """Another half hour with a mortal wound."""
    success, critical = with_criticals(roll(fighter, survival(fighter, "mortal_wound"), with_criticals))
    if not success:
        die(fighter, "death.mortal.linger", "Dies of the mortal wound.")
    elif critical:
        fighter.step("death.mortal.linger", "Pulls through: no longer mortally wounded, but still out.")
        fighter.retell("lingering", "pulls through the mortal wound")
        fighter.remove("mortally_wounded")
        consciousness.pass_out(fighter)
    else:
        fighter.step("death.mortal.linger", "Lingers for another half hour.")
        fighter.retell("lingering", "clings to life")
