"""The characters that come with Knockdown, and a fight for each game."""

from importlib.resources import files
from typing import Any

from msgspec import Struct, json

_FOLDER = files("knockdown") / "samples"


class SampleFight(Struct):
    """`commands` set it up and start it."""

    title: str
    commands: list[dict[str, Any]]


def sample_names() -> list[str]:
    """Of the GURPS characters, which have a file each."""
    return sorted(each.name.removesuffix(".json") for each in _FOLDER.iterdir() if each.name.endswith(".json"))


def sample_file(name: str) -> bytes:
    return (_FOLDER / f"{name}.json").read_bytes()


def sample_fight(ruleset: str) -> SampleFight:
    fight = json.decode((_FOLDER / "fights" / f"{ruleset}.json").read_bytes())
    joins = []
    for fighter in fight["fighters"]:
        sheet = json.decode(sample_file(fighter.pop("sample"))) if "sample" in fighter else {}
        joins.append({"kind": "join", **fighter, "combatant": sheet | fighter.get("combatant", {})})
    return SampleFight(fight["title"], [*joins, {"kind": "start"}])


def sample_characters(ruleset: str) -> list[dict[str, Any]]:
    if ruleset == "gurps":
        return [json.decode(sample_file(name)) for name in sample_names()]
    return [command["combatant"] for command in sample_fight(ruleset).commands if "combatant" in command]
