"""Six-sided dice: their notation, their chances, and throws that depend only on a seed and a key."""

import re
from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache
from hashlib import shake_128

from knockdown.engine.errors import invalid, quoted
from knockdown.engine.limits import MAX_DICE, MAX_NUMBER
from knockdown.engine.names import counted, plain

_FACE_OF_BYTE = bytes(byte % 6 + 1 for byte in range(256))
_UNFAIR_BYTES = bytes(range(252, 256))  # 256 is no multiple of 6
_UNUSED_HASH = shake_128()
NOTATION = re.compile(
    r"(?P<count>[0-9]{1,9})? ?d6?(?![0-9a-wyz])(?P<adds>(?: ?[+-] ?[0-9]{1,9}){0,9})(?: ?[x*] ?(?P<times>[0-9]{1,9}))?"
)


def seeded_faces(seed: str, key: str, count: int) -> bytes:
    """Fair faces, at least `count` of them, with plenty to spare for dice that roll again."""
    hashed = _UNUSED_HASH.copy()  # which is quicker than making one
    hashed.update(f"{len(seed)}:{seed}{key}".encode("utf-8", "surrogatepass"))
    return hashed.digest(2 * count + 64).translate(_FACE_OF_BYTE, _UNFAIR_BYTES)


@lru_cache(maxsize=512)
def sums(count: int, highest: int = 6) -> dict[int, int]:
    """In how many of their 6**count ways `count` dice make each sum, with no face over `highest`."""
    if count == 0:
        return {0: 1}
    ways: dict[int, int] = defaultdict(int)
    for total, number in sums(count - 1, highest).items():
        for face in range(1, highest + 1):
            ways[total + face] += number
    return dict(ways)


class Dice:
    """(`count` dice + `add`) x `times`. A game with stranger dice overrides the four methods."""

    formula: str | None = None

    def __init__(self, count: int, add: int = 0, times: int = 1) -> None:
        self.count = count
        self.add = add
        self.times = times
        self.text = f"{count}d6" + (f"{add:+}" if add else "")
        if times != 1:
            self.text = f"({self.text})*{times}" if add else f"{self.text}*{times}"
        self.lowest = (count + add) * times
        self.highest = (6 * count + add) * times

    def take(self, faces: Sequence[int]) -> list[int]:
        """The faces that one throw uses, from a longer supply."""
        return list(faces[: self.count])

    def total(self, faces: Sequence[int]) -> int:
        """Raises ValueError, saying what is needed, if these faces are not one throw."""
        if len(faces) != self.count:
            raise ValueError(f"{self.text} needs {counted(self.count, 'face')}")
        return (sum(faces) + self.add) * self.times

    def check(self, total: int) -> None:
        """Raises ValueError, saying what is possible, if no throw makes this total."""
        if not self.lowest <= total <= self.highest or total % self.times:
            steps = f" in steps of {self.times}" if self.times > 1 else ""
            raise ValueError(f"{self.text} gives {self.lowest} to {self.highest}{steps}")

    def chances(self) -> tuple[dict[int, int], int]:
        """The ways to make each total, out of 6**n, and that n. They fall short if a die is open-ended."""
        return {(total + self.add) * self.times: ways for total, ways in sums(self.count).items()}, self.count


dice = lru_cache(maxsize=512)(Dice)  # one object for each notation, so that the odds can cache by it
ONE_DIE, TWO_DICE, THREE_DICE = dice(1), dice(2), dice(3)


def tidy(text: str) -> str:
    return " ".join(plain(text).split())


def dice_from(match: re.Match[str], field: str) -> Dice:
    count, times = int(match["count"] or 1), int(match["times"] or 1)
    add = sum(int(term) for term in re.findall(r"[+-][0-9]+", match["adds"].replace(" ", "")))
    if not 1 <= count <= MAX_DICE:
        raise invalid(field, f"a roll has 1 to {MAX_DICE} dice, not {count}.")
    if times < 1 or (6 * count + abs(add)) * times > MAX_NUMBER:
        raise invalid(field, f"the multiplier must be 1 or more, and the total within {MAX_NUMBER:,}.")
    return dice(count, add, times)


def parse_dice(text: str, field: str) -> Dice:
    """Read `3d`, `3D+1`, `3d6-2` or `6dx3`."""
    match = NOTATION.fullmatch(tidy(text))
    if not match:
        raise invalid(field, f"cannot read {quoted(text)} as six-sided dice. Write it like '3d' or '3d+2'.")
    return dice_from(match, field)
