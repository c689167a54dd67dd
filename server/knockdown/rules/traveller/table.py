"""Glenn Grant's location table (1996), as data. A request may replace any of its rows."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from knockdown.engine.dice import Dice
from knockdown.engine.errors import invalid
from knockdown.engine.names import plain
from knockdown.rules.traveller.wire import Severity, TableRow

ROWS = tuple(10 * tens + units for tens in range(1, 7) for units in range(1, 7))
SEVERITIES: tuple[Severity, ...] = ("superficial", "minor", "major")
AMPUTATION = "amputation risk"


class Cell(NamedTuple):
    effects: tuple[str, ...]
    bleed: int


class Location(NamedTuple):
    part: str
    columns: tuple[Cell, ...]
    sided: bool
    unsteady: bool


def _arm(part: str, *rows: int) -> TableRow:
    return TableRow(rows, part, ("drop",), ("fracture",), ("impaired", AMPUTATION), sided=True)


def _leg(part: str, *rows: int) -> TableRow:
    return TableRow(rows, part, ("fall",), ("fracture",), ("impaired", AMPUTATION), sided=True, unsteady=True)


HUMANOID = (
    _arm("hand", 11),
    _arm("wrist", 12),
    _arm("lower arm", 13),
    _arm("elbow", 14),
    _arm("upper arm", 15, 16),
    _arm("shoulder", 21, 22),
    TableRow((23,), "cranium/ear", ("stun",), ("fracture", "concussion"), ("brain",), sided=True, unsteady=True),
    TableRow((24,), "cranium/crown", ("stun",), ("fracture", "concussion"), ("brain",), unsteady=True),
    TableRow((25,), "face/eye", ("stun",), ("fracture", "impaired"), ("brain",), sided=True, unsteady=True),
    TableRow((26,), "face/jaw", ("stun",), ("fracture", "impaired"), ("throat", "bleed 1"), unsteady=True),
    TableRow((31,), "neck", (), ("throat", "bleed 1"), ("spine",)),
    TableRow((32,), "top of torso", (), ("fracture",), ("spine",)),
    TableRow((33,), "top of torso", (), ("fracture",), ("artery", "bleed 2")),
    TableRow((34,), "upper torso", (), ("fracture",), ("artery", "bleed 2")),
    TableRow((35,), "upper torso", (), ("lung", "bleed 1"), ("heart", "bleed 2")),
    TableRow((36,), "mid-torso", (), ("lung", "bleed 1"), ("spine",)),
    TableRow((41,), "mid-torso", (), ("lung", "bleed 1"), ("artery", "bleed 1")),
    TableRow((42, 43), "upper abdomen", (), ("organ", "bleed 1"), ("organ", "bleed 2")),
    TableRow((44, 45), "lower abdomen", (), ("organ", "bleed 1"), ("organ", "bleed 2")),
    TableRow((46,), "pelvis", (), ("fracture",), ("spine",)),
    TableRow((51,), "groin", (), ("impaired",), ("organ", "bleed 1")),
    TableRow((52, 53), "hip/buttocks", (), ("fracture",), ("impaired",), sided=True),
    TableRow((54,), "upper leg", ("fall",), ("fracture",), ("artery", "bleed 2"), sided=True, unsteady=True),
    _leg("upper leg", 55),
    _leg("above knee", 56, 61),
    _leg("knee", 62),
    _leg("shin/calf", 63, 64),
    _leg("ankle/heel", 65),
    _leg("foot", 66),
)


def _cell(written: tuple[str, ...], field: str) -> Cell:
    effects, bleed = [], 0
    for effect in (" ".join(plain(each).split()) for each in written):
        if rate := re.fullmatch(r"bleed ?([0-9]{1,2})", effect):
            bleed += int(rate[1])
        elif effect.startswith("bleed"):
            raise invalid(field, "write bleeding with its rate, like 'bleed 2'.")
        elif effect.strip("- "):
            effects.append("stun" if effect.startswith("stun ") else effect)
    return Cell(tuple(effects), bleed)


@lru_cache(maxsize=8)
def read_table(own: tuple[TableRow, ...] | None) -> dict[int, Location]:
    table = dict(read_table(None)) if own else {}
    seen: set[int] = set()
    for index, entry in enumerate(own or HUMANOID):
        field = f"combatant.table[{index}]"
        columns = tuple(_cell(getattr(entry, name), f"{field}.{name}") for name in SEVERITIES)
        for row in entry.rows:
            if row not in ROWS or row in seen:
                raise invalid(f"{field}.rows", f"{row} is {'listed twice' if row in seen else 'not a d66 row'}.")
            seen.add(row)
            table[row] = Location(entry.part, columns, entry.sided, entry.unsteady)
    return table


class D66(Dice):
    """Two dice, read as tens and units."""

    formula = "2d6"

    def __init__(self) -> None:
        super().__init__(2)
        self.text = "d66"

    def total(self, faces: Sequence[int]) -> int:
        super().total(faces)
        return 10 * faces[0] + faces[1]

    def check(self, total: int) -> None:
        if total not in ROWS:
            raise ValueError("d66 gives 11 to 66, each digit 1 to 6")

    def chances(self) -> tuple[dict[int, int], int]:
        return dict.fromkeys(ROWS, 1), 2
