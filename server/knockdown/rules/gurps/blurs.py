"""What some events cannot tell apart in a state, so that the odds need not. See `Bout.look_ahead`."""

from collections.abc import Sequence
from functools import partial

from knockdown.engine.bout import Blurs
from knockdown.engine.wire import Event, RoundEnd, Time, TurnEnd
from knockdown.rules.gurps.fighter import Fighter
from knockdown.rules.gurps.injury import crippling
from knockdown.rules.gurps.lasting import clock, fire, healing
from knockdown.rules.gurps.state import Crippling
from knockdown.rules.gurps.wire import Attacked, Blow, Fall, Flames, Poison, TurnStart

ONLY_HARM = (Blow, Fall, Flames, Poison, TurnStart, TurnEnd, RoundEnd, Time)
"""None of these reads which arm is crippled, nor shock: time ends that before anyone rolls to put out a fire."""
SOME_PART = Crippling("", "", "permanent")


def blurs(fighter: Fighter, events: Sequence[Event]) -> Blurs:
    if not (all(type(event) in ONLY_HARM for event in events) or _is_one_burst(fighter, events)):
        return {}
    counts_legs = crippling.limb_count(fighter, "leg") > crippling.FALLS_AT_ONCE
    time_passes = any(isinstance(event, TurnEnd | RoundEnd | Time) for event in events)
    unread = ["scars", "destroyed", "shock", "shock_doubled", "late_shock", "late_shock_doubled"]
    if not any(isinstance(event, TurnStart) for event in events):
        unread.append("off_balance")
    unread += _silent_clocks(fighter, events)
    return {**dict.fromkeys(unread, _nothing), "crippled": partial(_cripplings, counts_legs, time_passes)}


def _silent_clocks(fighter: Fighter, events: Sequence[Event]) -> list[str]:
    """Those that cannot strike in all the time there is, so it makes no odds on which second they began."""
    seconds = sum(event.seconds if type(event) is Time else type(event) in (TurnEnd, RoundEnd) for event in events)
    periods = {  # the end of a rage can put a minute on these two at once
        "mortal_clock": clock.MORTAL_WOUND.period - healing.MINUTE,
        "wake_clock": healing.briefest_faint(fighter) - healing.MINUTE,
        "burned": fire.BURNS_OUT,
    }
    return [name for name, period in periods.items() if getattr(fighter.state, name) + seconds < period]


def _is_one_burst(fighter: Fighter, events: Sequence[Event]) -> bool:
    """Its defense comes before any wound. A parry would not do: its fumble comes after them, and reads the arms."""
    is_shot = len(events) == 1 and type(events[0]) is Attacked and events[0].by == "bullet"
    return is_shot and not fighter.state.crippled


def _nothing(_: int) -> int:
    return 0


def _cripplings(counts_legs: bool, time_passes: bool, crippled: tuple[Crippling, ...]) -> tuple[Crippling, ...]:
    """Those that may mend matter. Of those that are counted only the part does, and of the rest that there is one."""
    counted = ("eye", "leg", "foot") if counts_legs else ("eye",)
    if time_passes and any(each.duration not in ("unrolled", "permanent") for each in crippled):
        return crippled
    parts = sorted((each.part, each.role) for each in crippled if each.role in counted)
    return tuple(Crippling(*each, "permanent") for each in parts) or (SOME_PART,) * bool(crippled)
