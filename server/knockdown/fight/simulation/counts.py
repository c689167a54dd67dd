"""Counting how runs ended. Counts of different runs add up, so they may be shared out in any way."""

from msgspec.structs import astuple

from knockdown.engine.errors import invalid
from knockdown.engine.limits import MAX_SIMULATED_TURNS
from knockdown.engine.ruleset import Job
from knockdown.fight.simulation.runs import Ending, Simulation
from knockdown.fight.simulation.wire import Counts, Fates


def no_runs(simulation: Simulation, seed: str, first: int = 0) -> Counts:
    sides = dict.fromkeys(simulation.sides.values(), 0)
    return Counts(
        seed=seed,
        first=first,
        runs=0,
        turns=0,
        wins=dict(sides),
        draws=0,
        rounds={},
        fighters={who: Fates() for who in simulation.sides},
        won_in={side: {} for side in sides},
        dying=dict.fromkeys(simulation.sides, 0),
        any_down=dict(sides),
        any_dead=dict(sides),
    )


def count(simulation: Simulation, seed: str, first: int, runs: int) -> Job[Counts]:
    """Fewer `runs`, if they pass the limit on turns."""
    counts = no_runs(simulation, seed, first)
    while counts.runs < runs and counts.turns < MAX_SIMULATED_TURNS:
        ending = yield from simulation.run(first + counts.runs, seed)
        count_in(counts, simulation, ending)
        yield
    return counts


def count_in(counts: Counts, simulation: Simulation, ending: Ending) -> None:
    rounds = str(ending.rounds)
    counts.runs += 1
    counts.turns += ending.turns
    counts.rounds[rounds] = counts.rounds.get(rounds, 0) + 1
    if ending.winner is None:
        counts.draws += 1
    else:
        counts.wins[ending.winner] += 1
        won_in = counts.won_in[ending.winner]
        won_in[rounds] = won_in.get(rounds, 0) + 1
    down, dead = set(), set()
    for who, fates in counts.fighters.items():
        conditions, side = simulation.scene.conditions(who), simulation.sides[who]
        if simulation.out.isdisjoint(conditions):
            fates.up += 1
            continue
        down.add(side)
        if "dead" in conditions:
            fates.dead += 1
            dead.add(side)
        else:
            fates.unconscious += 1
            counts.dying[who] += not simulation.styles.DYING.isdisjoint(conditions)
    for side in down:
        counts.any_down[side] += 1
        counts.any_dead[side] += side in dead


def check_earlier(earlier: Counts, simulation: Simulation) -> None:
    blank = no_runs(simulation, earlier.seed)
    keyed = ("wins", "fighters", "won_in", "dying", "any_down", "any_dead")
    if any(getattr(earlier, name).keys() != getattr(blank, name).keys() for name in keyed):
        raise invalid("earlier", "it is the result of another fight.")
    totals = {sum(astuple(fates)) for fates in earlier.fighters.values()}
    totals |= {sum(earlier.wins.values()) + earlier.draws, sum(earlier.rounds.values())}
    parts = (*earlier.dying.values(), *earlier.any_down.values(), *earlier.any_dead.values())
    by_round = {side: sum(rounds.values()) for side, rounds in earlier.won_in.items()}
    if totals != {earlier.runs} or max(parts) > earlier.runs or by_round != earlier.wins:
        raise invalid("earlier", "its counts do not add up. Send the last result unchanged.")


def added(one: Counts, other: Counts) -> Counts:
    fates = {who: zip(astuple(each), astuple(other.fighters[who]), strict=True) for who, each in one.fighters.items()}
    return Counts(
        seed=one.seed,
        first=min(one.first, other.first),
        runs=one.runs + other.runs,
        turns=one.turns + other.turns,
        wins=_sum(one.wins, other.wins),
        draws=one.draws + other.draws,
        rounds=_in_order(_sum(one.rounds, other.rounds)),
        fighters={who: Fates(*map(sum, pairs)) for who, pairs in fates.items()},
        won_in={side: _in_order(_sum(each, other.won_in[side])) for side, each in one.won_in.items()},
        dying=_sum(one.dying, other.dying),
        any_down=_sum(one.any_down, other.any_down),
        any_dead=_sum(one.any_dead, other.any_dead),
    )


def _sum(one: dict[str, int], other: dict[str, int]) -> dict[str, int]:
    return {key: one.get(key, 0) + other.get(key, 0) for key in {**one, **other}}


def _in_order(by_rounds: dict[str, int]) -> dict[str, int]:
    return {rounds: by_rounds[rounds] for rounds in sorted(by_rounds, key=int)}
