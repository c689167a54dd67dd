"""Die codes and the wild die. A code is held as pips: three make a die."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache

from knockdown.engine.dice import Dice, dice, sums, tidy
from knockdown.engine.errors import invalid, quoted
from knockdown.engine.limits import MAX_NUMBER

PIPS = 3
MOST_DICE = 40
WILD_DEPTH = 5  # the odds follow a wild die through this many throws, which leaves 1 in 7,776 unresolved
_CODE = re.compile(r"(?:([0-9]{1,3}) ?d6?(?![0-9]))? ?(?:([+-]) ?([0-9]{1,3}))?")


@lru_cache(maxsize=512)
def read_code(text: str, field: str, least: int = PIPS) -> int:
    """`3D+1` is 10. Armor may be pips alone: `+2`."""
    written = tidy(text)
    match = _CODE.fullmatch("0d" if written == "0" else written)
    if not written or not match:
        raise invalid(field, f"cannot read {quoted(text)} as a die code. Write it like '3D' or '3D+1'.")
    pips = PIPS * int(match[1] or 0) + int(f"{match[2]}{match[3]}" if match[3] else 0)
    if not least <= pips <= PIPS * MOST_DICE:
        raise invalid(field, f"{quoted(text)} is not between {code(least)} and {MOST_DICE}D.")
    return pips


def code(pips: int) -> str:
    return f"{pips // PIPS}D" + (f"+{pips % PIPS}" if pips % PIPS else "")


class WildDice(Dice):
    """Its faces are the wild die's throws, every 6 followed by another, and then the other dice."""

    def __init__(self, pips: int, cancels: bool) -> None:
        super().__init__(pips // PIPS, pips % PIPS)
        self.text, self.cancels = code(pips), cancels
        self.formula = "1d6x" + (f" + {self.count - 1}d6" if self.count > 1 else "")
        self.lowest = self.add + (max(0, self.count - 2) if cancels else self.count)

    def take(self, faces: Sequence[int]) -> list[int]:
        sixes = next((index for index, face in enumerate(faces) if face != 6), len(faces))
        return list(faces[: self.count + sixes])

    def total(self, faces: Sequence[int]) -> int:
        sixes = next((index for index, face in enumerate(faces) if face != 6), len(faces))
        if len(faces) != self.count + sixes:
            raise ValueError(f"{self.text} needs the wild die, again after each 6, and then {self.count - 1} more")
        if faces[0] == 1 and self.cancels:
            return sum(faces[1:]) - max(faces[1:], default=0) + self.add
        return sum(faces) + self.add

    def check(self, total: int) -> None:
        # Past the highest plain throw, only a lone wild die leaves gaps: it never stops on a 6.
        beyond = self.highest < total <= MAX_NUMBER and (self.count > 1 or (total - self.add) % 6)
        if not beyond and total not in self.chances()[0]:
            raise ValueError(f"{self.text} cannot make that; its lowest is {self.lowest}")

    def chances(self) -> tuple[dict[int, int], int]:
        return _chances(self.count - 1, self.add, self.cancels), self.count - 1 + WILD_DEPTH


@lru_cache(maxsize=64)
def _chances(others: int, add: int, cancels: bool) -> dict[int, int]:
    ways: Counter[int] = Counter()
    for sixes in range(WILD_DEPTH):
        weight = 6 ** (WILD_DEPTH - 1 - sixes)
        for last in range(1, 6):
            cancelled = cancels and (sixes, last) == (0, 1)
            wild = 0 if cancelled else 6 * sixes + last
            for rest, number in (_without_highest(others) if cancelled else sums(others)).items():
                ways[wild + rest + add] += weight * number
    return dict(ways)


def _without_highest(count: int) -> Counter[int]:
    """Throws whose highest face is h are those with none over h, less those with none over h - 1."""
    ways: Counter[int] = Counter({0: 1} if not count else {})
    for highest in range(1, 7) if count else ():
        lower = sums(count, highest - 1)
        for total, number in sums(count, highest).items():
            if number > lower.get(total, 0):
                ways[total - highest] += number - lower.get(total, 0)
    return ways


@lru_cache(maxsize=512)
def pool(pips: int, wild_one: str) -> Dice:
    pips = min(pips, PIPS * MOST_DICE)
    return dice(pips // PIPS, pips % PIPS) if wild_one == "off" else WildDice(pips, wild_one == "cancels")
