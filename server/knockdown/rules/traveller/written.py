"""A blow's damage and location, as people write them."""

import re
from functools import lru_cache
from typing import NamedTuple

from knockdown.engine.dice import NOTATION, Dice, dice_from
from knockdown.engine.errors import quoted, unknown
from knockdown.engine.everyday import figures_and_words, one_side, side_and_part
from knockdown.engine.limits import MAX_DICE
from knockdown.engine.names import fold
from knockdown.rules.traveller.table import ROWS, read_table
from knockdown.rules.traveller.victim import Victim
from knockdown.rules.traveller.wire import MOST_ADDED, Blow, TableRow

ENERGY = re.compile("energy|laser|plasma|fusion", re.IGNORECASE)
_PIERCING = re.compile(r"\b(?:ap|armou?r[ -]?piercing)[ :=]{0,2}([0-9]{1,9})\b")
# Our own choice of a row for each name that the table does not use.
EVERYDAY = {
    11: ("hands", "finger", "fingers", "thumb", "palm"),
    13: ("forearm",),
    15: ("arm", "arms", "bicep", "biceps"),
    24: ("skull", "brain", "forehead"),
    25: ("eyes",),
    26: ("chin", "mouth", "nose", "cheek"),
    31: ("throat",),
    32: ("collarbone",),
    34: ("ribs",),
    35: ("chest", "heart", "lung", "lungs", "vitals"),
    36: ("torso", "body", "back", "spine"),
    42: ("abdomen", "stomach"),
    44: ("belly", "gut", "guts"),
    51: ("crotch",),
    52: ("buttock",),
    55: ("thigh",),
    56: ("leg", "legs"),
    62: ("kneecap",),
    63: ("lower leg",),
    66: ("feet", "toe", "toes"),
}


class Attack(NamedTuple):
    """What the blow's fields and its written damage say between them."""

    damage: Dice | int
    piercing: int
    laser: bool
    energy: bool


def read_attack(v: Victim, blow: Blow) -> Attack:
    if blow.damage is None and blow.lost is None:
        raise v.refuse("damage", "missing. A blow needs `damage` or `lost`.")
    damage, piercing, words = _read_damage(v, blow.damage) if isinstance(blow.damage, str) else (blow.damage, 0, "")
    if piercing and blow.ap and piercing != blow.ap:
        raise v.refuse("ap", f"the damage says AP {piercing}, but this says {blow.ap}. Give it once.")
    kind = f"{words} {blow.type or ''}".lower()
    laser = "laser" in kind if blow.laser is None else blow.laser
    energy = (laser or bool(ENERGY.search(kind))) if blow.energy is None else blow.energy
    return Attack(damage or 0, piercing or blow.ap, laser, energy)


def _read_damage(v: Victim, text: str) -> tuple[Dice | int, int, str]:
    """The dice or points, the armor piercing, and the words for the kind of weapon."""
    if text.strip().isdecimal() and len(text) < 5:
        return int(text), 0, ""
    figures, rest = figures_and_words(text)
    piercing, words = [int(each) for each in _PIERCING.findall(rest)], _PIERCING.sub(" ", rest).split()
    match = NOTATION.fullmatch(figures)
    if "stun" in words:
        raise v.refuse("damage", "these rules have no stun damage. Set Stunned or Unconscious by hand.")
    is_points = figures.isdecimal() and len(figures) < 5
    if not (match or is_points) or len(piercing) > 1 or not all(map(ENERGY.fullmatch, words)):
        raise v.refuse("damage", f"cannot read {quoted(text)}. Write it like '3D', '2D+1', '3D AP 5' or '4D laser'.")
    if sum(piercing) > MAX_DICE:
        raise v.refuse("damage", f"armor piercing is at most {MAX_DICE}.")
    damage = dice_from(match, v.field("damage")) if match else int(figures)
    if isinstance(damage, Dice) and (damage.times != 1 or abs(damage.add) > MOST_ADDED):
        raise v.refuse("damage", f"write it like '3D' or '2D+1', with at most {MAX_DICE} dice and no multiplier.")
    return damage, sum(piercing), " ".join(words)


def read_location(v: Victim, blow: Blow) -> tuple[int | None, str | None]:
    """The row and the side, each None if it is to be rolled."""
    if blow.location is None:
        return None, blow.side
    names, rows = _names(v.sheet.table)
    text = str(blow.location)
    # A species' own table may have a part called `left wing`.
    side, part = (None, text) if fold(text) in rows else side_and_part(text)
    if fold(part) not in rows:
        sided = (f"{side} {name}" for name in names if not name.isdecimal())
        raise unknown(v.field("location"), "location", blow.location, sided if side else names)
    return rows[fold(part)], one_side(side, blow.side, v.field("side"))


@lru_cache(maxsize=8)
def _names(own: tuple[TableRow, ...] | None) -> tuple[list[str], dict[str, int | None]]:
    """Every name, and the row for each once folded. A row that a species replaces loses its everyday names."""
    table, humanoid = read_table(own), read_table(None)
    names: list[tuple[str, int | None]] = [("random", None), *((str(row), row) for row in ROWS)]
    names += [(name, row) for row in ROWS for name in (table[row].part, *table[row].part.split("/"))]
    names.append(("head", 24))
    names += [(name, row) for row in EVERYDAY if table[row].part == humanoid[row].part for name in EVERYDAY[row]]
    return [name for name, _ in names], {fold(name): row for name, row in reversed(names)}
