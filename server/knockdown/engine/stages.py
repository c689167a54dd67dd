"""An event is settled in stages. Each does its part and says what comes next.

Between stages the odds merge equal states, so all that a stage is handed must be hashable, and the less the better.
"""

from collections.abc import Callable
from typing import Any, Concatenate, Generic, ParamSpec, TypeAlias, TypeVar

from msgspec import Struct

P = ParamSpec("P")
B = TypeVar("B")  # the ruleset's bout
First = TypeVar("First")
Handed = TypeVar("Handed")
Later = TypeVar("Later")
Function = TypeVar("Function", bound=Callable[..., Any])


class Stage(Struct, frozen=True, gc=False):
    """A call that is still to be made. Build it with `then`, which has its arguments checked."""

    function: Callable[..., "Stage | None"]
    arguments: tuple[Any, ...] = ()
    named: tuple[tuple[str, Any], ...] = ()

    def run(self, bout: Any) -> "Stage | None":
        if self.named:
            return self.function(bout, *self.arguments, **dict(self.named))
        return self.function(bout, *self.arguments)


Next: TypeAlias = Stage | None
"""What is left of an event."""


def then(function: Callable[Concatenate[B, P], Next], /, *arguments: P.args, **named: P.kwargs) -> Stage:
    """Next comes `function(bout, ...)`."""
    return Stage(function, arguments, tuple(named.items()) if named else ())


_COUNTDOWNS: set[Callable[..., Next]] = set()


def counts_down(function: Function) -> Function:
    """Marks a stage whose first argument is the seconds left. The odds take the earliest first, so that states meet."""
    _COUNTDOWNS.add(function)
    return function


def seconds_left(stage: Stage) -> int | None:
    return stage.arguments[0] if stage.function in _COUNTDOWNS else None


def in_order(*stages: Next) -> Next:
    """Each stage starts when all that the one before it leads to is over. Any that is None is passed over."""
    left = [stage for stage in stages if stage is not None]
    if len(left) > 1:
        return Stage(_first_of, tuple(left))
    return left[0] if left else None


def parts_of(stage: Stage) -> tuple[Stage, ...]:
    """The stages that `in_order` made it of, if it did."""
    return stage.arguments if stage.function is _first_of else ()


def _first_of(bout: Any, first: Stage, *later: Stage) -> Next:
    left = first.run(bout)
    if left is None:
        return Stage(_first_of, later) if len(later) > 1 else later[0]
    if left.function is handed_on:
        fed = with_handed(later[0], left)
        return Stage(_first_of, (fed, *later[1:])) if len(later) > 1 else fed
    return Stage(_first_of, (left, *later))


def feeding(first: Stage, to: Callable[..., Next], *arguments: Any) -> Next:
    """`first`, which must end in `hand_on(value)`, and then `to(bout, *arguments, value)`.

    So `first` is not handed what only `to` reads, and the odds run it once for all of that.
    """
    return Stage(_first_of, (first, Stage(to, arguments)))


def hand_on(value: object) -> Stage:
    return Stage(handed_on, (value,))


def handed_on(bout: Any, value: object) -> Next:
    raise AssertionError("only the first stage of `feeding` may hand on")


def with_handed(stage: Stage, handed: Stage) -> Stage:
    return Stage(stage.function, stage.arguments + handed.arguments)


class Steps(Generic[B, First, Handed]):
    """Stages that always come in one order: `Steps(land).then(strike).last(wound)`.

    Each returns what the next is handed, or None if that is all. The last may lead on, as any stage does.
    """

    def __init__(self, first: Callable[[B, First], Handed | None]) -> None:
        self._steps: tuple[Callable[[Any, Any], Any], ...] = (first,)

    def then(self, step: Callable[[B, Handed], Later | None]) -> "Steps[B, First, Later]":
        longer: Steps[B, First, Later] = Steps(self._steps[0])
        longer._steps = (*self._steps, step)
        return longer

    def last(self, step: Callable[[B, Handed], Next]) -> Callable[[B, First], Next]:
        """The whole list, as one stage."""
        chain: Callable[[Any, Any], Next] = step
        for earlier in reversed(self._steps):
            chain = _handing_on(earlier, chain)
        return chain


def _handing_on(
    step: Callable[[B, First], Handed | None], to: Callable[[B, Handed], Next]
) -> Callable[[B, First], Next]:
    def stage(bout: B, given: First) -> Next:
        handed = step(bout, given)
        return None if handed is None else Stage(to, (handed,))

    return stage
