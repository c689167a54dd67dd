"""What one entry of a log changed. A log is opened by adding these up, with no rule run."""

from collections.abc import Iterable

from msgspec import Struct, to_builtins
from msgspec.structs import replace

from knockdown.engine.reading import read
from knockdown.engine.tactics import Json
from knockdown.fight.scene import plain
from knockdown.fight.state import Fight, Fighter, checked


class Change(Struct, omit_defaults=True, forbid_unknown_fields=True):
    """The fields that differ: the fight's, each fighter's and their combatants'. Null drops a fighter or a field."""

    fight: Json = {}
    fighters: dict[str, Json | None] = {}
    combatants: dict[str, Json] = {}


def _differences(old: Json, new: Json) -> Json:
    return {name: new.get(name) for name in {**old, **new} if old.get(name) != new.get(name)}


def _without_combatant(fighter: Fighter | None) -> Json:
    fields: Json = plain(replace(fighter, combatant={})) if fighter else {}
    fields.pop("combatant", None)
    return fields


def between(old: Fight, new: Fight) -> Change:
    own = (name for name in Fight.__struct_fields__ if name != "fighters")
    change = Change({name: getattr(new, name) for name in own if getattr(old, name) != getattr(new, name)})
    change.fighters = dict.fromkeys(who for who in old.fighters if who not in new.fighters)
    for who, fighter in new.fighters.items():
        was = old.fighters.get(who)
        if was is fighter:
            continue
        if fields := _differences(_without_combatant(was), _without_combatant(fighter)):
            change.fighters[who] = fields
        if fields := _differences(was.combatant if was else {}, fighter.combatant):
            change.combatants[who] = fields
    return change


def _patch(fields: Json, changes: Json) -> None:
    for name, value in changes.items():
        if value is None:
            fields.pop(name, None)
        else:
            fields[name] = value


def added_up(ruleset: str, changes: Iterable[Change], field: str) -> Fight:
    fight: Json = to_builtins(Fight(ruleset))
    fighters: dict[str, Json] = {}
    for change in changes:
        fight |= change.fight
        for who, fields in change.fighters.items():
            if fields is None:
                fighters.pop(who, None)
            else:
                _patch(fighters.setdefault(who, {}), {**fields, "combatant": fighters[who].get("combatant", {})})
        for who, fields in change.combatants.items():
            combatant = fighters.setdefault(who, {}).setdefault("combatant", {})
            _patch(combatant, fields)
    return checked(read({**fight, "fighters": fighters}, Fight, field), field)
