"""A source of dice that gives every way they can fall, one way to each run of the rules.

All dice have six sides, so a chance is a whole number of ways out of a power of 6.
"""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from knockdown.engine.bout import Bout
from knockdown.engine.dice import Dice
from knockdown.engine.source import THROW, fill
from knockdown.engine.wire import Answer, Roll
from knockdown.engine.working import DieByDie, Sort

MOST_FACES = 60_000  # for one roll: any six dice. More would hold up other clients
FACES_PER_STEP = 10


class TooMuchWorkError(Exception):
    """The exact odds are past the budget."""


class TooManyFacesError(TooMuchWorkError):
    pass


class Fork(NamedTuple):
    """For each thing that a roll can mean: a total, its faces, and the ways out of 6**power."""

    branches: list[tuple[int, list[int] | None, int]]
    power: int
    work: int = 0


@lru_cache(maxsize=256)
def fork_of(dice: Dice, sort: Sort | None, by_faces: bool) -> Fork:
    if by_faces:
        return _by_faces(dice, sort)
    totals, power = dice.chances()
    if sort is None:
        return Fork([(total, None, ways) for total, ways in totals.items()], power)
    groups = _grouped(zip(map(sort, totals), totals, totals.values(), strict=True))
    return Fork([(total, None, ways) for total, ways in groups.values()], power)


def _grouped(throws: Iterable[tuple[Hashable, Any, int]]) -> dict[Hashable, tuple[Any, int]]:
    """By meaning: the first throw that has it, and the ways of them all."""
    groups: dict[Hashable, tuple[Any, int]] = {}
    for meaning, throw, ways in throws:
        first = groups.get(meaning)
        groups[meaning] = (first[0], first[1] + ways) if first else (throw, ways)
    return groups


def _by_faces(dice: Dice, sort: Sort | None) -> Fork:
    reader = sort if isinstance(sort, DieByDie) else DieByDie((), lambda faces, face: (*faces, face), sort or tuple)
    groups: dict[Hashable, tuple[Any, int]] = {reader.start: ([], 1)}
    tried = 0
    for _ in range(dice.count):
        tried += 6 * len(groups)
        if tried > MOST_FACES:
            raise TooManyFacesError
        groups = _grouped(
            (reader.add(so_far, face), [*faces, face], ways)
            for so_far, (faces, ways) in groups.items()
            for face in range(1, 7)
        )
    groups = _grouped((reader.meaning(whole), faces, ways) for whole, (faces, ways) in groups.items())
    return Fork([(dice.total(faces), faces, ways) for faces, ways in groups.values()], dice.count, tried)


class EveryThrow:
    """Walks the tree of some rules' rolls. `work` counts the runs, and the rolls met on the way."""

    def __init__(self, given: Mapping[str, Answer]) -> None:
        self.given = {key: answer for key, answer in given.items() if answer != THROW}
        self.met: dict[str, None] = {}
        self.path: list[int] = []
        self.forks: list[Fork] = []
        self.depth, self.ways, self.power = 0, 1, 0
        self.work = 0
        self._paid: set[Sort | None] = set()
        self._starts = {key[:end] for key in self.given for end in range(len(key) + 1) if key[end : end + 1] in "."}
        self._last = dict.fromkeys(self._starts, 1)  # of a roll that repeats, the number of the last that is given
        for start, _, number in (key.rpartition(".") for key in self.given):
            if start and number.isdecimal():
                self._last[start] = max(self._last[start], int(number))

    def asks(self, purpose: str) -> bool:
        return False

    def has(self, key: str) -> bool:
        return key in self.given

    def gives_under(self, start: object) -> bool:
        """Whether some given key is this, or starts with it and a dot."""
        return str(start) in self._starts

    def resume(self, bout: Bout[Any], rolled: Any) -> None:
        """Takes up the count of repeated rolls from where `rolled` left it."""
        bout.repeats = dict(rolled)

    def rolled(self, bout: Bout[Any]) -> Hashable:
        """How often a roll has been made matters only for finding its key in `given`, so not after the last there."""
        lasts = ((purpose, made, self._last.get(f"{bout.event}.{purpose}")) for purpose, made in bout.repeats.items())
        return tuple(sorted((purpose, min(made, last)) for purpose, made, last in lasts if last))

    def answer(self, roll: Roll, dice: Dice | None, choices: Sequence[str], sort: Sort | None, by_faces: bool) -> None:
        self.work += 1
        if self.given:
            self.met[roll.key] = None
            if roll.key in self.given:
                fill(roll, self.given[roll.key], dice, choices)
                return
        if dice is None:
            roll.choice = choices[0]
            return
        if self.depth == len(self.path):
            self.forks.append(fork := fork_of(dice, sort, by_faces))
            self.path.append(0)
            if fork.work and sort not in self._paid:
                self._paid.add(sort)
                self.work += fork.work // FACES_PER_STEP
        branches, power, _ = self.forks[self.depth]
        roll.total, roll.faces, ways = branches[self.path[self.depth]]
        self.depth += 1
        self.ways *= ways
        self.power += power

    def pick(self, count: int) -> int:
        """A fork that is no roll, whose chances the caller keeps."""
        if self.depth == len(self.path):
            self.forks.append(Fork([(0, None, 1)] * count, 0))
            self.path.append(0)
        self.depth += 1
        return self.path[self.depth - 1]

    def turns_not_taken(self) -> int:
        """At least so many paths are still to come."""
        return sum(len(fork.branches) - 1 - taken for fork, taken in zip(self.forks, self.path, strict=True))

    def rewind(self) -> None:
        """To run the same path again."""
        self.depth, self.ways, self.power = 0, 1, 0

    def next_path(self) -> bool:
        """Turn to the next path. False when all have been walked."""
        self.depth, self.ways, self.power = 0, 1, 0
        self.work += 1
        path = self.path
        while path:
            path[-1] += 1
            if path[-1] < len(self.forks[-1].branches):
                return True
            path.pop()
            self.forks.pop()
        return False
