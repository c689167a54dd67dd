"""What a game hands to the engine, and what `resolve` and `odds` share."""

from collections.abc import Callable, Generator, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Final, Literal, TypeVar

from knockdown.engine.bout import Bout
from knockdown.engine.cards import Cards
from knockdown.engine.describe import Description
from knockdown.engine.errors import invalid, quoted
from knockdown.engine.stages import Next
from knockdown.engine.styles import Styles
from knockdown.engine.tactics import Tactics
from knockdown.engine.wire import Event
from knockdown.engine.working import Source

T = TypeVar("T")
Job = Generator[None, None, T]
"""Work that pauses now and then, so that a server can attend to others."""
StepMark = Literal[False]
STEP: Final[StepMark] = False
SteppedJob = Generator[StepMark | None, None, T]
"""It also yields `STEP` between its short parts. Nobody need be let in there, but like jobs can be kept abreast."""


@dataclass(frozen=True)
class Extra:
    """A method of one ruleset's own. `run` takes the params and a seed, for use if they have none."""

    summary: str
    params: type[Any]
    result: Any
    run: Callable[[Any, str], Any]
    example: dict[str, Any]


@dataclass(frozen=True)
class Ruleset:
    id: str
    request: type[Any]
    combatant: type[Any]
    wound: type[Any]
    begin: Callable[[Any, Source], Bout[Any]]
    handlers: Mapping[type[Event], Callable[[Any, Any], Next]]  # an event with no handler does nothing
    description: Description
    example: dict[str, Any]
    tactics: Tactics
    cards: Cards
    styles: type[Styles]
    extras: Mapping[str, Extra] = field(default_factory=dict)


def finish(job: SteppedJob[T]) -> T:
    try:
        while True:
            next(job)
    except StopIteration as stop:
        result: T = stop.value
        return result


def event_names(events: Sequence[Event]) -> Iterable[str | int]:
    """Each event's id, else its index. Two alike would share their dice."""
    if len(events) == 1:
        return (events[0].id or 0,)
    names: dict[str, str | int] = {}
    for index, event in enumerate(events):
        name = index if event.id is None else event.id
        if (key := str(name)) in names:
            raise invalid(f"events[{index}].id", f"{quoted(key)} already names another event.")
        names[key] = name
    return names.values()
