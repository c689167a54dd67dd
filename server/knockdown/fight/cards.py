"""A fighter as clients show them, and the check that a sheet gets when it is saved."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from knockdown.engine.bout import Bout
from knockdown.engine.cards import Row, Section
from knockdown.engine.describe import Description, Field
from knockdown.engine.errors import KnockdownError
from knockdown.engine.formats import whole
from knockdown.engine.tactics import Json
from knockdown.fight.game import Game

_OWN_SECTIONS = ("name", "mode", "armor", "dr")


def value_at(sheet: Mapping[str, Any], path: str) -> Any:
    value: Any = sheet
    for name in path.split("."):
        value = value.get(name) if isinstance(value, dict) else None
    return value


def readings(description: Description, combatant: Json) -> Iterator[Row]:
    """`HP` and `3/12`. A maximum of 0 is a score that they lack, as a skeleton does FP."""
    for label, *paths in description.gauges:
        values = [value_at(combatant, path) for path in paths]
        if values[1:] != [0] and (figures := [str(value) for value in values if value is not None]):
            yield label, "/".join(figures)


def sheet_of(game: Game, bout: Bout[Any], combatant: Json) -> list[Section]:
    """All that the card leaves out."""
    description = game.description
    pools = {path.partition(".")[0] for gauge in description.gauges if len(gauge) == 3 for path in gauge[1:]}
    attributes = _figures([field for field in description.combatant if field.id not in pools], combatant)
    weapons = [
        (_weapon_name(weapon), ", ".join(" ".join(row) for row in _figures(description.weapon, weapon)))
        for weapon in combatant.get("weapons", ())
    ]
    first = [Section("Attributes", list(attributes), brief=True), Section("Weapons", weapons)]
    return [section for section in (*first, *game.ruleset.cards.sections(bout)) if section.rows]


def _weapon_name(weapon: Json) -> str:
    return f"{weapon['name']} ({weapon['mode']})" if weapon.get("mode") else str(weapon["name"])


def _figures(fields: Sequence[Field], values: Json) -> Iterator[Row]:
    for field in fields:
        value = values.get(field.id)
        if field.id in _OWN_SECTIONS or value in (None, "", field.default) or isinstance(value, dict | list):
            continue
        labels = {each.id: each.label for each in field.choices or ()}
        yield field.label, ("yes" if value else "no") if type(value) is bool else str(labels.get(value, whole(value)))


def refuse_new_faults(game: Game, bout: Bout[Any], before: Bout[Any] | None, typed: bool) -> None:
    """What was wrong `before` is let be, so that one bad line in a file does not bar every other change."""

    def faults(sheet: Bout[Any]) -> Iterable[KnockdownError]:
        return [*game.ruleset.cards.faults(sheet), *(game.ruleset.cards.gaps(sheet) if typed else ())]

    old = [_apart_from_its_place(fault) for fault in faults(before)] if before else []
    for fault in faults(bout):
        if _apart_from_its_place(fault) not in old:
            raise fault
        old.remove(_apart_from_its_place(fault))


def _apart_from_its_place(fault: KnockdownError) -> tuple[str, object]:
    """Taking one weapon off the list moves the others up."""
    return str(fault.data.get("field")).rpartition(".")[2], fault.data["plain"]
