"""A Traveller fighter's sheet. Their card needs no more than the three characteristics."""

from collections.abc import Iterator

from msgspec.structs import replace

from knockdown.engine.cards import Cards, Row, Section, refusal_of
from knockdown.engine.errors import KnockdownError
from knockdown.rules.traveller.attack import check_damage
from knockdown.rules.traveller.damage import armor_worn
from knockdown.rules.traveller.victim import Victim
from knockdown.rules.traveller.wire import Armor, Combatant


class TravellerCards(Cards):
    def sections(self, bout: Victim) -> Iterator[Section]:
        yield Section("Armor", [_row(bout, piece) for piece in armor_worn(bout)])

    def faults(self, bout: Victim) -> Iterator[KnockdownError]:
        yield from refusal_of(armor_worn, bout)
        for index, weapon in enumerate(bout.sheet.weapons):
            yield from refusal_of(check_damage, bout, weapon, f"combatant.weapons[{index}].damage")

    def unhurt(self, bout: Victim) -> Combatant:
        return replace(bout.sheet, stats=None)


def _row(v: Victim, piece: Armor) -> Row:
    parts = ["all over"] if piece.covers is None else dict.fromkeys(v.table[row].part for row in piece.covers)
    figures = {"rigid": piece.rigid, "flexible": piece.flexible, "against lasers": piece.laser}
    protection = ", ".join(f"{points} {kind}" for kind, points in figures.items() if points)
    return ", ".join(parts).capitalize(), protection or "none"
