"""All the ways that one fighter may stand, on one path through an exchange."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable
from fractions import Fraction
from typing import Any, NamedTuple

from knockdown.engine.bout import Bout
from knockdown.engine.dice import Dice
from knockdown.engine.throws import EveryThrow
from knockdown.engine.walk import Walk
from knockdown.engine.wire import Roll
from knockdown.engine.working import Sort
from knockdown.engine.worlds import INJURY, Spread
from knockdown.fight.dice import CommandDice
from knockdown.fight.game import Game
from knockdown.fight.wire import Dicing

CERTAIN = Fraction(1)


class Part(NamedTuple):
    value: Any
    chance: Fraction
    lot: "Lot"


class Lot:
    """The chance of each world, on this path, is its share of the `spread` times `scale`."""

    def __init__(self, walk: Walk, spread: Spread, scale: Fraction = CERTAIN) -> None:
        self.walk, self.spread, self.scale = walk, spread, scale
        self.known: dict[Hashable, list[Part]] = {}  # by question or by events, since paths ask the same again
        self._summary: tuple[dict[str, Fraction], Fraction] | None = None

    def split(self, value_of: Callable[[int], Hashable]) -> list[Part]:
        groups: dict[Hashable, dict[int, int]] = defaultdict(dict)
        for world, ways in self.spread.worlds.items():
            groups[value_of(world)][world] = ways
        return [Part(next(iter(groups)), CERTAIN, self)] if len(groups) == 1 else self._parts(groups)

    def part_with(self, slots: int) -> list[Part]:
        """Splits by what those slots hold, and clears them."""
        groups: dict[Hashable, dict[int, int]] = defaultdict(dict)
        for world, ways in self.spread.worlds.items():
            held = world & slots
            groups[held][world - held] = ways
        if len(groups) > 1:
            return self._parts(groups)
        ((held_by_all, worlds),) = groups.items()
        return [Part(held_by_all, CERTAIN, Lot(self.walk, Spread(worlds, self.spread.power), self.scale))]

    def _parts(self, groups: dict[Hashable, dict[int, int]]) -> list[Part]:
        parts, power = [], self.spread.power
        for value, worlds in groups.items():
            share = Fraction(sum(worlds.values()), 6**power)
            parts.append(Part(value, share * self.scale, Lot(self.walk, Spread(worlds, power), 1 / share)))
        return parts

    def summary(self, bout: Bout[Any]) -> tuple[dict[str, Fraction], Fraction]:
        """The chance of each outcome, as `bout` judges them, and the mean injury."""
        if self._summary is None:
            conditions, injury = self.walk.fields["conditions"], 0
            by_conditions: dict[int, int] = defaultdict(int)
            for world, ways in self.spread.worlds.items():
                by_conditions[world & conditions.mask] += ways
                injury += (world & INJURY) * ways
            outcomes = Counter[str]()
            for held, ways in by_conditions.items():
                bout.state.conditions = conditions.of(held)
                outcomes[bout.outcome()] += ways
            each = self.scale / 6**self.spread.power
            self._summary = {name: ways * each for name, ways in outcomes.items()}, injury * each
        return self._summary

    def is_certain(self) -> bool:
        """One whole state, with no injury."""
        worlds, whole = self.spread.worlds, not self.walk.fields.blurs
        return (
            whole
            and len(worlds) == 1
            and all(ways * self.scale == 6**self.spread.power and not world & INJURY for world, ways in worlds.items())
        )


class OpenDice(CommandDice):
    """Keys each roll as a fight does, and leaves it to `throws`."""

    def __init__(self, game: Game, throws: EveryThrow, command: str | int) -> None:
        super().__init__(game, Dicing(given=throws.given), "", command)
        self.throws = throws

    def answer(self, roll: Roll, dice: Dice | None, choices: Any, sort: Sort | None, by_faces: bool) -> None:
        self.throws.answer(roll, dice, choices, sort, by_faces)

    def counted(self) -> frozenset[str]:
        """The rolls made so far that bear on some given key."""
        return frozenset(key for key in self.met if self.throws.gives_under(_first_of_its_kind(key)))


def _first_of_its_kind(key: str) -> str:
    start, _, end = key.rpartition(".")
    return start if end.isdecimal() else key


class FightThrows(EveryThrow):
    """For the fighters' own stages. A fight counts repeated rolls for each command, and not for each bout."""

    dice: OpenDice
    earlier: frozenset[str] = frozenset()  # before the events at hand

    def resume(self, bout: Bout[Any], rolled: Any) -> None:
        self.dice.met = {*self.earlier, *rolled}

    def rolled(self, bout: Bout[Any]) -> Hashable:
        return tuple(sorted(self.dice.counted() - self.earlier))
