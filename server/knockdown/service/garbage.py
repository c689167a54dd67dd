"""When to search all of memory for cycles, which with hundreds of tables stops everyone for a third of a second."""

import asyncio
import gc
import sys

from knockdown.service import limits


async def collect_on_growth() -> None:
    """Python searches when enough objects are new, and each move replaces many. This waits until they double."""
    gc.freeze()  # what is loaded now stays, so it need never be looked at
    usual = gc.get_threshold()
    gc.set_threshold(*usual[:2], 10_000)  # young objects are collected as ever
    try:
        least = sys.getallocatedblocks()
        while True:
            for _ in range(limits.YOUNG_SWEEPS):
                await asyncio.sleep(limits.GARBAGE_SECONDS / limits.YOUNG_SWEEPS)
                # Python counts objects made less those freed, so it misses new ones that replace old ones.
                gc.collect(1)
            if sys.getallocatedblocks() > 2 * least:
                gc.collect()
                least = sys.getallocatedblocks()
    finally:
        gc.set_threshold(*usual)
        gc.unfreeze()
