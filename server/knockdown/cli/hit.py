"""knockdown hit and knockdown odds: one GURPS blow, with no service running."""

import json
import re
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from knockdown.api import call
from knockdown.cli import show
from knockdown.cli.files import json_option
from knockdown.cli.resolve import read_answer, run_asking
from knockdown.cli.samples import character_called, is_sample
from knockdown.rules import RULESETS

_FIRST_EVENT = {"consciousness": 1, "exhaustion": 1, "stun_recovery": 2}
_FRACTION = re.compile(r"\( ?[0-9]+ ?/ ?[0-9]+ ?\)")  # the divisor of `2d(1/2) cut` is no path
_DOSE = ("affliction", "resist", "delay", "cycles", "interval")
# Each flag fills the blow's field of the same name.
_SWITCHES = {
    "flexible": "The armor is flexible, and lets blunt trauma through.",
    "behind": "It comes from behind.",
    "half_range": "At or past 1/2D range.",
    "area": "An area or cone attack.",
    "tight_beam": "A burning attack that is a tight beam.",
    "weakness": "It can kill despite Supernatural Durability.",
}
_FIGURES = {
    "hardened": "Levels of Hardened on the armor.",
    "rigid_dr": "The part of the DR that is worn over the flexible armor.",
    "cover_dr": "Of whatever it passes through first.",
    "attacker_st": "For damage written as thr or sw.",
    "vulnerability": "The multiplier. 1 turns off the file's own.",
    "resist": "It is resisted at HT plus this.",
    "delay": "Seconds before it works.",
    "cycles": "How many times it works, the first included.",
    "interval": "Seconds between cycles.",
}


def last_location(_: click.Context, __: click.Parameter, places: tuple[str, ...]) -> str | None:
    if len(places) > 1:
        show.warn([f"--at was given more than once. Only the last counts: {places[-1]}."])
    return places[-1] if places else None


_OPTIONS = (
    click.argument("words", nargs=-1, metavar="[FILE] [DAMAGE]"),
    click.option("--damage", help="The same as DAMAGE: a number or dice, such as '3d+2 cut' or '2d(2) pi+'."),
    click.option("--type", "kind", help="The damage type, if DAMAGE does not say."),
    click.option("--injury", type=int, help="Instead of damage: the injury after DR and wounding."),
    click.option(
        "--location", "--at", multiple=True, callback=last_location, help="Where it lands, or random.  [default: torso]"
    ),
    click.option("--dr", type=int, help="The total DR there, in place of the file's."),
    click.option("--critical", is_flag=True, help="Roll on the critical hit table."),
    click.option("--explosion", "--blast", metavar="YARDS", help="The distance from a blast; or contact, or inside."),
    click.option("--knockback", type=click.Choice(["normal", "none", "double"]), help="[default: normal]"),
    click.option("--affliction", help="What damage such as 'HT-3 aff' causes.  [default: stun]"),
    click.option(
        "--follow-up",
        metavar="DAMAGE",
        help="What the blow carries, such as '1d tox'. "
        "Then --resist, --delay, --cycles, --interval and --affliction are about that.",
    ),
    click.option("--tag", "tags", multiple=True, help="Such as silver, for a trait with an exception. Repeatable."),
    *(click.option(f"--{name.replace('_', '-')}", is_flag=True, help=text) for name, text in _SWITCHES.items()),
    *(click.option(f"--{name.replace('_', '-')}", type=int, help=text) for name, text in _FIGURES.items()),
    click.option("--hp", type=int, help="Maximum HP."),
    click.option("--current-hp", type=int, help="HP before the blow.  [default: full, or the file's]"),
    click.option("--ht", type=int, help="HT."),
    click.option("--trait", "traits", multiple=True, help="Such as 'Hard to Kill 2'. Repeatable."),
    click.option("--ignore-trait", "ignored", multiple=True, help="One of the file's that does not count. Repeatable."),
    click.option("--name", help="What to call the target."),
    click.option(
        "--turns", type=click.IntRange(0, 100), default=0, help="Play this many of the target's turns afterwards."
    ),
    click.option(
        "--option", "options", multiple=True, metavar="NAME=VALUE", help="A house rule: bleeding=true. Repeatable."
    ),
    click.option(
        "--roll", "rolls", multiple=True, metavar="ROLL=TOTAL", help="A roll already made: knockdown=12. Repeatable."
    ),
    json_option,
)


def blow_options(command: Callable[..., None]) -> Callable[..., None]:
    for option in reversed(_OPTIONS):
        command = option(command)
    return command


@click.command()
@blow_options
@click.option("--ask", is_flag=True, help="Ask for your real dice, instead of throwing.")
@click.option("--seed", help="The same seed throws the same dice.")
def hit(json_out: bool, ask: bool, seed: str | None, **flags: Any) -> None:
    """Resolve one GURPS blow, and show the working.

    \b
      knockdown hit hero.gcs "2d+1 cut" --at neck
      knockdown hit --hp 20 --ht 13 --trait "High Pain Threshold" --injury 12 --at vitals --ask
      knockdown hit hero.gcs "2d cut" --json | knockdown hit - "1d imp"

    FILE (- for standard input) is a character file, a sample such as sample:orc, or the --json output of hit or import.
    """
    result = run_asking("gurps.resolve", {**_request(**flags), "ask": ask, "seed": seed})
    (show.as_json if json_out else show.result)(result)


@click.command()
@blow_options
def odds(json_out: bool, **flags: Any) -> None:
    """Show the odds of one GURPS blow: exact, or if that is too much work, an estimate.

    \b
      knockdown odds --hp 12 --ht 12 "3d+2 cut"
      knockdown odds hero.gcs "7d burn" --at random --turns 3

    FILE (- for standard input) is a character file, a sample such as sample:orc, or the --json output of hit or import.
    """
    (show.as_json if json_out else show.result)(call("gurps.odds", {**_request(**flags), "sample": True}))


def _request(words: tuple[str, ...], **flags: Any) -> dict[str, Any]:
    file = next((word for word in words if _is_file(word)), None)
    words = tuple(word for word in words if word != file)
    if words and flags["damage"]:
        raise click.UsageError("give the damage once.")
    damage = " ".join(words) or flags["damage"]
    if damage is None and flags["injury"] is None:
        raise click.UsageError("say what hits: damage such as '2d+1 cut', or --injury.")
    if damage is not None and flags["injury"] is not None:
        raise click.UsageError("give damage or --injury, not both.")
    blow = {"kind": "blow", "damage": damage, "type": flags["kind"]}
    blow |= {name: flags[name] for name in ("injury", "location", "dr", "critical", "knockback", "affliction")}
    blow |= {name: flags[name] for name in _FIGURES} | {name: flags[name] or None for name in _SWITCHES}
    blow |= {
        "explosion": flags["explosion"] and option_value(re.sub(r"(?<=[0-9]) ?y[ards]*$", "", flags["explosion"])),
        "tags": list(flags["tags"]) or None,
    }
    if flags["follow_up"]:  # it is the venom that is resisted and repeats, not the bite
        blow["follow_up"] = _present({"damage": flags["follow_up"], **{name: blow.pop(name) for name in _DOSE}})
    given = {_key(key): read_answer(value) for key, value in pairs(flags["rolls"], "--roll")}
    return {
        "combatant": _combatant(file, flags),
        "events": [_present(blow), *[{"kind": "turn_start"}, {"kind": "turn_end"}] * flags["turns"]],
        "options": {name.replace("-", "_"): option_value(value) for name, value in pairs(flags["options"], "--option")},
        "given": given,
    }


def _is_file(word: str) -> bool:
    """A name that only looks like a file's counts too, so that the error is about the file."""
    looks_so = re.search(r"[/\\]|\.[A-Za-z]\w+$", _FRACTION.sub("", word))
    return word == "-" or is_sample(word) or bool(looks_so) or Path(word[:200]).is_file()


def _key(name: str) -> str:
    """A bare purpose means its first roll: the blow's, or the first turn's."""
    purpose = name.partition(".")[0]
    if purpose not in {each.id for each in RULESETS["gurps"].description.purposes}:
        return name
    return f"{_FIRST_EVENT.get(purpose, 0)}.{name}"


def _combatant(file: str | None, flags: dict[str, Any]) -> dict[str, Any]:
    sheet: dict[str, Any] = {}
    if file:
        sheet = character_called(file)
    elif flags["hp"] is None or flags["ht"] is None:
        raise click.UsageError("say who is hit: a character file, or --hp and --ht.")
    current = flags["current_hp"]
    if current is None and flags["hp"] is not None and sheet.get("hp") is not None:
        current = sheet["hp"] + flags["hp"] - sheet["hp_max"]  # the file's wounds stay
    typed = _present({"name": flags["name"], "hp_max": flags["hp"], "hp": current, "ht": flags["ht"]})
    traits = sheet.get("traits", [])
    added = [{"name": name} for name in flags["traits"] if {"name": name} not in traits]  # a chain may repeat its flags
    if flags["ignored"]:
        typed["ignored_traits"] = list(dict.fromkeys((*sheet.get("ignored_traits", ()), *flags["ignored"])))
    return {**sheet, **typed, "traits": [*traits, *added]}


def _present(fields: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in fields.items() if value is not None}


def pairs(written: tuple[str, ...], flag: str) -> list[tuple[str, str]]:
    if bad := next((each for each in written if "=" not in each), None):
        raise click.UsageError(f"{flag} takes NAME=VALUE, not {bad!r}.")
    return [(name.strip(), value.strip()) for name, _, value in (each.partition("=") for each in written)]


def option_value(text: str) -> object:
    try:
        return json.loads(text.lower() if text.isalpha() else text)
    except ValueError:
        return text
