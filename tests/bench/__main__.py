"""`make bench`, or `make bench ARGS="speed memory"` for some parts. Everything stays on loopback."""

import asyncio
import gc
import inspect
import os
import platform
import sys

from tests.bench.built_in import built_in
from tests.bench.fights import fights
from tests.bench.in_process import blows, exact_odds, looking_ahead, scaling
from tests.bench.on_the_wire import fairness, memory, speed
from tests.bench.rest import rest
from tests.bench.simulation import simulation
from tests.bench.tables import tables

print(f"Python {platform.python_version()}, {platform.system()} {platform.machine()}, {os.cpu_count()} cores\n")
print("| Measure | Figure | Target | Holds |\n| --- | --- | --- | --- |")
for part in (
    speed,
    blows,
    exact_odds,
    looking_ahead,
    fights,
    simulation,
    rest,
    memory,
    scaling,
    fairness,
    tables,
    built_in,
):
    if part.__name__ in sys.argv[1:] or not sys.argv[1:]:
        gc.collect()
        gc.freeze()  # as the service does, and so that no part pays for what an earlier one left
        asyncio.run(part()) if inspect.iscoroutinefunction(part) else part()
