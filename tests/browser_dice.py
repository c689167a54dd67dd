"""A browser's random numbers seed the dice, so each test is given the same ones every time.

KNOCKDOWN_DICE=3 gives them all other ones.
"""

import os
from collections import Counter
from zlib import crc32

SCRIPT = """{
  const [tab, loads] = name.split(" ");
  const load = tab === "SEED" ? Number(loads) + 1 : 0;
  name = `SEED ${load}`; // which outlasts a reload, so that no id comes twice
  let state = SEED ^ Math.imul(load, 0x85ebca6b);
  const next = () => {
    state = (state + 0x9e3779b9) | 0;
    let mixed = Math.imul(state ^ (state >>> 16), 0x21f0aaad);
    mixed = Math.imul(mixed ^ (mixed >>> 15), 0x735a2d97);
    return (mixed ^ (mixed >>> 15)) >>> 0;
  };
  Math.random = () => next() / 2 ** 32;
  crypto.getRandomValues = (numbers) => (numbers.set(numbers.map(next)), numbers);
}"""
_tabs = Counter()


def dice_for_a_new_tab():
    """A script to run before the page's own."""
    test = os.environ.get("PYTEST_CURRENT_TEST", "").rpartition(" ")[0]
    _tabs[test] += 1
    return SCRIPT.replace("SEED", str(crc32(f"{os.environ.get('KNOCKDOWN_DICE', '')} {test} {_tabs[test]}".encode())))
