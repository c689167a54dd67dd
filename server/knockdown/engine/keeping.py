"""Answers that are worked out once. A simulation above all asks one fighter the same things thousands of times."""

from collections.abc import Callable, Hashable
from functools import wraps
from typing import Any, TypeVar, TypeVarTuple

from knockdown.engine.bout import Bout

MOST_KEPT = 2_000  # for one fighter
B = TypeVar("B", bound=Bout[Any])
T = TypeVar("T")
Given = TypeVarTuple("Given")


class Recent(dict[Hashable, T]):
    """Things worked out from a sheet, which comes again with every request. When it is full it starts afresh."""

    def __init__(self, most: int) -> None:
        self.most = most

    def keep(self, key: Hashable, value: T) -> T:
        if len(self) >= self.most:
            self.clear()
        self[key] = value
        return value


def nothing(_: object) -> None:
    """For what depends on the sheet alone."""


def kept(reads: Callable[[Any], Hashable]) -> Callable[[Callable[[B, *Given], T]], Callable[[B, *Given], T]]:
    """For a function that rolls nothing and changes nothing. `reads` picks out all of the state that it depends on.

    Only simulations and advice keep anything, so `fight.play` and `fight.odds` show up a field left out.
    """

    def decorate(function: Callable[[B, *Given], T]) -> Callable[[B, *Given], T]:
        @wraps(function)
        def keeping(bout: B, *given: *Given) -> T:
            answers = bout.answers
            if answers is None:
                return function(bout, *given)
            key = function, given, reads(bout.state)
            answer: T | None = answers.get(key)
            if answer is None:
                if len(answers) >= MOST_KEPT:
                    answers.clear()
                answer = answers[key] = function(bout, *given)
            return answer

        return keeping

    return decorate
