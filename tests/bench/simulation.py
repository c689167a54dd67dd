"""Whole fights, simulated: in process, and by the command on one core and on two."""

import json
import os
import subprocess
import tempfile
from itertools import count
from pathlib import Path
from statistics import median
from time import process_time

import knockdown
from tests.bench.measure import RUNS, medians, report
from tests.support import KNOCKDOWN

SWORD = {"name": "Sword", "skill": 13, "damage": "1d+2 cut", "reach": "1", "parry": "9"}
SOLDIER = {"name": "Soldier", "hp_max": 12, "ht": 11, "st": 12, "dx": 12, "dr": 2, "weapons": [SWORD]}
FIGHTS, BLOWS = 1_000, 2_000


def four_a_side():
    joins = [{"kind": "join", "side": side, "copies": 4, "combatant": SOLDIER} for side in ("heroes", "foes")]
    return knockdown.play("gurps", joins).fight


def turn_and_blow(seeds):
    """CPU seconds for each. The simulation starts cold, and the blows are timed on either side of it."""

    def blows():
        started = process_time()
        for _ in range(BLOWS):
            knockdown.resolve("gurps", SOLDIER, [{"kind": "blow", "damage": SWORD["damage"]}], seed=str(next(seeds)))
        return (process_time() - started) / BLOWS

    fight, before, started = four_a_side(), blows(), process_time()
    turns = knockdown.call("fight.simulate", {"fight": fight, "runs": FIGHTS // 4, "seed": str(next(seeds))})["turns"]
    return (process_time() - started) / turns, (before + blows()) / 2


def simulated_turn():
    seeds = count()
    pairs = [turn_and_blow(seeds) for _ in range(RUNS)]
    (turn, blow), ratio = map(median, zip(*pairs, strict=True)), median(turn / blow for turn, blow in pairs)
    figure = f"{1e6 * turn:.0f} µs; the blow {1e6 * blow:.0f} µs; {ratio:.2f} x"
    report("A simulated turn, against an explained blow through `resolve`", figure, "2 x at most", ratio <= 2)


def simulation():
    simulated_turn()
    with tempfile.TemporaryDirectory() as folder:
        sheet = Path(folder, "soldier.json")
        sheet.write_text(json.dumps(SOLDIER))

        env = {**os.environ, "PYTHONDONTWRITEBYTECODE": "", "PYTHONPYCACHEPREFIX": folder}  # compiled, as if installed
        subprocess.run([*KNOCKDOWN, "--version"], check=True, capture_output=True, env=env)

        def on(cores):
            args = ["simulate", sheet, "x4", "--vs", sheet, "x4", "--runs", FIGHTS, "--seed", "a", "--cores", cores]
            return lambda: subprocess.run([*KNOCKDOWN, *map(str, args)], check=True, capture_output=True, env=env)

        one, two = medians(on(1), on(2))
    report("1,000 fights of four a side, on two cores", f"{two:.1f} s", "under 5 s", two < 5)
    report("Two cores against one", f"{one:.1f} s on one; {one / two:.2f} x", "at least 1.7 x", one / two >= 1.7)
