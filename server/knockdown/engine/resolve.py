"""resolve(combatant, events, options, dice) -> the next combatant and why, or the roll it is waiting for."""

from collections.abc import Iterable, Sequence
from itertools import filterfalse
from typing import Any

from knockdown.engine.bout import Bout
from knockdown.engine.ruleset import STEP, Ruleset, SteppedJob, event_names
from knockdown.engine.source import NeedsAnswer, TableDice, warn_of_unused
from knockdown.engine.telling import tell
from knockdown.engine.wire import Done, Event, Waiting
from knockdown.engine.working import Working

STAGES_PER_PAUSE = 50


def resolve(ruleset: Ruleset, request: Any, seed: str) -> SteppedJob[Done | Waiting]:
    source = TableDice(request, seed)
    bout = ruleset.begin(request, source)
    if request.ask:
        source.check_ask(bout.PURPOSES)
    yield STEP
    try:
        yield from apply_events(ruleset, bout, request.events, event_names(request.events))
    except NeedsAnswer as pause:
        return unfinished(bout, source, pause)

    if request.given and not request.given.keys() <= source.used.keys():
        warn_of_unused(bout, request.given, list(source.used))
    now = bout.standing()
    yield STEP
    before, after = request.combatant.conditions, bout.state.conditions
    added = list(filterfalse(before.__contains__, after)) if before else [*after]
    removed = sorted(set(before).difference(after)) if before else []
    name = request.combatant.name or "The target"
    line, summary = tell(bout, name, before, source.rolls)
    return Done(  # in order, as Python builds a dict for so many names
        now.combatant,
        added,
        removed,
        now.effects,
        bout.wounds,
        source.rolls,
        bout.steps,
        now.due,
        now.ticking,
        now.notes,
        now.traits,
        summary or f"{name} {bout.looks() or 'is as before'}.",
        bout.warnings,
        source.used,
        seed,
        bout.notices() if bout.warnings else [],
        line or f"Nothing changes for {name}.",
        bout.sends,
        now.crippled,
    )


def apply_events(
    ruleset: Ruleset, bout: Bout[Any], events: Sequence[Event], names: Iterable[str | int]
) -> SteppedJob[None]:
    stages = 0
    for index, name in enumerate(names):
        bout.index, bout.event, bout.repeats = index, name, {}
        handler = ruleset.handlers.get(type(events[index]))
        rest = handler(bout, events[index]) if handler else None
        while True:
            stages += 1
            yield STEP if stages % STAGES_PER_PAUSE else None
            if rest is None:
                break
            rest = rest.run(bout) if rest.named else rest.function(bout, *rest.arguments)


def apply_at_once(ruleset: Ruleset, bout: Bout[Any], events: Sequence[Event]) -> None:
    """With no pause, and all under the one name that `bout` has been given, as in a fight."""
    handlers = ruleset.handlers
    for bout.index, event in enumerate(events):
        bout.repeats, handler = {}, handlers.get(type(event))
        rest = handler(bout, event) if handler else None
        while rest is not None:
            rest = rest.run(bout) if rest.named else rest.function(bout, *rest.arguments)


def unfinished(working: Working, source: TableDice, pause: NeedsAnswer) -> Waiting:
    # Rolls given ahead of need come back too: the client repeats the request with this `given`.
    given = {**source.given, **source.used}
    return Waiting(
        ask=pause.ask,
        rolls=source.rolls,
        steps=working.steps,
        warnings=working.warnings,
        given=given,
        seed=source.seed,
        notices=working.notices(),
    )
