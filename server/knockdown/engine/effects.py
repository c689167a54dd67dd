"""What a stage was found to do, kept for every world that agrees in the fields that it read."""

from operator import itemgetter

from msgspec import Struct

from knockdown.engine.stages import Stage, handed_on
from knockdown.engine.worlds import sixes

Stack = tuple["Node", ...]
"""The stages still to come."""
Path = tuple[Stack, int, int, int, int]
"""One way through a stage: what comes next, the slots changed, what is put there, and its ways out of 6**power."""
ALL = ~0  # as the slots to keep
_power = itemgetter(4)


class Effect(Struct, eq=False):
    """Each change is what comes next and `(world & keep) + put`, with its ways out of 6**power."""

    changes: dict[tuple[Stack, int, int], int]
    power: int
    read: int  # the slots that it depends on
    passes_on: bool  # some path changes nothing, and leads to another stage

    def sole_successor(self) -> "Node | None":
        """The next stage, if going on to it is all that happens."""
        if self.passes_on and not self.power and len(self.changes) == 1:
            ((onward, _, _),) = self.changes
            if len(onward) == 1 and not onward[0].hands_on:
                return onward[0]
        return None


def effect_of(paths: list[Path], world: int, read: int) -> Effect:
    """Paths that end alike become one change."""
    most, seen, passes_on = max(map(_power, paths)), world & read, False
    changes: dict[tuple[Stack, int, int], int] = {}
    for onward, slots, put, ways, power in paths:
        # The slots that were read are known, so paths need not differ in which of those they touched.
        keep, put = ~(slots | read), put | seen & ~slots
        if put == seen and keep == ~read:
            keep, put, passes_on = ALL, 0, passes_on or bool(onward)
        change = onward, keep, put
        changes[change] = changes.get(change, 0) + (ways if power == most else ways * sixes(most - power))
    return Effect(changes, most, read, passes_on)


class Known(dict[int, dict[int, Effect]]):
    """Effects, by the slots that were read and then by what those held."""

    __slots__ = ()

    def find(self, world: int) -> Effect | None:
        for read in self:
            if effect := self[read].get(world & read):
                return effect
        return None

    def keep(self, world: int, effect: Effect, read_before: int = 0) -> Effect:
        read = effect.read | read_before
        self.setdefault(read, {})[world & read] = effect
        return effect


class Node:
    """A stage, with its effects: `alone`, and `onward` through whatever follows until something has changed.

    Those in `onward` may be a later stage's. The ones that start here are also in `merged`.
    """

    __slots__ = ("alone", "hands_on", "merged", "number", "onward", "stage")

    def __init__(self, stage: Stage, number: int) -> None:
        self.stage, self.number, self.alone, self.onward, self.merged = stage, number, Known(), Known(), Known()
        self.hands_on = stage.function is handed_on
