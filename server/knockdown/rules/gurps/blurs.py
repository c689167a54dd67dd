"""What some events cannot tell apart in a state, so that the odds need not. See `Bout.look_ahead`."""

from collections.abc import Sequence
from functools import partial

from knockdown.engine.bout import Blurs
from knockdown.engine.wire import Event, RoundEnd, Time, TurnEnd
from knockdown.rules.gurps.body import PLACES
from knockdown.rules.gurps.fighter import Fighter
from knockdown.rules.gurps.injury import crippling
from knockdown.rules.gurps.lasting import clock, fire, healing
from knockdown.rules.gurps.state import Crippling
from knockdown.rules.gurps.wire import Attacked, Blow, Fall, Flames, Poison, TurnStart

ONLY_HARM = frozenset((Blow, Fall, Flames, Poison, TurnStart, TurnEnd, RoundEnd, Time))
"""None of these reads which arm is crippled, nor shock: time ends that before anyone rolls to put out a fire."""
UNREAD_BY_HARM = ("scars", "destroyed", "shock", "shock_doubled", "late_shock", "late_shock_doubled")
SOME_PART = Crippling("", "", "permanent")
AN_ARM = dict.fromkeys(("arm", "hand"), PLACES["right_arm"])
A_LEG = dict.fromkeys(("leg", "foot"), PLACES["right_leg"])


def look_ahead(fighter: Fighter, events: Sequence[Event]) -> Blurs:
    """Also tells the fighter what the rules may pass over."""
    kinds, state = [type(event) for event in events], fighter.state
    fighter.ends_with_a_wait = kinds.count(Time) == 1 and kinds[-1] is Time
    fighter.reels_by_the_rules = fighter.has("reeling") == (3 * state.hp < fighter.hp_max)
    is_burst = _is_one_burst(fighter, events)
    if not (is_burst or ONLY_HARM.issuperset(kinds)):
        return {}
    counts_legs = crippling.limb_count(fighter, "leg") > crippling.FALLS_AT_ONCE
    time_passes = not {TurnEnd, RoundEnd, Time}.isdisjoint(kinds)
    fighter.unread = {*UNREAD_BY_HARM, *["off_balance"] * (TurnStart not in kinds), *_silent_clocks(fighter, events)}
    if not time_passes:  # or it would matter whether a limb that is mending is the very one that is hit
        fighter.limbs_alike = (AN_ARM if is_burst or not state.held else {}) | ({} if counts_legs else A_LEG)
    if kinds[:1] == [Blow] and events[0] not in events[1:]:
        fighter.opener = events[0]
    found: Blurs = dict.fromkeys(sorted(fighter.unread), _nothing)
    if is_burst:  # only its defense reads the hands, so whatever the hits do to them is undone
        held, gear = state.held, state.gear
        found |= {"held": lambda _: held, "gear": lambda _: gear}
    return found | {"crippled": partial(_cripplings, counts_legs, time_passes)}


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
