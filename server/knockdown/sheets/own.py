"""Knockdown's own JSON as a character file: a combatant, or a result that holds one, wounds and all."""

from typing import Any

from knockdown.engine.errors import KnockdownError
from knockdown.engine.reading import read
from knockdown.rules import RULESETS
from knockdown.sheets.lists import parse_entries
from knockdown.sheets.others import refuse_by_signature
from knockdown.sheets.text import bad_file, decode


def own_combatant(data: bytes, ruleset: str) -> dict[str, Any] | None:
    """None if the file is another program's."""
    refuse_by_signature(data)
    text = decode(data)
    found = parse_entries(text) if text.startswith("{") else None
    return _printed(found, ruleset) if isinstance(found, dict) else None


def rulesets_fitting(combatant: object) -> list[str]:
    fields = set(combatant) - {"name"} if isinstance(combatant, dict) else set()
    return [name for name, ruleset in RULESETS.items() if fields & set(ruleset.description.example)]


def _printed(found: dict[str, Any], ruleset: str) -> dict[str, Any] | None:
    """None if it is no output of ours."""
    if "outcomes" in found:
        raise bad_file("it holds odds, which leave no one character. Use the output of hit --json or import --json.")
    if found.get("status") == "waiting":
        raise bad_file("it is a result that still waits for a roll, so it holds no character.")
    combatant: dict[str, Any] = found.get("combatant", found)
    fitting = rulesets_fitting(combatant)
    if "combatant" not in found and (not fitting or found.keys() & {"system", "data", "attributes", "ST"}):
        return None
    if fitting and ruleset not in fitting:
        games = (RULESETS[name].description.label for name in (fitting[0], ruleset))
        raise bad_file("it holds a {} character, not a {} one.".format(*games))
    try:
        read(combatant, RULESETS[ruleset].combatant, "combatant" if "combatant" in found else "")
    except KnockdownError as error:
        raise bad_file(f"it is damaged at {error.message}") from None
    return combatant
