"""simulate(fight, runs, seed) -> who wins, how soon, and who goes down. Each run is a whole fight by the real rules."""

from collections.abc import Iterable

from msgspec.structs import asdict

from knockdown.engine.errors import invalid
from knockdown.engine.limits import MAX_SIMULATED_TURNS
from knockdown.engine.ruleset import Job
from knockdown.fight.simulation.counts import added, check_earlier, count, no_runs
from knockdown.fight.simulation.report import doubts, report
from knockdown.fight.simulation.runs import Simulation, prepare
from knockdown.fight.simulation.wire import Counts, Simulate, Simulated
from knockdown.fight.state import read_fight


def simulate(request: Simulate, seed: str) -> Job[Simulated]:
    simulation = yield from prepare(read_fight(request.fight), request.styles, request.distance, request.max_rounds)
    earlier = request.earlier or no_runs(simulation, seed, request.first or 0)
    check_earlier(earlier, simulation)
    first = earlier.first + earlier.runs
    for field, asked, follows in (("seed", request.seed, earlier.seed), ("first", request.first, first)):
        if asked not in (None, follows):
            raise invalid(field, "it does not follow on from `earlier`. Leave it out.")
    yield
    counts = yield from count(simulation, earlier.seed, first, request.runs)
    warnings = simulation.warnings()
    if counts.runs < request.runs:
        warnings.append(f"It stopped after {counts.runs:,} runs, at the limit of {MAX_SIMULATED_TURNS:,} turns.")
    return result(simulation, added(earlier, counts), warnings)


def result(simulation: Simulation, counts: Counts, warnings: Iterable[str]) -> Simulated:
    return Simulated(
        **asdict(counts), report=report(simulation, counts), warnings=[*doubts(simulation), *sorted(warnings)]
    )
