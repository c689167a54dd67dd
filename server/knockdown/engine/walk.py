"""Takes every world through the stages of an event, and merges those that become equal.

A stage is run once for each way that its dice can fall, on a state that notes which fields are read. What it did then
holds for every world that agrees in those fields, so for them it is not run again.
"""

from collections import defaultdict
from collections.abc import Callable, Hashable, Mapping
from heapq import heappop, heappush
from itertools import count
from math import gcd
from typing import Any, NamedTuple

from knockdown.engine.bout import Bout
from knockdown.engine.limits import MAX_ODDS_WORK
from knockdown.engine.ruleset import Job
from knockdown.engine.stages import Stage, handed_on, unrolled, with_handed
from knockdown.engine.throws import EveryThrow, TooMuchWorkError
from knockdown.engine.worlds import Fields, Spread

WORK_PER_PAUSE = 300
MOVES_PER_STEP = 24  # making a known change to a world takes about this much less time than a step of the rules
MOST_DICE_DEEP = 2_000  # keeps the fractions short enough to print
FAIR_TRIAL = 15_000  # steps spent on one stage, after which its cost for the other worlds can be foreseen


class Effect(NamedTuple):
    """What a stage does. By what comes next: the changes `(world & keep) + put`, with their ways out of 6**power."""

    changes: dict["Stack", dict[tuple[int, int], int]]
    power: int
    read: int  # the slots that it depends on
    size: int


class Known(dict[int, dict[int, Effect]]):
    """Effects, by the slots that were read and then by what those held."""

    def find(self, world: int) -> Effect | None:
        for read, effects in self.items():
            if effect := effects.get(world & read):
                return effect
        return None

    def keep(self, world: int, effect: Effect) -> Effect:
        self.setdefault(effect.read, {})[world & effect.read] = effect
        return effect


class Node:
    """A stage, with its effects: `alone`, and `onward` through whatever follows until something has changed."""

    __slots__ = ("alone", "fed", "hands_on", "number", "onward", "stage")

    def __init__(self, stage: Stage, number: int) -> None:
        self.stage, self.number, self.alone, self.onward = stage, number, Known(), Known()
        self.hands_on = stage.function is handed_on
        self.fed: dict[Node, Stack] = {}  # this stage with each value that was handed to it


Stack = tuple[Node, ...]
"""The stages still to come."""
_Paths = list[tuple[Stack, int, int, int, int]]  # what comes next, the slots changed, what is put there, ways, power


class Budget:
    """Counts the work of one question, which `source` has begun."""

    def __init__(self, source: EveryThrow) -> None:
        self.source, self.moves, self._pause_at = source, 0, WORK_PER_PAUSE

    @property
    def spent(self) -> int:
        return self.source.work + self.moves // MOVES_PER_STEP

    def is_time_to_pause(self) -> bool:
        spent = self.source.work + self.moves // MOVES_PER_STEP
        if spent < self._pause_at:
            return False
        if spent > MAX_ODDS_WORK:
            raise TooMuchWorkError
        self._pause_at = spent + WORK_PER_PAUSE
        return True

    def expect(self, moves: int) -> None:
        """Gives up early if so many more are foreseen, even at half as many."""
        if self.spent + moves // (2 * MOVES_PER_STEP) > MAX_ODDS_WORK:
            raise TooMuchWorkError

    def foresee(self, since: int, done: int, left: int) -> None:
        """Gives up early if what is left would pass the budget, even at a third of the cost so far."""
        cost = self.spent - since
        if cost > FAIR_TRIAL and self.spent + cost * left // (3 * done) > MAX_ODDS_WORK:
            raise TooMuchWorkError


class Walk:
    """One combatant's. `blurs` are from `Bout.look_ahead`."""

    counts_landings = False

    def __init__(self, bout: Bout[Any], budget: Budget, blurs: Mapping[str, Callable[[Any], Any]]) -> None:
        self.bout, self.budget, self.source = bout, budget, budget.source
        self.fields = Fields(bout.state, blurs)
        self._nodes: dict[Hashable, dict[Stage, Node]] = defaultdict(dict)
        self._keyed: Hashable = None
        bout.explaining = False

    def through(self, spread: Spread, stage: Stage, keyed: Hashable = None) -> Job[Spread]:
        """If some of its rolls are given, `keyed` stands for all that their keys depend on."""
        self._keyed = keyed
        waiting: dict[Stack, Spread] = {(): Spread({})}
        queue: list[tuple[int, int, int, Stack]] = []
        rest: Stack = ()
        onward, arrivals = {self._stack(stage): spread}, count()
        while True:
            for first, moved in onward.items():
                stack = self._joined(first, rest)
                if known := waiting.get(stack):
                    known.add(moved)
                else:
                    # What is furthest in goes first, so that worlds wait for each other where their paths join.
                    waiting[stack] = moved
                    heappush(queue, (-len(stack), stack[0].number, next(arrivals), stack))
            if not queue:
                return waiting[()]
            stack = heappop(queue)[-1]
            onward, rest = (yield from self._move(waiting.pop(stack), stack[0])), stack[1:]

    def _joined(self, first: Stack, rest: Stack) -> Stack:
        if not (rest and first and first[0].hands_on):
            return first + rest
        fed = rest[0].fed.get(first[0])
        if fed is None:
            fed = rest[0].fed[first[0]] = self._stack(with_handed(rest[0].stage, first[0].stage))
        return fed + rest[1:]

    def _stack(self, stage: Stage) -> Stack:
        nodes, stack = self._nodes[self._keyed], []
        for each in unrolled(stage):
            node = nodes.get(each)
            if node is None:
                node = nodes[each] = Node(each, len(nodes))
            stack.append(node)
        return tuple(stack)

    def _move(self, spread: Spread, node: Node) -> Job[dict[Stack, Spread]]:
        """Takes every world one stage on."""
        budget, since, effects = self.budget, self.budget.spent, []
        for world in spread.worlds:
            effects.append(effect := node.onward.find(world) or (yield from self._onward(node, world)))
            budget.moves += effect.size + 4
            if budget.is_time_to_pause():
                budget.foresee(since, len(effects), len(spread.worlds) - len(effects))
                yield
        power, made = max([effect.power for effect in effects]), 0
        moved: dict[Stack, dict[int, int]] = defaultdict(dict)
        for (world, chance), effect in zip(spread.worlds.items(), effects, strict=True):
            scaled = chance * 6 ** (power - effect.power)
            for onward, changes in effect.changes.items():
                worlds = moved[onward]
                for (keep, put), ways in changes.items():
                    after = (world & keep) + put
                    worlds[after] = worlds.get(after, 0) + scaled * ways
            made += effect.size
            if made > WORK_PER_PAUSE * MOVES_PER_STEP:
                made = 0
                yield
        return {onward: _in_bounds(Spread(worlds, spread.power + power)) for onward, worlds in moved.items()}

    def _onward(self, node: Node, world: int) -> Job[Effect]:
        """Many stages only roll, as for where a blow lands and how hard. Their paths merge before any world moves."""
        effect = node.alone.find(world) or (yield from self._alone(node, world))
        if not any(onward and _NO_CHANGE in changes for onward, changes in effect.changes.items()):
            return node.onward.keep(world, effect)
        budget, read, power = self.budget, 0, 0
        paths: _Paths = []
        unchanged: dict[Stack, int] = {(node,): 1}
        while unchanged:
            reached = []
            for stack, chance in unchanged.items():
                effect = stack[0].alone.find(world) or (yield from self._alone(stack[0], world))
                reached.append((stack[1:], chance, effect))
                budget.moves += 2 * effect.size + 4
                if budget.is_time_to_pause():
                    yield
            unchanged, most = defaultdict(int), max([effect.power for _, _, effect in reached])
            power += most
            for rest, chance, effect in reached:
                read |= effect.read
                scaled = chance * 6 ** (most - effect.power)
                for onward, changes in effect.changes.items():
                    stack = self._joined(onward, rest)
                    for change, ways in changes.items():
                        if change is _NO_CHANGE and onward and not stack[0].hands_on:
                            unchanged[stack] += scaled * ways
                        else:
                            paths.append((stack, ~change[0], change[1], scaled * ways, power))
        return node.onward.keep(world, _effect(paths, world, read))

    def _alone(self, node: Node, world: int) -> Job[Effect]:
        """The only place where the rules are run."""
        bout, source, fields, read, more = self.bout, self.source, self.fields, set[int](), True
        paths: _Paths = []
        while more:
            state = bout.state = fields.watched(fields, world, read)
            bout.injury, bout.landed, bout.sends = 0, 0, ()
            if self._keyed is not None:
                source.resume(bout, state.rolled)
            left, state = node.stage.run(bout), bout.state
            if self._keyed is not None:
                state.rolled = source.rolled(bout)
            if bout.sends:
                state.sent += tuple((sent.to, sent.event) for sent in bout.sends)
            if bout.landed and self.counts_landings:
                state.landed += bout.landed
            slots, held = state.packed()
            paths.append((self._stack(left) if left else (), slots, held + bout.injury, source.ways, source.power))
            more = source.next_path()
            if self.budget.is_time_to_pause():
                bout.news.clear()
                bout.wounds.clear()
                yield
        return node.alone.keep(world, _effect(paths, world, sum(read)))


_NO_CHANGE = (~0, 0)


def _effect(paths: _Paths, world: int, read: int) -> Effect:
    """Paths that end alike become one change."""
    most, seen, size = max([path[4] for path in paths]), world & read, 0
    effect: dict[Stack, dict[tuple[int, int], int]] = {}
    for onward, slots, put, ways, power in paths:
        # The slots that were read are known, so paths need not differ in which of those they touched.
        keep, put = ~(slots | read), put | seen & ~slots
        change = _NO_CHANGE if put == seen and keep == ~read else (keep, put)
        changes = effect.get(onward)
        if changes is None:
            changes = effect[onward] = {}
        size += change not in changes
        changes[change] = changes.get(change, 0) + (ways if power == most else ways * 6 ** (most - power))
    return Effect(effect, most, read, size)


def _in_bounds(spread: Spread) -> Spread:
    if spread.power <= MOST_DICE_DEEP:
        return spread
    common, spare = gcd(*spread.worlds.values()), 0
    while spare < spread.power and common % 6 ** (spare + 1) == 0:
        spare += 1
    if spread.power - spare > MOST_DICE_DEEP:
        raise TooMuchWorkError
    return Spread({world: ways // 6**spare for world, ways in spread.worlds.items()}, spread.power - spare)
