"""How many of a foe make an even fight."""

import re
from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import Annotated

from msgspec import Meta, Struct
from msgspec.structs import replace

from knockdown.engine.errors import illegal, unknown
from knockdown.engine.limits import Name
from knockdown.engine.ruleset import Job
from knockdown.engine.tactics import Id, Json
from knockdown.fight.game import game_called
from knockdown.fight.play import Umpire
from knockdown.fight.simulation import result
from knockdown.fight.simulation.counts import added, check_earlier, count, no_runs
from knockdown.fight.simulation.setups import Runs, SetUp, simulation_of
from knockdown.fight.simulation.wire import Chance, Counts, Simulated
from knockdown.fight.state import Fight, read_fight
from knockdown.fight.wire import Dicing

MOST_COPIES, RUNS_TO_SCOUT, RUNS_TO_SETTLE = 50, 40, 400


class Tried(Struct):
    tried: Annotated[dict[str, Counts], Meta(max_length=MOST_COPIES)]


class Even(SetUp, frozen=True, kw_only=True):
    """Varies the number of `foe`. Send the last result as `earlier` until it has a `verdict`."""

    foe: Id
    runs: Runs = 100
    seed: Name | None = None
    earlier: Tried | None = None


class Against(Struct):
    """The chances of the side that is `label`, against that many."""

    copies: int
    label: str
    wins: Chance
    any_dead: Chance


class Evened(Tried):
    """`best` and `verdict` are null while the search goes on."""

    seed: str
    foe: str
    against: list[Against]
    best: int | None
    verdict: str | None


class _UntriedError(Exception):
    """The search has come to a number that needs more runs."""

    def __init__(self, copies: int, runs: int) -> None:
        self.copies, self.runs = copies, runs


def lead(found: Simulated) -> float:
    """How much more often the first side wins than the rest."""
    ours, *theirs = (side.wins.share for side in found.report.sides)
    return ours - sum(theirs)


def bracket(attempt: Callable[[int], Simulated]) -> tuple[dict[int, Simulated], list[int]]:
    """Every number tried, and the one or two at which the lead changes sides. It grows by half, and then closes in."""
    tried: dict[int, Simulated] = {}
    ahead, behind = 0, MOST_COPIES + 1
    while behind - ahead > 1:
        growing = min(MOST_COPIES, ahead + max(1, ahead // 2))
        copies = growing if behind > MOST_COPIES else (ahead + behind) // 2
        tried[copies] = attempt(copies)
        ahead, behind = (copies, behind) if lead(tried[copies]) > 0 else (ahead, copies)
    return tried, [copies for copies in (ahead, behind) if copies in tried]


def verdict(tried: Mapping[int, Simulated], best: int, foe: str) -> str:
    ours = tried[best].report.sides[0]
    if best == MOST_COPIES and lead(tried[best]) > 0:
        return f"Even {best} of {foe} are too few, and no more were tried."
    if best == 1 and lead(tried[best]) < -0.2:
        return f"Even 1 of {foe} is too many: {ours.wins.text} for {ours.label}."
    return f"The most even fight is against {best} of {foe}: {ours.wins.text} for {ours.label}."


def _unnumbered(name: str) -> str:
    return re.sub(r" #?\d+$", "", name)


def _with_copies(fight: Fight, foe: str, copies: int) -> Fight:
    """Those of the foe's side and name count towards the number. Any more are as the foe is now."""
    model = fight.fighters[foe]
    kind = (model.side, _unnumbered(model.name))
    alike = [
        foe,
        *(who for who, each in fight.fighters.items() if who != foe and (each.side, _unnumbered(each.name)) == kind),
    ]
    commands: list[Json] = [{"kind": "leave", "who": who} for who in alike[copies:]]
    commands += [{"kind": "join", "side": model.side, "combatant": model.combatant}] * (copies - len(alike))
    return Umpire(game_called(fight.ruleset), Dicing(), "copies").run(fight, commands, "copies").fight


def even(request: Even, seed: str) -> Job[Evened]:
    """Each call takes the search from its start to the first number that lacks runs, and spends `runs` on that."""
    fight = read_fight(request.fight)
    if request.foe not in fight.fighters:
        raise unknown("foe", "fighter", request.foe, fight.fighters)
    foe = fight.fighters[request.foe]
    if not foe.side:
        raise illegal(f"Give {foe.name} a side first, or the copies would fight each other.")
    counted = dict(request.earlier.tried if request.earlier else {})
    seed = next((each.seed for each in counted.values()), seed)
    found: dict[int, Simulated] = {}

    def work_on(copies: int, runs: int, most: int) -> Job[None]:
        simulation = yield from simulation_of(request, _with_copies(fight, request.foe, copies))
        counts = counted.get(str(copies)) or no_runs(simulation, seed)
        check_earlier(counts, simulation)
        if more := min(runs, most - counts.runs):
            counts = counted[str(copies)] = added(counts, (yield from count(simulation, seed, counts.runs, more)))
        if counts.runs:
            found[copies] = result(simulation, counts, ())
            report = found[copies].report
            found[copies].report = replace(report, sides=sorted(report.sides, key=lambda each: each.side == foe.side))
        yield

    def attempt(copies: int, runs: int = RUNS_TO_SCOUT) -> Simulated:
        if copies not in found or found[copies].runs < runs:
            raise _UntriedError(copies, runs)
        return found[copies]

    def search() -> int:
        # Numbers are settled one at a time, and a surer figure may send the search elsewhere.
        return min(bracket(attempt)[1], key=lambda copies: abs(lead(attempt(copies, RUNS_TO_SETTLE))))

    for copies in range(1, MOST_COPIES + 1):
        if str(copies) in counted:
            yield from work_on(copies, 0, counted[str(copies)].runs)
    try:
        search()
    except _UntriedError as next_up:
        yield from work_on(next_up.copies, request.runs, next_up.runs)
    best, name = None, _unnumbered(foe.name)
    with suppress(_UntriedError):
        best = search()
    sides = {copies: found[copies].report.sides[0] for copies in sorted(found)}
    against = [Against(copies, side.label, side.wins, side.any_dead) for copies, side in sides.items()]
    return Evened(counted, seed, name, against, best, verdict(found, best, name) if best else None)
