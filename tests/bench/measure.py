"""Each figure is the median of five runs, taken in turn with its baseline's."""

from statistics import median
from time import perf_counter

RUNS = 5


def seconds(work):
    started = perf_counter()
    work()
    return perf_counter() - started


def medians(*works):
    return [median(column) for column in zip(*([seconds(work) for work in works] for _ in range(RUNS)), strict=True)]


def report(measure, figure, target, holds):
    print(f"| {measure} | {figure} | {target} | {'yes' if holds else '**no**'} |", flush=True)
