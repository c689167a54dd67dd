"""Rounds and time passing, dying, first aid and healing."""

from knockdown.engine.dice import TWO_DICE
from knockdown.engine.names import counted, label_of
from knockdown.engine.stages import Next, counts_down, then
from knockdown.engine.wire import Event, Time
from knockdown.engine.working import outcome_text
from knockdown.rules.d6.victim import STUN_COUNTS_FOR, Victim
from knockdown.rules.d6.wire import Heal, Stuns, Treat
from knockdown.rules.d6.wounds import MODERATE, TEN_DICE, passes, stay_out, tell_check, time_out

EASY = 10
MEDICINE = {"wounded": 15, "severely_wounded": 15, "incapacitated": 20, "mortally_wounded": 30}


class GetUp(Event, frozen=True, tag="get_up"):
    """Only a fight sends this, so it is not on the wire."""


def get_up(v: Victim, _: GetUp) -> None:
    v.remove("prone")


def _roll_to_live(v: Victim) -> None:
    state = v.state
    state.dying_for, state.spare_seconds = state.dying_for + 1, 0
    if v.classic:
        roll = v.check("dying", TWO_DICE, state.dying_for, high=True)
        v.step(v.chart, outcome_text(roll))
        tell_check(v, roll)
        lives = roll.success
    else:
        lives = passes(v, "dying", "D6-B5", v.con, state.dying_for)
    if not lives:
        v.set_level("dead")


def _pass(v: Victim, seconds: int, rounds: int, rest: bool) -> None:
    state, stuns = v.state, len(v.state.stuns)
    state.stun_rounds, state.felled = max(0, state.stun_rounds - rounds), False
    if not state.stun_rounds and v.switch("stunned", False):
        v.step("D6-B5", "The stun wears off.")
        v.tell("recovers from stun")
    state.rested = min(60, state.rested + seconds) if rest and state.stuns else 0
    state.stuns = () if state.rested == 60 else tuple(left - seconds for left in state.stuns if left > seconds)
    if not state.stuns:
        state.rested = 0
    _tell_stuns(v, stuns)
    if state.level == "stunned" and not state.stuns and not state.stun_rounds:
        v.step("D6-B6", "No stun counts any longer: Healthy.")
        v.set_level("healthy")
        v.tell("is healthy again")
    if v.may_wake() and seconds:
        state.wake_in = max(0, state.wake_in - seconds)
        if not state.wake_in:
            _wake(v, "D6-R18")


def _tell_stuns(v: Victim, before: int) -> None:
    now = len(v.state.stuns)
    if now != before:
        v.tell(f"has {counted(now, 'stun') if now else 'no stuns'} counted (was {before})")


def _wake(v: Victim, rule: str) -> None:
    if v.switch("unconscious", False):
        v.step(rule, "Wakes up.")
        v.tell("wakes up")
    v.state.wake_in = 0


@counts_down
def _linger(v: Victim, seconds: int) -> Next:
    if not v.rolls_to_live():
        return None
    left = max(0, v.dying_period() - v.state.spare_seconds)
    if seconds < left:
        v.state.spare_seconds += seconds
        return None
    _roll_to_live(v)
    return then(_linger, seconds - left)


def round_end(v: Victim, _: object) -> None:
    if v.rolls_to_live():
        _linger(v, v.options.round_seconds)
    if not v.has("dead"):
        _pass(v, v.options.round_seconds, 1, rest=False)


def combat_end(v: Victim, _: object) -> None:
    if not v.has("dead"):
        _pass(v, 0, v.state.stun_rounds, rest=False)


def time(v: Victim, event: Time) -> Next:
    if v.has("dead") or not event.seconds:
        return None
    rounds, spare = divmod(v.state.stun_seconds + event.seconds, v.options.round_seconds)
    v.state.stun_seconds = spare if rounds < v.state.stun_rounds else 0
    _pass(v, event.seconds, rounds, event.rest)
    return then(_linger, event.seconds)


def _improve(v: Victim, levels: int) -> None:
    state, old = v.state, v.state.level
    box = max(0, v.box() - levels)
    if box == v.box():
        return
    level = v.track[box]
    v.step("D6-B8", f"{label_of(old)} improves {'but stays' if level == old else 'to'} {label_of(level)}.")
    v.news.append("heals")
    v.mark(box)
    v.tell_level(old)
    if level == old:
        v.tell(f"heals a box but is still {level}")
    if level == "healthy":
        state.stuns, state.stun_rounds = (), 0
        v.remove("stunned")
    elif level == "stunned" and not state.stuns:
        state.stun_rounds = max(1, state.stun_rounds)  # so that the level passes with the round
    if level == "incapacitated" and v.has("unconscious"):
        stay_out(v, TEN_DICE)
        v.tell(f"stays unconscious{time_out(v)}")
    elif old in ("incapacitated", "mortally_wounded"):
        _wake(v, "D6-B8")


def heal(v: Victim, event: Heal) -> None:
    if not v.has("dead"):
        _improve(v, event.levels)


def recount(v: Victim, event: Stuns) -> None:
    if v.has("dead"):
        return
    state, stuns = v.state, len(v.state.stuns)
    if v.classic:
        newest = state.stuns[max(0, len(state.stuns) - event.count) :]
        state.stuns = newest + (STUN_COUNTS_FOR,) * (event.count - len(newest))
    _tell_stuns(v, stuns)
    if event.fresh:
        v.stun()


def treat(v: Victim, event: Treat) -> None:
    if v.has("dead"):
        return
    level = v.state.level
    rule = "D6-B8" if event.medicine else "D6-B6"
    difficulty = MEDICINE.get(level, EASY) if event.medicine else MODERATE if level == "incapacitated" else EASY
    care = "medical care" if event.medicine else "first aid"
    rolled = "" if event.total is None else f" ({event.total} against {difficulty})"
    if event.total is not None and event.total < difficulty:
        v.step(rule, f"The medic's {event.total} misses the difficulty of {difficulty}.")
        v.tell(f"'s {care} fails{rolled}", "'s treatment fails")
    elif level == "mortally_wounded" and not event.medicine:
        v.step(rule, "First aid cannot help the mortally wounded: they need medicine.")
        v.tell("'s first aid fails: the mortally wounded need medicine", "'s treatment fails")
    else:
        v.tell(f"gets {care}{rolled}", "is treated")
        _improve(v, int(event.medicine))
        if level != "mortally_wounded":
            _wake(v, rule)
