"""A Traveller's body: a row of the table for each spot of the drawing, and then every row."""

from knockdown.engine.tactics import BodyPart, Figure
from knockdown.rules.traveller.damage import worn_at
from knockdown.rules.traveller.effects import part_hit
from knockdown.rules.traveller.victim import Victim

# The row that a spot stands for, and then the others whose injuries it shows.
_TRUNK = {
    "skull": (24, 23),
    "eye": (25,),
    "face": (26,),
    "neck": (31,),
    "torso": (36, 32, 42, 44, 46),
    "vitals": (35,),
    "groin": (51,),
}
_LIMBS = {"arm": (15, 12, 13, 14, 21), "hand": (11,), "leg": (55, 52, 56, 62, 63), "foot": (66, 65)}


def figure(v: Victim) -> Figure:
    hurt = {injury.where for injury in v.state.injuries}

    def part(rows: tuple[int, ...], spot: str = "", side: str | None = None) -> BodyPart:
        worn, location = worn_at(v, rows[0]), v.table[rows[0]]
        rigid, flexible = sum(each.rigid for each in worn), sum(each.flexible for each in worn)
        sides = (side,) if side else (None, "right", "left")
        return BodyPart(
            id=f"{side or ''} {rows[0]}".strip() if spot else str(rows[0]),
            label=part_hit(side, location).capitalize() if spot else f"{rows[0]} {location.part}",
            spot=spot,
            armor="+".join(filter(None, [f"{rigid}" * bool(rigid), f"{flexible} flex" * bool(flexible)])),
            crippled=any(part_hit(each, v.table[row]) in hurt for row in rows for each in sides),
        )

    drawn = []
    if not v.sheet.table:
        drawn = [part(rows, spot) for spot, rows in _TRUNK.items()]
        drawn += [part(rows, f"{side}_{limb}", side) for limb, rows in _LIMBS.items() for side in ("right", "left")]
    rest = [part((row,)) for row in sorted(v.table) if all(each.id != str(row) for each in drawn)]
    return Figure([*drawn, *rest, BodyPart("random", "Random", "random" if drawn else "")], "random")
