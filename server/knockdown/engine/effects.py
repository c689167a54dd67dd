"""What a stage was found to do, kept for every world that agrees in the fields that it read."""

from operator import itemgetter

from msgspec import Struct

from knockdown.engine.limits import MAX_SECONDS
from knockdown.engine.stages import Stage, handed_on, seconds_left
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
    most = max(map(_power, paths)) if len(paths) > 1 else paths[0][4]
    seen, unread, passes_on = world & read, ~read, False
    changes: dict[tuple[Stack, int, int], int] = {}
    for onward, slots, put, ways, power in paths:
        # The slots that were read are known, so paths need not differ in which of those they touched.
        keep = ~slots
        if read:
            keep, put = keep & unread, put | seen & keep if seen else put
        if put == seen and keep == unread:
            keep, put, passes_on = ALL, 0, passes_on or bool(onward)
        change = onward, keep, put
        changes[change] = changes.get(change, 0) + (ways if power == most else ways * sixes(most - power))
    return Effect(changes, most, read, passes_on)


Known = dict[int, dict[int, Effect]]
"""Effects, by the slots that were read and then by what those held."""


def find(known: Known, world: int) -> Effect | None:
    for read in known:
        if effect := known[read].get(world & read):
            return effect
    return None


def remember(known: Known, world: int, effect: Effect, read_before: int = 0) -> Effect:
    read = effect.read | read_before if read_before else effect.read
    if read in known:
        known[read][world & read] = effect
    else:
        known[read] = {world & read: effect}
    return effect


class Node(Struct, eq=False):
    """A stage, with its effects: `alone`, and `onward` through whatever follows until something has changed.

    Those in `onward` may be a later stage's. The ones that start here are also in `merged`.
    """

    stage: Stage
    rank: int  # the lowest is taken first
    hands_on: bool
    alone: Known = {}
    onward: Known = {}
    merged: Known = {}


def node_for(stage: Stage, met_before: int) -> Node:
    """Stages rank in the order that they were met, and then the waits in the order of time."""
    left = seconds_left(stage)
    return Node(stage, met_before if left is None else 2 * MAX_SECONDS - left, stage.function is handed_on)
