import asyncio
import gc
import sys
import weakref

from knockdown.service import garbage, limits
from tests.service.test_leaving import until


class Cycle:
    def __init__(self):
        self.itself = self


async def test_old_garbage_is_collected_when_memory_grows_and_not_when_it_only_turns_over(monkeypatch):
    monkeypatch.setattr(limits, "GARBAGE_SECONDS", 0.01)
    collecting = asyncio.create_task(garbage.collect_on_growth())
    try:
        await asyncio.sleep(0)
        cycle = Cycle()
        gc.collect()  # it is old now
        cycle = weakref.ref(cycle)
        for _ in range(10):
            held = [[] for _ in range(50_000)]
        await asyncio.sleep(0.05)
        assert cycle() is not None
        held += [object() for _ in range(2 * sys.getallocatedblocks())]
        await until(lambda: cycle() is None)
    finally:
        collecting.cancel()
        await asyncio.wait([collecting])


async def test_new_garbage_is_swept_without_waiting_for_pythons_own_count():
    collecting = asyncio.create_task(garbage.collect_on_growth())
    gc.disable()
    try:
        await asyncio.sleep(0)
        cycle = weakref.ref(Cycle())
        await until(lambda: cycle() is None)
    finally:
        gc.enable()
        collecting.cancel()
        await asyncio.wait([collecting])
