"""Long work at one table must not hold up the others."""

import asyncio
from time import monotonic
from typing import TypeVar

from knockdown.engine.ruleset import Job
from knockdown.fight.log import Log

T = TypeVar("T")
_TIME_SLICE_SECONDS = 0.002


def _work_on(job: Job[T], seconds: float) -> tuple[T] | None:
    """Takes at least one step. Returns the job's result, if it has ended."""
    until = monotonic() + seconds
    try:
        next(job)
        while monotonic() < until:
            next(job)
    except StopIteration as stop:
        return (stop.value,)
    return None


async def paced(job: Job[T], reads_whole_log: bool = False) -> T:
    """A replay takes turns with the other tables. Adding up a log comes first and cannot pause, so it gets a thread."""
    ended = await asyncio.to_thread(_work_on, job, 0) if reads_whole_log else _work_on(job, _TIME_SLICE_SECONDS)
    while not ended:
        await asyncio.sleep(0)
        ended = _work_on(job, _TIME_SLICE_SECONDS)
    return ended[0]


def let_go(log: Log) -> None:
    """Freed all at once, a long log would stop every thread meanwhile."""
    while log.saved.entries:
        log.saved.entries.pop()
