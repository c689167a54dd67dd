"""Takes every world through the stages of an event, and merges those that become equal.

A stage is run once for each way that its dice can fall, on a state that notes which fields are read. What it did then
holds for every world that agrees in those fields, so for them it is not run again.
"""

from collections import defaultdict
from collections.abc import Callable, Hashable, Mapping
from functools import reduce
from heapq import heappop, heappush
from itertools import count
from operator import or_
from typing import Any

from knockdown.engine.bout import Bout
from knockdown.engine.budget import MOVES_PER_STEP, Budget, Countdown
from knockdown.engine.effects import ALL, Effect, Node, Path, Stack, effect_of, find, node_for, remember
from knockdown.engine.ruleset import Job
from knockdown.engine.stages import Stage, parts_of, with_handed
from knockdown.engine.worlds import INJURY_BITS, TOTALS, Fields, Spread, sixes

STEPS_TO_JUDGE_BY = 5_000  # of one stage, before its pace says what the rest of it will cost
FEW = 5  # ways that things may stand, while an event has not yet fanned out
Group = list[tuple[int, int]]
"""Worlds and their ways."""
Alike = dict[Effect, Group]
"""By what a stage does to them."""


class Waiting(dict[Stack, Spread]):
    """Worlds, by the stages that they have still to go through. Those with none are `finished`."""

    def __init__(self, stack: Stack, spread: Spread) -> None:
        self.finished = self[()] = Spread({})
        self._arrivals, self[stack] = count(1), spread
        self.queue = [(0, 0, 0, stack)]

    def __missing__(self, stack: Stack) -> Spread:
        # What is furthest in goes first, so that worlds wait for each other where their paths join.
        heappush(self.queue, (-len(stack), stack[0].rank, next(self._arrivals), stack))
        spread = self[stack] = Spread({})
        return spread

    def take(self) -> tuple[Stack, Spread]:
        stack = heappop(self.queue)[-1]
        return stack, self.pop(stack).in_bounds()


def _length_of_series(stack: Stack) -> int:
    """How many stages at its head are one and the same, but perhaps for the first. 0 if none repeats."""
    length = 2
    while length < len(stack) and stack[length] is stack[1]:
        length += 1
    return length if length > 2 or (len(stack) > 1 and stack[0] is stack[1]) else 0


class _Stripped(dict[int, Group]):
    """A group, by the slots that are kept. Worlds that differ only in what is overwritten, as by death, are one."""

    def __init__(self, group: Group) -> None:
        self[ALL] = group

    def __missing__(self, keep: int) -> Group:
        left: dict[int, int] = defaultdict(int)
        for world, ways in self[ALL]:
            left[world & keep] += ways
        group = self[keep] = list(left.items())
        return group


class Walk:
    """One combatant's. `blurs` are from `Bout.look_ahead`."""

    counts_landings = False

    def __init__(self, bout: Bout[Any], budget: Budget, blurs: Mapping[str, Callable[[Any], Any]]) -> None:
        self.bout, self.budget, self.source = bout, budget, budget.source
        self.fields = Fields(bout.state, blurs)
        self._stacks: dict[Hashable, dict[Stage, Stack]] = defaultdict(dict)
        self._fed: dict[tuple[Node, Node], Stack] = {}  # each stage with each value that was handed to it
        self._tails: dict[tuple[Stack, int], Spread] = {}
        self._series: dict[tuple[Node | int, ...], list[Spread]] = {}  # by its first two stages and its world
        self._keyed: Hashable = None
        self._countdown = Countdown(budget)
        bout.explaining, bout.merging = False, True
        bout.unanswered = frozenset(bout.PURPOSES).difference(*(key.split(".") for key in self.source.given))

    def through(self, spread: Spread, stage: Stage, keyed: Hashable = None, recurs: bool = False) -> Job[Spread]:
        """If some of its rolls are given, `keyed` stands for all that their keys depend on.

        An event `recurs` if others will begin differently but go on as it does, like attacks that land the same blow.
        """
        self._keyed, self._countdown, self.bout.ticks_left = keyed, Countdown(self.budget), 0
        return self._to_the_end(self._stack(stage), spread, recurs)

    def _to_the_end(self, stack: Stack, spread: Spread, recurs: bool) -> Job[Spread]:
        waiting, is_narrow = Waiting(stack, spread), True
        while waiting.queue:
            stack, spread = waiting.take()
            if self.bout.ticks_left:
                self._countdown.note(self.bout.ticks_left)
            length = _length_of_series(stack) if is_narrow else 0
            if length and len(spread.worlds) > FEW:  # these must merge as they go, and so must all that they lead to
                length, is_narrow = 0, False
            recurs = recurs and len(spread.worlds) + len(waiting.queue) <= FEW
            if length:
                for world, ways in spread.worlds.items():
                    after = yield from self._after_series(stack[:length], world & ~TOTALS)
                    self.budget.moves += len(after.worlds)
                    waiting[stack[length:]].add(after, ways, spread.power, world & TOTALS)
            elif recurs:
                for world, ways in spread.worlds.items():
                    yield from self._singly(stack, world, ways, spread.power, waiting)
            else:
                yield from self._move((yield from self._sort(spread, stack[0])), spread.power, stack[1:], waiting)
        return waiting.finished.in_bounds()

    def _singly(self, stack: Stack, world: int, ways: int, power: int, waiting: Waiting) -> Job[None]:
        """Takes one world one stage on. If it fans out there, all that follows is kept for the next to come."""
        effect = find(stack[0].alone, world) or (yield from self._alone(stack[0], world))
        if len(effect.changes) <= FEW:
            yield from self._move({effect: [(world, ways)]}, power, stack[1:], waiting)
            return
        tail = self._tails.get((stack, world))
        if tail is None:
            tail = self._tails[stack, world] = yield from self._to_the_end(stack, Spread({world: 1}), False)
        self.budget.moves += len(tail.worlds)
        waiting.finished.add(tail, ways, power)

    def _after_series(self, series: Stack, world: int) -> Job[Spread]:
        """Each stage's end is kept, since a burst of five hits begins as one of four does."""
        ends, later = self._series.setdefault((*series[:2], world), [Spread({world: 1})]), self.budget.encores
        while len(ends) <= len(series):
            self.budget.encores, began = later + len(series) - len(ends), self.budget.spent
            ends.append((yield from self._to_the_end((series[len(ends) - 1],), ends[-1], False)))
            self.budget.foresee(self.budget.spent - began, 0)
        self.budget.encores = later
        return ends[len(series)]

    def _joined(self, first: Stack, rest: Stack) -> Stack:
        if not (rest and first and first[0].hands_on):
            return first + rest
        fed = self._fed.get((rest[0], first[0]))
        if fed is None:
            fed = self._fed[rest[0], first[0]] = self._stack(with_handed(rest[0].stage, first[0].stage))
        return fed + rest[1:]

    def _stack(self, stage: Stage) -> Stack:
        stacks = self._stacks[self._keyed]
        stack = stacks.get(stage)
        if stack is None:
            stack = ()
            for part in parts_of(stage):
                stack += self._stack(part)
            stack = stacks[stage] = stack or (node_for(stage, len(stacks)),)
        return stack

    def _sort(self, spread: Spread, node: Node) -> Job[Alike]:
        alike: Alike = defaultdict(list)
        groups: dict[int, Group] = {}  # the same, by what is held in all the slots that any of the effects has read
        known, budget, read, masks = node.onward, self.budget, 0, 0
        budget.moves += len(spread.worlds)
        began, found, judge_at = budget.spent, 0, STEPS_TO_JUDGE_BY
        for each in spread.worlds.items():
            group = groups.get(each[0] & read)
            if group is None:
                budget.moves += 5
                effect = find(known, each[0])
                if effect is None:
                    effect, found = (yield from self._onward(node, each[0])), found + 1
                    if (cost := budget.spent - began) > judge_at:
                        unknown = {world & effect.read for world in spread.worlds if not find(known, world)}
                        budget.foresee(cost, cost * len(unknown) // found)
                        judge_at += STEPS_TO_JUDGE_BY
                if masks != len(known):
                    read, masks = reduce(or_, known), len(known)
                group = groups[each[0] & read] = alike[effect]
            group.append(each)
        return alike

    def _move(self, alike: Alike, power: int, rest: Stack, waiting: Waiting) -> Job[None]:
        """Takes every world one stage on."""
        budget, most = self.budget, power + max([effect.power for effect in alike])
        budget.moves += 2 * MOVES_PER_STEP
        targets: dict[Stack, tuple[dict[int, int], int]] = {}
        for effect, group in alike.items():
            scale, moves, stripped = sixes(most - power - effect.power), 0, None
            if len(effect.changes) > FEW and len(group) > 1:
                budget.expect(len(effect.changes) * len(group) // MOVES_PER_STEP)
                stripped = _Stripped(group)
            for (onward, keep, put), ways in effect.changes.items():
                target = targets.get(onward)
                if target is None:
                    spread = waiting[self._joined(onward, rest)].at_least(most)
                    target = targets[onward] = spread.worlds, sixes(spread.power - most)
                worlds, scaled = target[0], ways * scale * target[1]
                if stripped is None:
                    for world, chance in group:
                        after = (world & keep) + put
                        worlds[after] = worlds.get(after, 0) + chance * scaled
                    moves += len(group)
                else:
                    for world, chance in (left := stripped[keep]):
                        after = world + put
                        worlds[after] = worlds.get(after, 0) + chance * scaled
                    moves += len(left)
            budget.moves += moves
            if budget.is_time_to_pause():
                yield

    def _onward(self, node: Node, world: int) -> Job[Effect]:
        """Some stages only look, as at whether the target is dead. What follows need not be found again for each."""
        first, read = node, 0
        effect = find(node.alone, world) or (yield from self._alone(node, world))
        while later := effect.sole_successor():
            node, read = later, read | effect.read
            effect = find(node.alone, world) or (yield from self._alone(node, world))
            self.budget.moves += 3
            if self.budget.is_time_to_pause():
                yield
        if effect.passes_on:
            effect = find(node.merged, world) or (yield from self._merged(node, world))
        return remember(first.onward, world, effect, read)

    def _merged(self, node: Node, world: int) -> Job[Effect]:
        """Many stages only roll, as for where a blow lands and how hard. Their paths merge before any world moves."""
        budget, read, power = self.budget, 0, 0
        paths: list[Path] = []
        unchanged: dict[Stack, int] = {(node,): 1}
        while unchanged:
            reached, most = [], 0
            for stack, chance in unchanged.items():
                effect = find(stack[0].alone, world) or (yield from self._alone(stack[0], world))
                reached.append((stack[1:], chance, effect))
                most = effect.power if effect.power > most else most
            unchanged, power = defaultdict(int), power + most
            for rest, chance, effect in reached:
                read |= effect.read
                scaled = chance * sixes(most - effect.power)
                budget.moves += len(effect.changes) + 4
                for (onward, keep, put), ways in effect.changes.items():
                    stack = self._joined(onward, rest) if rest else onward
                    if keep == ALL and not put and onward and not stack[0].hands_on:
                        unchanged[stack] += scaled * ways
                    else:
                        paths.append((stack, ~keep, put, scaled * ways, power))
            if budget.is_time_to_pause():
                yield
        return remember(node.merged, world, effect_of(paths, world, read))

    def _alone(self, node: Node, world: int) -> Job[Effect]:
        """The only place where the rules are run."""
        bout, source, budget, keyed = self.bout, self.source, self.budget, self._keyed is not None
        paths: list[Path] = []
        fresh, more = self.fields.watched(self.fields, world, set()), True
        while more:
            fresh.__dict__ = {}
            bout.state, bout.injury, bout.landed, bout.sends = fresh, 0, 0, ()
            if keyed:
                source.resume(bout, fresh.rolled)
            left, state = node.stage.run(bout), bout.state
            if keyed:
                state.rolled = source.rolled(bout)
            if bout.sends:
                state.sent += tuple((sent.to, sent.event) for sent in bout.sends)
            slots, held = state.packed()
            budget.moves += 2 * len(state.__dict__)  # a run that touches more fields is a longer one
            if bout.landed and self.counts_landings:
                held += bout.landed << INJURY_BITS
            paths.append((self._stack(left) if left else (), slots, held + bout.injury, source.ways, source.power))
            more = source.next_path()
            if budget.is_time_to_pause():
                bout.news.clear()
                bout.wounds.clear()
                yield
        return remember(node.alone, world, effect_of(paths, world, sum(fresh.read)))
