"""What some events cannot tell apart in a state, so that the odds need not. See `Bout.look_ahead`."""

from collections.abc import Sequence
from functools import partial

from knockdown.engine.bout import Blurs
from knockdown.engine.wire import Event, RoundEnd, Time, TurnEnd
from knockdown.rules.gurps.fighter import Fighter
from knockdown.rules.gurps.injury import crippling
from knockdown.rules.gurps.state import Crippling
from knockdown.rules.gurps.wire import Attacked, Blow, Fall, Flames, Poison, TurnStart

ONLY_HARM = (Blow, Fall, Flames, Poison, TurnStart, TurnEnd, RoundEnd, Time)
"""None of these reads which arm is crippled, nor shock: time ends that before anyone rolls to put out a fire."""
SOME_PART = Crippling("", "", "permanent")


def blurs(fighter: Fighter, events: Sequence[Event]) -> Blurs:
    found: Blurs = {"scars": _nothing}
    # A defense reads the state as it came, so only a fighter who came with nothing to blur may be attacked.
    unmarked = not fighter.state.crippled and len(events) == 1
    if all(type(event) in ONLY_HARM or (type(event) is Attacked and unmarked) for event in events):
        found |= dict.fromkeys(("shock", "shock_doubled", "late_shock", "late_shock_doubled"), _nothing)
        found["crippled"] = partial(_cripplings, crippling.limb_count(fighter, "leg") > crippling.FALLS_AT_ONCE)
    return found


def _nothing(_: int) -> int:
    return 0


def _cripplings(counts_legs: bool, crippled: tuple[Crippling, ...]) -> tuple[Crippling, ...]:
    """Those that may mend matter, and those that are counted. Of the rest, all that matters is that there is one."""
    counted = ("eye", "leg", "foot") if counts_legs else ("eye",)
    if any(each.duration not in ("unrolled", "permanent") for each in crippled):
        return crippled
    kept = tuple(each for each in crippled if each.role in counted)
    return kept if kept == crippled else (*kept, SOME_PART)
