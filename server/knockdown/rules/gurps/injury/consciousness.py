"""Staying conscious at 0 HP (B419)."""

from collections.abc import Iterator

from knockdown.engine.wire import Due, Modifier
from knockdown.rules.gurps.fighter import Fighter
from knockdown.rules.gurps.injury import items, stun
from knockdown.rules.gurps.success import Check, attempt, ht_check, owed
from knockdown.rules.gurps.wire import Defend

BERSERK = Modifier("berserk", 4)


def pass_out(fighter: Fighter) -> None:
    if not fighter.has("unconscious"):
        fighter.add("unconscious", "prone")
        fighter.state.wake_clock = 0
    fighter.state.roll_skipped = fighter.state.came_round = fighter.state.fainted = False
    stun.clear(fighter)
    items.drop_all(fighter)


def depth_penalty(fighter: Fighter) -> list[Modifier]:
    multiples = -fighter.state.hp // fighter.hp_max
    return [Modifier(f"at -{multiples} x HP", -multiples)] if multiples > 0 else []


def at_risk(fighter: Fighter) -> bool:
    state = fighter.state
    return state.hp <= 0 and not (
        state.came_round or fighter.traits.durable or fighter.is_out() or "dead" in state.conditions
    )


def _check(fighter: Fighter) -> Check:
    raging = [BERSERK] if fighter.has("berserk") else []
    return ht_check(fighter, "consciousness", *fighter.traits.subdue, *raging, *depth_penalty(fighter))


def stay_conscious(fighter: Fighter, rule: str = "conscious.roll", may_rest: bool = False) -> None:
    """With `may_rest`, the player may Do Nothing instead of rolling."""
    if not at_risk(fighter):
        return
    result = attempt(fighter, _check(fighter), choices=("do_nothing",) if may_rest else ())
    if result is None:
        fighter.state.idle = True
        skip(fighter)
    elif result.success:
        fighter.step(rule, "Stays conscious.")
        fighter.retell("conscious", "stays conscious")
    else:
        fighter.step(rule, "Falls unconscious.")
        pass_out(fighter)


def skip(fighter: Fighter) -> None:
    if at_risk(fighter):
        fighter.state.roll_skipped = True
        fighter.step("conscious.do-nothing", "Does nothing, so needs no roll to stay conscious unless defending.")
        why = "is stunned and " if fighter.is_stunned() else ""
        fighter.retell("conscious", f"{why}does nothing, so needs no roll to stay conscious")


def defend(fighter: Fighter, _: Defend | None) -> None:
    if fighter.state.roll_skipped:
        fighter.state.roll_skipped = False
        stay_conscious(fighter, "conscious.defense")


def due(fighter: Fighter) -> Iterator[Due]:
    if at_risk(fighter):
        if fighter.state.roll_skipped:
            defending = owed(fighter, _check(fighter), "defend")
            defending.text = "Stay conscious to defend"
            yield defending
        if not fighter.is_stunned() and not fighter.state.off_balance:
            yield owed(
                fighter,
                _check(fighter),
                "turn_end" if fighter.options.consciousness_timing == "turn_end" else "turn_start",
            )
