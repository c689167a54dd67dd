from collections import Counter

import icepool
from hypothesis import given
from hypothesis import strategies as st

from knockdown.engine.dice import dice, parse_dice, seeded_faces


@given(st.integers(1, 100), st.integers(-50, 50), st.integers(1, 20))
def test_notation_reads_back(count, add, times):
    read = parse_dice(f"{count}d{add:+}x{times}", "field")
    assert (read.count, read.add, read.times) == (count, add, times)


def test_chances_equal_icepools():
    ways, power = dice(4, -2, 3).chances()
    assert (ways, power) == (dict(((4 @ icepool.d6 - 2) * 3).items()), 4)


def test_seeded_dice_are_fair():
    pairs = Counter(tuple(seeded_faces("seed", str(key), 2)[:2]) for key in range(36_000))
    assert len(pairs) == 36
    assert sum((seen - 1000) ** 2 / 1000 for seen in pairs.values()) < 66.6  # chi-squared, 35 degrees, p = 0.001


def test_seed_and_key_do_not_run_together():
    assert seeded_faces("a1", "0.damage", 20) != seeded_faces("a", "10.damage", 20)
