"""Rounds ending, and time passing outside a fight."""

from knockdown.engine.names import counted
from knockdown.engine.stages import Next, counts_down, then
from knockdown.engine.wire import Time
from knockdown.rules.traveller import recovery
from knockdown.rules.traveller.consciousness import count_zeros, lose_points
from knockdown.rules.traveller.victim import Victim

REST_TO_HEAL = 3 * 24 * 3600


def _blood_to_lose(v: Victim) -> int:
    spared = 0 if v.options.bleed_lethal is True else 1
    return max(0, min(v.state.bleed, sum(v.state.stats) - spared))


def _end_round(v: Victim) -> None:
    if points := _blood_to_lose(v):
        before = v.state.stats
        v.bled = so_far, shown = v.bled[0] + points, v.bled[1] or v.shown()
        lose_points(v, points, "TR-E1", "Bleeds")
        v.retell("bleeding", f"loses {counted(so_far, 'point')} to bleeding ({v.change(shown)})")
        v.news.append("loses blood")
        count_zeros(v, before)
    state = v.state
    state.bleed, state.fresh_bleed = state.bleed + state.fresh_bleed, 0
    if state.unaware_rounds == 1:
        _notice(v)
    state.unaware_rounds = max(0, state.unaware_rounds - 1)
    if state.stun_rounds == 1:
        _end_stun(v)
    state.stun_rounds = max(0, state.stun_rounds - 1)
    if v.state.stun_rounds:
        v.tell_stun()


def _notice(v: Victim) -> None:
    state = v.state
    v.step("TR-R21", "Notices the hit.")
    v.remove("unaware")
    v.tell("notices the hit", "notices the hit")
    if state.delayed_stun and not v.has("unconscious"):
        v.add("stunned")
        state.stun_rounds = max(state.stun_rounds, min(3, state.delayed_stun) + 1)
    state.unaware_rounds = state.delayed_stun = 0
    count_zeros(v, v.full)


def _end_stun(v: Victim) -> None:
    if v.switch("stunned", False):
        v.step("TR-R16", "The stun ends.")
        v.tell("recovers from stun")
    v.drop_stun()


def round_end(v: Victim, _: object) -> None:
    if not v.has("dead"):
        was_out = v.has("unconscious")
        _end_round(v)
        _run_timers(v, v.options.round_seconds, was_out, rest=False)


def combat_end(v: Victim, _: object) -> None:
    if v.has("dead"):
        return
    if v.has("unaware"):
        _notice(v)
    _end_stun(v)
    v.state.bleed, v.state.fresh_bleed = v.state.bleed + v.state.fresh_bleed, 0


def _run_timers(v: Victim, seconds: int, was_out: bool, rest: bool) -> None:
    state = v.state
    state.aid_window = max(0, state.aid_window - seconds)
    if rest and v.may_rest_it_off() and not v.has("dead"):
        state.rested += seconds
    if was_out and v.has("unconscious"):
        waiting, state.wake_in = state.wake_in, max(0, state.wake_in - seconds)
        if not state.wake_in and not v.has("bleeding"):
            recovery.stir(v)
        elif waiting and not state.wake_in:
            v.step("TR-R23", "Cannot wake while bleeding.")
            v.tell("cannot wake while bleeding")
    if state.rested >= REST_TO_HEAL:
        recovery.mend(v, "Three days of rest")


def time(v: Victim, event: Time) -> Next:
    return then(_advance, event.seconds, event.rest)


@counts_down
def _advance(v: Victim, seconds: int, rest: bool) -> Next:
    """A round at a time while rounds matter; otherwise straight to the next timer."""
    if v.has("dead") or not seconds:
        return None
    state, was_out = v.state, v.has("unconscious")
    if _blood_to_lose(v) or state.fresh_bleed or state.stun_rounds or state.unaware_rounds:
        step = min(seconds, max(0, v.options.round_seconds - state.spare_seconds))
        state.spare_seconds += step
        if state.spare_seconds >= v.options.round_seconds:
            state.spare_seconds = 0
            _end_round(v)
    else:
        waking = [state.wake_in] if was_out and not v.has("bleeding") else []
        resting = [max(0, REST_TO_HEAL - state.rested)] if rest and v.may_rest_it_off() else []
        step = min([seconds, *waking, *resting])
    _run_timers(v, step, was_out, rest)
    return then(_advance, seconds - step, rest)
