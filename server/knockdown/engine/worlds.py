"""A world is one way that things may stand for a combatant: a state, and the injury taken so far.

It is packed into one integer, which is quick to compare and to change. Its lowest bits are totals, which no rule reads:
the injury, and the blows that have landed. Above them each field of the state has a slot, for the number of its value
in the order that the values were met.
"""

from collections.abc import Callable, Mapping
from functools import cache, lru_cache
from math import gcd
from typing import Any

from msgspec.structs import asdict

from knockdown.engine.memory import State
from knockdown.engine.throws import TooMuchWorkError

INJURY_BITS, TOTALS_BITS = 64, 90
SLOT_BITS = 20  # the budget ends long before a field has had a million values
INJURY, TOTALS, SLOT = (1 << INJURY_BITS) - 1, (1 << TOTALS_BITS) - 1, (1 << SLOT_BITS) - 1
LANDED = TOTALS - INJURY
MOST_DICE_DEEP = 2_000  # keeps the fractions short enough to print
EXTRAS: dict[str, Any] = {"rolled": (), "sent": ()}
"""Kept as fields are: the rolls made so far, and the events for others."""


@lru_cache(maxsize=512)
def sixes(power: int) -> int:
    """The ways that so many dice can fall."""
    ways: int = 6**power
    return ways


class Field:
    """Values that `blur` makes equal get one number."""

    __slots__ = ("blur", "codes", "mask", "shift", "values")

    def __init__(self, shift: int, first: Any, blur: Callable[[Any], Any] | None) -> None:
        self.shift, self.mask, self.blur = shift, SLOT << shift, blur
        self.values, self.codes = [first], {first: 0}

    def code(self, value: Any) -> int:
        blurred = self.blur(value) if self.blur else value
        if blurred not in self.codes:
            self.codes[blurred] = len(self.values) << self.shift
            self.values.append(blurred)
        code = self.codes[value] = self.codes[blurred]
        return code

    def of(self, world: int) -> Any:
        return self.values[world >> self.shift & SLOT]


class Fields(dict[str, Field]):
    """World 0 is the state that it starts from. A field gets its slot when the rules first touch it."""

    def __init__(self, start: State, blurs: Mapping[str, Callable[[Any], Any]]) -> None:
        self.start, self.blurs = start, blurs
        self.watched = _watched(type(start))
        self._wipes: dict[tuple[str, ...], tuple[int, int]] = {}

    def __missing__(self, name: str) -> Field:
        first = EXTRAS[name] if name in EXTRAS else getattr(self.start, name)
        blur = self.blurs.get(name)
        field = self[name] = Field(TOTALS_BITS + SLOT_BITS * len(self), blur(first) if blur else first, blur)
        return field

    def wipe(self, kept: tuple[str, ...]) -> tuple[int, int]:
        """The slots of every other field, even one that has none yet, and what they hold at their defaults."""
        if kept not in self._wipes:
            start, blank = asdict(self.start), asdict(self.start.with_only(kept))
            held = sum(self[name].code(value) for name, value in blank.items() if value != start[name])
            self._wipes[kept] = ~(TOTALS + sum(self[name].mask for name in (*kept, *EXTRAS))), held
        return self._wipes[kept]

    def state_of(self, world: int) -> State:
        changed = {name: field.of(world) for name, field in self.items() if name not in EXTRAS}
        return type(self.start)(**{**asdict(self.start), **changed})


class Watched:
    """Stands in for a state, and notes the slots that are `read`. Its `__dict__` has all that was read or written."""

    __slots__ = ("__dict__", "fields", "read", "wiped", "world")

    def __init__(self, fields: Fields, world: int, read: set[int], wiped: int = 0) -> None:
        self.fields, self.world, self.read, self.wiped = fields, world, read, wiped

    def with_only(self, kept: tuple[str, ...]) -> "Watched":
        slots, held = self.fields.wipe(kept)
        rest = type(self)(self.fields, self.world & ~slots | held, self.read, self.wiped | slots)
        rest.__dict__ = {name: value for name, value in self.__dict__.items() if name in kept or name in EXTRAS}
        return rest

    def packed(self) -> tuple[int, int]:
        """The slots that were touched, and what they now hold."""
        fields, slots, held = self.fields, 0, 0
        for name, value in self.__dict__.items():
            field = fields[name]
            code = field.codes.get(value)
            slots |= field.mask
            if code != 0:  # most are as they were at the start
                held |= field.code(value) if code is None else code
        if self.wiped:
            return slots | self.wiped, held | self.world & self.wiped & ~slots
        return slots, held


class _FirstRead:
    """Python looks here only while the field is not in the instance's own `__dict__`."""

    __slots__ = ("name",)

    def __init__(self, name: str) -> None:
        self.name = name

    def __get__(self, state: Watched, _: object) -> Any:
        field = state.fields[self.name]
        state.read.add(field.mask)
        value = state.__dict__[self.name] = field.values[state.world >> field.shift & SLOT]
        return value


@cache
def _watched(kind: type[State]) -> Any:
    return type(kind.__name__, (Watched,), {name: _FirstRead(name) for name in (*kind.__struct_fields__, *EXTRAS)})


class Spread:
    """Worlds and their chances, each a number of ways out of 6**power."""

    def __init__(self, worlds: dict[int, int], power: int = 0) -> None:
        self.worlds, self.power = worlds, power

    def at_least(self, power: int) -> "Spread":
        """Itself, made fine enough to take ways out of 6**power."""
        if power > self.power:
            scale, self.power = sixes(power - self.power), power
            self.worlds = {world: ways * scale for world, ways in self.worlds.items()} if self.worlds else {}
        return self

    def add(self, other: "Spread", chance: int, power: int, totals: int = 0) -> None:
        """Adds all of `other`, which itself has this `chance` out of 6**power, and comes on top of these `totals`."""
        worlds = self.at_least(other.power + power).worlds
        scale = chance * sixes(self.power - other.power - power)
        for world, ways in other.worlds.items():
            after = world + totals
            worlds[after] = worlds.get(after, 0) + ways * scale

    def in_bounds(self) -> "Spread":
        if self.power <= MOST_DICE_DEEP:
            return self
        common, spare = gcd(*self.worlds.values()), 0
        while spare < self.power and common % sixes(spare + 1) == 0:
            spare += 1
        if self.power - spare > MOST_DICE_DEEP:
            raise TooMuchWorkError
        return Spread({world: ways // sixes(spare) for world, ways in self.worlds.items()}, self.power - spare)

    def without(self, slots: int) -> "Spread":
        """With those fields as they were at the start."""
        worlds: dict[int, int] = {}
        for world, ways in self.worlds.items():
            worlds[world & ~slots] = worlds.get(world & ~slots, 0) + ways
        return Spread(worlds, self.power)
