"""Time out of a fight: what ends at once, and the rolls against stun that no turn calls for."""

from knockdown.engine.names import span
from knockdown.engine.stages import Next, counts_down, in_order, then
from knockdown.engine.wire import Time
from knockdown.rules.gurps.combat import maneuvers
from knockdown.rules.gurps.fighter import Fighter
from knockdown.rules.gurps.injury import shock, stun
from knockdown.rules.gurps.lasting import clock, fire
from knockdown.rules.gurps.lasting.healing import MINUTE


def time(fighter: Fighter, event: Time) -> Next:
    if fighter.has("dead") or not event.seconds:
        return None
    if fighter.explaining and not fighter.time_told:
        fighter.tell(
            f"{'lies for' if fighter.is_out() else 'rests for' if event.rest else 'waits'} {span(event.seconds)}"
        )
    state = fighter.state
    stun.raise_guard(fighter)
    state.in_turn = state.idle = state.off_balance = state.roll_skipped = False
    state.fresh_stuns, state.recent_injury = (), 0
    shock.end(fighter)
    maneuvers.stand_down(fighter)
    if event.rest and fighter.traits.unhealing and state.hp < fighter.hp_max:
        fighter.step("trait.unhealing", "Unhealing: rest restores no HP.")
        fighter.tell("does not heal by resting")
    return _wait(fighter, event.seconds, event.rest)


@counts_down
def _wait(fighter: Fighter, seconds: int, rest: bool) -> Next:
    """Fire and poison can stun, and the stunned cannot fight a fire, so the two go forward together."""
    if not seconds or fighter.has("dead"):
        return None
    strikes = clock.next_blow(fighter)
    calm = seconds if strikes is None else min(seconds, max(0, strikes - 1))
    if calm >= MINUTE:
        stun.wear_off(fighter)  # with no rolls, since the stun ends however they fall
    if calm == seconds:
        last = fighter.ends_with_a_wait and not (rest or fighter.traits.regenerates_in)  # healing shortens a faint
        return in_order(then(_shake_off, seconds), then(clock.advance, seconds, rest=rest, lull=True, last=last))
    if fighter.merging and fighter.has("on_fire"):
        fighter.ticks_left = min(seconds, fire.BURNS_OUT - fighter.state.burned)
    return in_order(
        then(_shake_off, calm) if calm else None,
        then(clock.advance, calm + 1, rest=rest, lull=True),
        then(_get_over_it),
        then(_wait, seconds - calm - 1, rest),
    )


def _get_over_it(fighter: Fighter) -> Next:
    """The end of a second that brought a blow. Out of a fight no turn comes to end its shock."""
    state = fighter.state
    state.shock = state.shock_doubled = state.late_shock = state.late_shock_doubled = state.recent_injury = 0
    fighter.retell("shock")
    return _shake_off(fighter, 1)


def _shake_off(fighter: Fighter, seconds: int) -> Next:
    """A roll each second, until the stun has lasted a minute."""
    if not seconds or not fighter.is_stunned():
        return None
    fighter.state.stun_clock += 1
    stun.recover(fighter, None)
    if fighter.state.stun_clock >= MINUTE:
        stun.wear_off(fighter)
    return then(_shake_off, seconds - 1)
