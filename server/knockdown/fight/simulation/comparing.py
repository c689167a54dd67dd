"""Two set-ups on the same dice."""

from collections.abc import Mapping
from math import sqrt

from msgspec import Struct

from knockdown.engine.errors import illegal, invalid
from knockdown.engine.limits import MAX_SIMULATED_TURNS, Name, Tally
from knockdown.engine.ruleset import Job
from knockdown.engine.wire import Input
from knockdown.fight.simulation import result
from knockdown.fight.simulation.counts import check_earlier, count_in, no_runs
from knockdown.fight.simulation.report import Z, side_labels
from knockdown.fight.simulation.setups import Runs, SetUp, simulation_of
from knockdown.fight.simulation.wire import Counts, Simulated


class Paired(Struct):
    first: Counts
    second: Counts
    gained: Tally
    lost: Tally


class Compare(Input, frozen=True):
    """To work in batches, send the last result as `earlier`."""

    first: SetUp
    second: SetUp
    runs: Runs = 100
    seed: Name | None = None
    earlier: Paired | None = None


class Compared(Struct):
    """`gained` and `lost` are the runs that the first side wins only in the second set-up, and only in the first."""

    first: Simulated
    second: Simulated
    gained: int
    lost: int
    difference: dict[str, float]
    verdict: str


def difference(gained: int, lost: int, runs: int) -> dict[str, float]:
    """In the chance of winning. Only runs that ended differently add to its error, which is why dice are shared."""
    change = (gained - lost) / runs
    margin = Z * sqrt((gained + lost + 1) / runs - change * change) / sqrt(runs + 2)  # as if each had happened by half
    return {"change": change, "low": max(-1, change - margin), "high": min(1, change + margin)}


def verdict(change: Mapping[str, float], label: str) -> str:
    points = f"{100 * change['change']:+.1f} points ({100 * change['low']:+.1f} to {100 * change['high']:+.1f})"
    if change["low"] <= 0 <= change["high"]:
        return f"No clear difference for {label}: {points} in the chance to win."
    better = "better" if change["change"] > 0 else "worse"
    return f"The second set-up is {better} for {label}: {points} in the chance to win."


def compare(request: Compare, seed: str) -> Job[Compared]:
    one = yield from simulation_of(request.first)
    other = yield from simulation_of(request.second)
    ours = next((side for side in one.sides.values() if side in other.sides.values()), None)
    if ours is None:
        raise illegal("The two set-ups have no side in common, so there is nothing to compare.")
    tally = request.earlier or Paired(no_runs(one, seed), no_runs(other, seed), 0, 0)
    pairs = ((one, tally.first), (other, tally.second))
    for simulation, counts in pairs:
        check_earlier(counts, simulation)
    if tally.first.runs != tally.second.runs or tally.gained + tally.lost > tally.first.runs:
        raise invalid("earlier", "its counts do not add up. Send the last result unchanged.")
    turns = 0
    for number in range(tally.first.runs, tally.first.runs + request.runs):
        won = []
        for simulation, counts in pairs:
            ending = yield from simulation.run(number, tally.first.seed)
            count_in(counts, simulation, ending)
            won.append(ending.winner == ours)
            turns += ending.turns
        tally.gained += won == [False, True]
        tally.lost += won == [True, False]
        if turns >= MAX_SIMULATED_TURNS:
            break
        yield
    change = difference(tally.gained, tally.lost, tally.first.runs)
    first, second = (result(simulation, counts, simulation.warnings()) for simulation, counts in pairs)
    return Compared(first, second, tally.gained, tally.lost, change, verdict(change, side_labels(one)[ours]))
