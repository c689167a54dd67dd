"""A D6 fighter's card and sheet."""

from collections.abc import Iterator
from contextlib import suppress

from msgspec.structs import replace

from knockdown.engine.cards import Cards, Section, refusal_of
from knockdown.engine.errors import KnockdownError, invalid
from knockdown.engine.names import counted
from knockdown.engine.tactics import Scene
from knockdown.rules.d6 import exchange
from knockdown.rules.d6.attack import band_edges, weapon_damage
from knockdown.rules.d6.codes import PIPS, code, read_code
from knockdown.rules.d6.locations import COVERED, TYPES
from knockdown.rules.d6.victim import Victim
from knockdown.rules.d6.wire import Armor, Combatant

CODES = ("perception", "tactics", "stamina", "dodge", "parry")


class D6Cards(Cards):
    def tags(self, scene: Scene, who: str) -> list[str]:
        if exchange.helpless(scene, who):
            return []
        sheet, owed, penalty = scene.sheet(who), exchange.burden(scene, who), exchange.penalty_of(scene, who)
        tags = [f"-{penalty}D"] if penalty else []
        for name in ("dodge", "parry"):
            with suppress(KnockdownError):  # none, or a bad one in a fight that was saved before they were refused
                pips = read_code(getattr(sheet, name) or "", name) - PIPS * (owed + penalty)
                tags += [f"{name.capitalize()} {code(pips)}"] if pips >= PIPS else []
        tags += ["Holding"] if exchange.tallies(scene, who).get("holding") else []
        return [*tags, f"Owes {counted(owed, 'action')}"] if owed else tags

    def sections(self, bout: Victim) -> Iterator[Section]:
        worn = bout.sheet.armor
        rows = [
            (", ".join(piece.covers or ["all over"]).replace("_", " ").capitalize(), _protection(piece))
            for _, piece in _pieces(bout.sheet)
        ]
        yield Section("Armor", [("All over", worn)] if worn and isinstance(worn, str) else rows)

    def faults(self, bout: Victim) -> Iterator[KnockdownError]:
        sheet = bout.sheet
        for name in (name for name in CODES if getattr(sheet, name)):
            yield from refusal_of(read_code, getattr(sheet, name), f"combatant.{name}")
        if sheet.armor and isinstance(sheet.armor, str):
            yield from refusal_of(read_code, sheet.armor, "combatant.armor", 0)
        for field, piece in _pieces(sheet):
            for kind in ("physical", "energy"):
                yield from refusal_of(read_code, getattr(piece, kind), f"{field}.{kind}", 0)
            for name in piece.covers or ():
                yield from refusal_of(COVERED.read, name, f"{field}.covers")
        for index, weapon in enumerate(sheet.weapons):
            field = f"combatant.weapons[{index}]"
            yield from refusal_of(read_code, weapon.skill, f"{field}.skill")
            yield from refusal_of(weapon_damage, weapon.damage, f"{field}.damage")
            yield from refusal_of(TYPES.read, weapon.type, f"{field}.type")
            yield from refusal_of(band_edges, weapon.ranges, f"{field}.ranges") if weapon.ranges else ()

    def gaps(self, bout: Victim) -> Iterator[KnockdownError]:
        if not bout.sheet.perception:
            yield invalid("combatant.perception", "missing. Initiative needs it. Write it like '3D' or '3D+1'.")

    def unhurt(self, bout: Victim) -> Combatant:
        return replace(bout.sheet, level=None, track=bout.sheet.track and replace(bout.sheet.track, at=None))


def _pieces(sheet: Combatant) -> list[tuple[str, Armor]]:
    """Each with its field."""
    if isinstance(sheet.armor, tuple):
        return [(f"combatant.armor[{index}]", piece) for index, piece in enumerate(sheet.armor)]
    return [("combatant.armor", sheet.armor)] if isinstance(sheet.armor, Armor) else []


def _protection(piece: Armor) -> str:
    return f"{piece.physical} physical, {piece.energy} energy"
