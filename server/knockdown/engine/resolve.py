"""resolve(combatant, events, options, dice) -> the next combatant and why, or the roll it is waiting for."""

from typing import Any

from knockdown.engine.bout import Bout
from knockdown.engine.names import listed
from knockdown.engine.ruleset import Job, Ruleset, event_names
from knockdown.engine.source import NeedsAnswer, TableDice, unused_warnings
from knockdown.engine.wire import Done, Waiting
from knockdown.engine.working import Working

STAGES_PER_PAUSE = 50


def resolve(ruleset: Ruleset, request: Any, seed: str) -> Job[Done | Waiting]:
    source = TableDice(request, seed)
    bout = ruleset.begin(request, source)
    if request.ask:
        source.check_ask(bout.PURPOSES)
    stages = 0
    try:
        for index, name in enumerate(event_names(request.events)):
            event = request.events[index]
            bout.index, bout.event, bout.repeats = index, name, {}
            handler = ruleset.handlers.get(type(event))
            rest = (handler, event) if handler else None
            while rest:
                rest = rest[0](bout, *rest[1:])
                stages += 1
                if stages % STAGES_PER_PAUSE == 0:
                    yield
    except NeedsAnswer as pause:
        return unfinished(bout, source, pause)

    if request.given and not request.given.keys() <= source.used.keys():
        bout.warnings += unused_warnings(request.given, list(source.used))
    combatant, effects, due, ticking, notes, traits = bout.standing()
    before, after = request.combatant.conditions, bout.state.conditions
    added = [name for name in after if name not in before]
    removed = sorted(set(before).difference(after)) if before else []
    summary = _summary(bout, request.combatant.name or "The target", added, removed, source)
    return Done(
        combatant, added, removed, effects, bout.wounds, source.rolls, bout.steps, due, ticking, notes, traits,
        summary, bout.warnings, source.used, seed,
    )  # fmt: skip


def unfinished(working: Working, source: TableDice, pause: NeedsAnswer) -> Waiting:
    # Rolls given ahead of need come back too: the client repeats the request with this `given`.
    return Waiting(
        pause.ask, source.rolls, working.steps, working.warnings, {**source.given, **source.used}, source.seed
    )


def _summary(bout: Bout[Any], name: str, added: list[str], removed: list[str], source: TableDice) -> str:
    """What an onlooker would see."""
    conditions = bout.CONDITIONS
    if looks := bout.looks():
        return f"{name} {looks}."
    phrases = list(dict.fromkeys(bout.news)) if bout.news else []
    if removed:
        ended = (
            removed if bout.outcome() != "unconscious" else [each for each in removed if not each.endswith("stunned")]
        )
        phrases += [conditions[each].lost for each in ended if conditions[each].lost]  # passing out is no recovery
    if added:
        phrases += [condition.gained for each, condition in conditions.items() if each in added and condition.gained]
    if phrases:
        return f"{name} {listed(phrases)}."
    if bout.injury:
        return f"{name} is hurt."
    if bout.wounds:
        return f"{name} is not hurt."
    state = bout.outcome()
    if source.rolls:
        return f"{name} holds on." if state == "up" else f"{name} is still {state}."
    return f"{name} is as before."
