"""Time passing: each running clock strikes in turn, so one long wait equals several short ones."""

from collections.abc import Callable, Iterator
from functools import cache, partial
from typing import Literal

from msgspec import Struct

from knockdown.engine.stages import Next, counts_down, feeding, hand_on, in_order, then
from knockdown.engine.wire import Due
from knockdown.rules.gurps.combat.movement import LOW
from knockdown.rules.gurps.fighter import Fighter
from knockdown.rules.gurps.injury import crippling, death
from knockdown.rules.gurps.injury.blow import blow
from knockdown.rules.gurps.injury.threat import Caused
from knockdown.rules.gurps.lasting import afflictions, berserk, bleeding, cycles, danger, fire, healing
from knockdown.rules.gurps.lasting.healing import MINUTE
from knockdown.rules.gurps.success import owed


class Clock(Struct, frozen=True):
    """It counts up in a `field` of the state. What it strikes may be a blow."""

    field: str
    period: int
    strike: Callable[[Fighter], Caused | None]

    def left(self, fighter: Fighter) -> int:
        elapsed: int = getattr(fighter.state, self.field)
        return max(0, self.period - elapsed)

    def run(self, fighter: Fighter, seconds: int) -> None:
        setattr(fighter.state, self.field, getattr(fighter.state, self.field) + seconds)

    def ring(self, fighter: Fighter) -> Caused | None:
        setattr(fighter.state, self.field, 0)
        return self.strike(fighter)


class Timers(Struct, frozen=True):
    """Several of one kind, each counting down by itself."""

    left: Callable[[Fighter], int]
    run: Callable[[Fighter, int], None]
    ring: Callable[[Fighter], Caused | None]


class Fire(Clock, frozen=True):
    """The seconds are counted here and not as it strikes, so that the odds can treat all but the last alike."""

    def run(self, fighter: Fighter, seconds: int) -> None:
        fighter.state.fire_clock += seconds
        fighter.state.burned += seconds


@cache
def _fire(lull: bool, burns_out: bool) -> Fire:
    return Fire("fire_clock", 1, partial(fire.burn, lull=lull, burns_out=burns_out))


CYCLES = Timers(cycles.seconds_left, cycles.pass_time, cycles.strike)
AFFLICTIONS = Timers(afflictions.seconds_left, afflictions.pass_time, afflictions.wear_off)
BLEEDING = Clock("bleed_clock", 60, bleeding.bleed)
MORTAL_WOUND = Clock("mortal_clock", 30 * 60, death.linger)
BREATH = Clock("breath_clock", 10 * 60, healing.catch_breath)
RECOVERY = Clock("rest_clock", crippling.DAY, healing.rest_a_day)


def _calm_down(fighter: Fighter) -> None:
    """The minute counts towards any wait that the end of the rage begins, such as the wait to wake."""
    before = {clock.field for clock in running(fighter)}
    berserk.end(fighter)
    for clock in running(fighter):
        if clock.field not in before:
            setattr(fighter.state, clock.field, MINUTE)


RAGE = Clock("rage_clock", MINUTE, _calm_down)


def _waking(fighter: Fighter) -> Clock:
    return Clock("wake_clock", healing.waking_time(fighter), healing.stir)


def running(fighter: Fighter, rest: bool = False) -> list[Clock]:
    conditions = fighter.state.conditions
    clocks = [BLEEDING] if "bleeding" in conditions else []
    if "mortally_wounded" in conditions:
        clocks.append(MORTAL_WOUND)
    elif "unconscious" in conditions and "wake_clock" not in fighter.unread and healing.may_wake(fighter):
        clocks.append(_waking(fighter))
    if (rest or "collapsed" in conditions) and fighter.state.fp < fighter.fp_max:
        clocks.append(BREATH)
    if rest and healing.can_heal(fighter) and "mortally_wounded" not in conditions and not fighter.traits.unhealing:
        clocks.append(RECOVERY)
    return clocks


def harming(fighter: Fighter, lull: bool = False) -> list[Clock | Timers]:
    """In a turn these strike first, and in this order."""
    state = fighter.state
    clocks: list[Clock | Timers] = []
    if "on_fire" in state.conditions:
        clocks.append(_fire(lull, state.burned + 1 >= fire.BURNS_OUT))
    if state.cycles:
        clocks.append(CYCLES)
    if fighter.traits.regenerates_in and healing.can_heal(fighter):
        clocks.append(Clock("regen_clock", fighter.traits.regenerates_in, healing.regenerate))
    return [*clocks, AFFLICTIONS] if state.ailing else clocks


UNTIMED = LOW | {"reeling", "tired", "grappled", "stunned", "mentally_stunned"}


def is_still(fighter: Fighter) -> bool:
    """A quick way to know that a second of a fight can change nothing."""
    state = fighter.state
    mending = state.crippled or (state.gear and state.gear.pulled) or fighter.traits.regenerates_in
    return not (mending or state.cycles or state.ailing) and UNTIMED.issuperset(state.conditions)


def next_blow(fighter: Fighter) -> int | None:
    """The seconds until fire or poison strikes."""
    return 1 if fighter.has("on_fire") else cycles.seconds_left(fighter) if fighter.state.cycles else None


class Wait(Struct, frozen=True):
    """A `lull` is time out of the fight.

    If this is the `last` that the odds will see, a clock that cannot strike in it is cleared, so more states merge.
    """

    rest: bool
    lull: bool
    only: Literal["", "harm", "others"]
    last: bool


Ticking = tuple[tuple[Clock | Timers, ...], Clock | None]
"""The clocks that run, and the wait to wake if a mortal wound has stopped it, which does not clear it."""


@counts_down
def advance(
    fighter: Fighter,
    seconds: int,
    /,
    *,
    rest: bool = False,
    lull: bool = False,
    only: Literal["", "harm", "others"] = "",
    last: bool = False,
) -> Next:
    return _go_on(fighter, seconds, Wait(rest, lull, only, last))


@counts_down
def _go_on(fighter: Fighter, seconds: int, wait: Wait) -> Next:
    return _to_next_strike(fighter, seconds, wait, _ticking(fighter, wait))


def _ticking(fighter: Fighter, wait: Wait) -> Ticking | None:
    if fighter.has("dead"):
        return None
    clocks = [] if wait.only == "others" else harming(fighter, wait.lull)
    if wait.only != "harm":
        clocks += [*[RAGE] * (wait.lull and fighter.has("berserk")), *running(fighter, wait.rest)]
    return tuple(clocks), _waking(fighter) if wait.last and fighter.has("mortally_wounded") else None


def _ring_and_look(fighter: Fighter, clock: Clock | Timers, wait: Wait) -> Next:
    """Which clocks run depends on HP. Found here, apart from the time left, the odds find it once for all strikes."""
    harm = clock.ring(fighter)
    assert harm is None  # only fire and poison strike blows
    return hand_on(_ticking(fighter, wait))


@counts_down
def _to_next_strike(fighter: Fighter, seconds: int, wait: Wait, ticking: Ticking | None) -> Next:
    """Or to the end of the time."""
    if ticking is None:
        return None
    clocks, stopped = ticking
    if wait.last:
        clocks = tuple(clock for clock in clocks if _may_strike(fighter, clock, seconds))
        if stopped:
            _may_strike(fighter, stopped, seconds)
    step = min([seconds, *(clock.left(fighter) for clock in clocks)])
    for clock in clocks:
        clock.run(fighter, step)
    if wait.only != "harm":
        crippling.mend(fighter, step)
    striking = next((clock for clock in clocks if not clock.left(fighter)), None)
    if striking is None:
        return None
    if striking is BLEEDING:
        fighter.ticks_left = seconds // BLEEDING.period
    if not (isinstance(striking, Fire) or striking is CYCLES):
        return feeding(then(_ring_and_look, striking, wait), _to_next_strike, seconds - step, wait)
    over = wait.only == "harm" and step == seconds and isinstance(striking, Fire) and len(clocks) == 1
    return in_order(then(_ring, striking), None if over else then(_go_on, seconds - step, wait))


def _may_strike(fighter: Fighter, clock: Clock | Timers, seconds: int) -> bool:
    """If not, it is put back to 0."""
    if isinstance(clock, Timers) or clock.left(fighter) <= seconds:
        return True
    setattr(fighter.state, clock.field, 0)
    return False


def _ring(fighter: Fighter, clock: Clock | Timers) -> Next:
    harm = clock.ring(fighter)
    return then(blow, harm.blow, harm.cause) if harm else None


def due(fighter: Fighter) -> Iterator[Due]:
    for harm in harming(fighter):
        if isinstance(harm, Fire | Timers):
            yield from (fire if isinstance(harm, Fire) else cycles if harm is CYCLES else afflictions).due(fighter)
        else:
            yield Due("recovery", "time", "Regenerate", None, harm.left(fighter))
    for clock in running(fighter):
        if clock is BLEEDING:
            soonest = clock.left(fighter) + MINUTE * (danger.losses_to_live(fighter, bleeding.WORST_LOSS) - 1)
            yield owed(
                fighter,
                bleeding.check(fighter),
                "time",
                clock.left(fighter),
                soonest if danger.can_kill(fighter) else None,
            )
        elif clock is MORTAL_WOUND:
            yield owed(
                fighter, death.survival(fighter, "mortal_wound"), "time", clock.left(fighter), clock.left(fighter)
            )
        elif clock is BREATH:
            yield Due("recovery", "time", "Regain 1 FP", None, clock.left(fighter))
        elif check := healing.waking_check(fighter):
            sinks_after = clock.left(fighter) + (0 if fighter.state.coma else healing.COMA_CHECK)
            yield owed(fighter, check, "time", clock.left(fighter), sinks_after if healing.may_sink(fighter) else None)
        else:
            yield Due("waking", "time", "Wake up", None, clock.left(fighter))
