"""Each figure is the median of five runs, taken in turn with its baseline's."""

from statistics import median
from time import perf_counter, process_time

RUNS = 5


def seconds(work):
    started = perf_counter()
    work()
    return perf_counter() - started


def medians(*works):
    return [median(column) for column in zip(*([seconds(work) for work in works] for _ in range(RUNS)), strict=True)]


def cpu_each(*works, turns=100, calls=30):
    """CPU seconds for one call of each. Many short turns keep a neighbour's load out of a close ratio."""

    def timed(work):
        started = process_time()
        for _ in range(calls):
            work()
        return (process_time() - started) / calls

    return [median(column) for column in zip(*([timed(work) for work in works] for _ in range(turns)), strict=True)]


def report(measure, figure, target, holds):
    print(f"| {measure} | {figure} | {target} | {'yes' if holds else '**no**'} |", flush=True)
