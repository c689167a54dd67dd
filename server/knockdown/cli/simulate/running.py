"""Sharing the runs out between the cores. Each run has its own dice, so the counts do not depend on how."""

import gc
import os
import signal
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack
from functools import lru_cache, reduce
from multiprocessing import get_context
from typing import NamedTuple, Self

import click
from msgspec import Struct, json

from knockdown.engine.ruleset import finish
from knockdown.fight.simulation import result
from knockdown.fight.simulation.counts import added, count_in, no_runs
from knockdown.fight.simulation.runs import Simulation, prepare
from knockdown.fight.simulation.wire import Counts, Simulated
from knockdown.fight.state import read_fight

BATCH = 10  # runs: few, so that the cores finish together


class SetUp(NamedTuple):
    fight: bytes  # as JSON
    distance: float | None
    max_rounds: int


class Batch(NamedTuple):
    set_ups: tuple[SetUp, ...]
    seed: str
    first: int
    runs: int


class Tally(Struct):
    """For each set-up, its `counts` and `warnings`.

    `examples` has the first run that each side won, and that one of it died in. `gained` and `lost` count the runs that
    the first side wins only in the last set-up, and only in the first.
    """

    counts: list[Counts]
    warnings: list[set[str]]
    examples: dict[tuple[str, str], int] = {}
    gained: int = 0
    lost: int = 0

    def results(self, set_ups: Sequence[SetUp]) -> list[Simulated]:
        each = zip(map(simulation_of, set_ups), self.counts, self.warnings, strict=True)
        return [result(*parts) for parts in each]


@lru_cache(maxsize=2)
def simulation_of(set_up: SetUp) -> Simulation:
    return finish(prepare(read_fight(json.decode(set_up.fight)), {}, set_up.distance, set_up.max_rounds))


def _play(batch: Batch) -> Tally:
    simulations = [simulation_of(each) for each in batch.set_ups]
    tally = Tally([no_runs(each, batch.seed, batch.first) for each in simulations], [])
    main, ours = tally.counts[0], next(iter(simulations[0].sides.values()))
    for number in range(batch.first, batch.first + batch.runs):
        winners = []
        for simulation, counts in zip(simulations, tally.counts, strict=True):
            ending = finish(simulation.run(number, batch.seed))
            count_in(counts, simulation, ending)
            winners.append(ending.winner)
        tally.gained += winners[0] != ours == winners[-1]
        tally.lost += winners[0] == ours != winners[-1]
        for what, by_side in (("wins", main.wins), ("death", main.any_dead)):
            for side in filter(by_side.get, by_side):
                tally.examples.setdefault((what, side), number)
    tally.warnings = [set(each.warnings()) for each in simulations]
    return tally


def _together(one: Tally, other: Tally) -> Tally:
    firsts = sorted([*one.examples.items(), *other.examples.items()], key=lambda each: -each[1])
    return Tally(
        [added(*pair) for pair in zip(one.counts, other.counts, strict=True)],
        [ours | theirs for ours, theirs in zip(one.warnings, other.warnings, strict=True)],
        dict(firsts),
        one.gained + other.gained,
        one.lost + other.lost,
    )


def all_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class Cores:
    """The workers end with the `with` block. They leave Ctrl-C to this process."""

    def __init__(self, count: int) -> None:
        self._count, self._stack = count, ExitStack()
        self._map = map

    def __enter__(self) -> Self:
        if self._count > 1:
            gc.freeze()  # or a collection in a worker would copy every page that it shares with this process
            # Ignored while they start, which they inherit, so that an early Ctrl-C cannot catch one half made.
            handler = signal.signal(signal.SIGINT, signal.SIG_IGN)
            try:
                context = get_context("fork" if sys.platform == "linux" else "spawn")  # a fork need not import again
                pool = context.Pool(self._count, signal.signal, (signal.SIGINT, signal.SIG_IGN))
                self._map = self._stack.enter_context(pool).imap_unordered  # type: ignore[assignment]
            finally:
                signal.signal(signal.SIGINT, handler)
        return self

    def __exit__(self, *_: object) -> None:
        self._stack.close()

    def play(self, set_ups: Sequence[SetUp], seed: str, runs: int, label: str = "Fighting") -> Tally:
        for each in set_ups:
            simulation_of(each)  # a bad one is refused before any work starts
        batches = (Batch(tuple(set_ups), seed, first, min(BATCH, runs - first)) for first in range(0, runs, BATCH))
        return reduce(_together, _with_progress(self._map(_play, batches), runs, label))


def _with_progress(tallies: Iterable[Tally], runs: int, label: str) -> Iterator[Tally]:
    """Only on a terminal, and wiped when it is done."""
    shown = sys.stderr.isatty()
    with click.progressbar(length=runs, label=label, file=sys.stderr, hidden=not shown, show_pos=True, width=24) as bar:
        for tally in tallies:
            bar.update(tally.counts[0].runs)
            yield tally
    if shown:
        click.echo("\x1b[A\r\x1b[K", err=True, nl=False)
