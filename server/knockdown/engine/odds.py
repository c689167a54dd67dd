"""The odds of some events, from the rules themselves: exact, or if that is too much work and it is allowed, sampled."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from contextlib import suppress
from copy import copy
from math import gcd
from typing import Any

from msgspec.structs import replace

from knockdown.engine.bout import Bout
from knockdown.engine.budget import Budget
from knockdown.engine.errors import OVER_LIMIT, KnockdownError, invalid
from knockdown.engine.limits import MAX_ODDS_WORK
from knockdown.engine.resolve import apply_events
from knockdown.engine.ruleset import STEP, Job, Ruleset, event_names
from knockdown.engine.sampling import Sample
from knockdown.engine.source import warn_of_unused
from knockdown.engine.stages import then
from knockdown.engine.throws import EveryThrow, TooManyFacesError, TooMuchWorkError
from knockdown.engine.walk import Walk
from knockdown.engine.wire import Odds, Sampled
from knockdown.engine.worlds import INJURY, SLOT, Fields, Spread

Ending = tuple[tuple[str, ...], int, int]
"""Conditions, injury, and the ways to come to them."""


def odds(ruleset: Ruleset, request: Any) -> Job[Odds]:
    source = EveryThrow(request.given)
    bout, budget = ruleset.begin(request, source), Budget(source, MAX_ODDS_WORK)
    try:
        return (yield from _exact(ruleset, request, bout, budget))
    except TooMuchWorkError as error:
        refusal = too_much(f"events[{bout.index}]", error, budget.most)
    sample = getattr(request, "sample", None)
    if sample:
        return (yield from _sampled(ruleset, request))
    if sample is None and (plainer := bout.plainer(request)):
        with suppress(TooMuchWorkError):
            return (yield from _leaving_out(ruleset, *plainer))
    raise refusal


def _leaving_out(ruleset: Ruleset, request: Any, left_out: str) -> Job[Odds]:
    """A program written before there was `sample` must still get the answer that it got then."""
    source = EveryThrow(request.given)
    bout, why = ruleset.begin(request, source), f"These odds leave out {left_out}, which would take too long to count."
    bout.warn(f"{why} Send `sample: true` for an estimate that leaves nothing out.", "left_out", why)
    return (yield from _exact(ruleset, request, bout, Budget(source, MAX_ODDS_WORK)))


def _exact(ruleset: Ruleset, request: Any, bout: Bout[Any], budget: Budget) -> Job[Odds]:
    events = [replace(event, id=None) if event.id is not None else event for event in request.events]
    walk, spread, source = Walk(bout, budget, bout.look_ahead(events)), Spread({0: 1}), budget.source
    to_come: dict[object, int] = defaultdict(int)
    for event in events:
        to_come[event] += 1
    for index, (name, event) in enumerate(zip(event_names(request.events), events, strict=True)):
        budget.encores = to_come[event] = to_come[event] - 1
        if handler := ruleset.handlers.get(type(event)):
            bout.index, bout.event, keyed = index, name, source.gives_under(name)
            began = budget.spent
            spread = yield from walk.through(spread, then(handler, event), name if keyed else None)
            budget.foresee(budget.spent - began, 0)
            spread = spread.without(walk.fields["rolled"].mask) if keyed else spread
            yield
    if source.given:
        warn_of_unused(bout, source.given, list(source.met))
    return tally(bout, endings(walk.fields, spread), 6**spread.power)


def _sampled(ruleset: Ruleset, request: Any) -> Job[Odds]:
    sample = Sample(request.given, request.seed)
    bout = ruleset.begin(request, sample)
    start, names, bout.explaining = bout.state, list(event_names(request.events)), False
    seen: Counter[tuple[tuple[str, ...], int]] = Counter()
    while sample.next_run():
        bout.state, bout.injury, bout.news, bout.wounds, bout.sends = copy(start), 0, [], [], ()
        for pause in apply_events(ruleset, bout, request.events, names):
            if pause is not STEP:
                sample.pause()
                yield
        seen[bout.state.conditions, bout.injury] += 1
        sample.work += len(names)
        if sample.runs % 10 == 0:
            yield
    warn_of_unused(bout, sample.given, list(sample.met))
    return tally(bout, [(*ending, runs) for ending, runs in seen.items()], sample.runs, sample.as_told())


def too_much(field: str, error: TooMuchWorkError, budget: int) -> KnockdownError:
    if isinstance(error, TooManyFacesError):
        why, narrower = "count every face of a roll with too many dice", "put that roll in `given`"
    else:
        why = f"look set to pass the budget of {budget:,} steps"
        narrower = "name the location, use fewer dice, put some rolls in `given`, or send fewer events or less time"
    problem = f"the exact odds {why}. Send `sample: true` for an estimate, or narrow the question: {narrower}."
    return invalid(field, problem, OVER_LIMIT)


def endings(fields: Fields, spread: Spread, scale: int = 1) -> Iterable[Ending]:
    held, shift = fields["conditions"].values, fields["conditions"].shift
    return [(held[world >> shift & SLOT], world & INJURY, ways * scale) for world, ways in spread.worlds.items()]


def tally(bout: Bout[Any], ended: Iterable[Ending], whole: int, sampled: Sampled | None = None) -> Odds:
    by_conditions: dict[tuple[str, ...], int] = defaultdict(int)
    injury: dict[int, int] = defaultdict(int)
    for held, amount, ways in ended:
        by_conditions[held] += ways
        injury[amount] += ways
    outcomes = dict.fromkeys(("up", "stunned", "unconscious", "dead"), 0)
    conditions: dict[str, int] = defaultdict(int)
    for held, ways in by_conditions.items():
        bout.state.conditions = held
        outcomes[bout.outcome()] += ways
        for name in held:
            conditions[name] += ways
    return Odds(
        outcomes={name: _fraction(ways, whole) for name, ways in outcomes.items()},
        unresolved=_fraction(whole - sum(outcomes.values()), whole),
        conditions={name: _fraction(ways, whole) for name, ways in sorted(conditions.items())},
        injury={str(amount): _fraction(ways, whole) for amount, ways in sorted(injury.items())},
        warnings=bout.warnings,
        notices=bout.notices(),
        sampled=sampled,
    )


def _fraction(ways: int, whole: int) -> str:
    """As `Fraction` prints it, which would take a tenth of the time of one blow's odds."""
    common = gcd(ways, whole)
    return str(ways // common) if common == whole else f"{ways // common}/{whole // common}"
