"""Where a blow's time goes: `python -m tests.bench.profile`."""

import cProfile
import pstats
from collections import Counter
from pathlib import Path

import knockdown
from tests.bench.in_process import mixed_blows

mix = mixed_blows()
with cProfile.Profile() as profile:
    for combatant, events in mix:
        knockdown.resolve("gurps", combatant, events)
stats = pstats.Stats(profile)
by_file = Counter()
for (file, _, name), (_, _, own_time, _, _) in stats.stats.items():
    by_file["msgspec" if "msgspec" in name else "built-ins" if file == "~" else "/".join(Path(file).parts[-2:])] += (
        own_time
    )
print(f"{stats.total_calls / len(mix):.0f} calls a blow")
for file, own_time in by_file.most_common(12):
    print(f"{own_time / stats.total_tt:4.0%} {file}")
