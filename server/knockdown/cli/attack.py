"""knockdown attack: one GURPS exchange between two characters, with no service running."""

import re
from pathlib import Path
from typing import Any, cast, get_args

import click

from knockdown.api import call
from knockdown.cli import show
from knockdown.cli.files import json_option
from knockdown.cli.hit import last_location, option_value, pairs
from knockdown.cli.resolve import read_answer, run_asking
from knockdown.cli.samples import character_called
from knockdown.engine.errors import KnockdownError, unknown
from knockdown.engine.names import listed
from knockdown.fight.game import GAMES
from knockdown.rules.gurps.combat.defense_choice import read_answer as read_defense
from knockdown.rules.gurps.wire import Side

Json = dict[str, Any]
EXCHANGE = "exchange"  # the id of the command, which starts the keys of its rolls
MANEUVERS = {
    "attack": {"maneuver": "attack"},
    **{kind: {"maneuver": "all_out_attack", "option": kind} for kind in ("determined", "strong", "double", "feint")},
    "move": {"maneuver": "move_and_attack"},
}


@click.command()
@click.argument("attacker")
@click.argument("defender")
@click.option(
    "--location", "--at", multiple=True, callback=last_location, help="Where it is aimed, or random.  [default: torso]"
)
@click.option("--weapon", "--with", help="Its name, or a part of it. Or grapple, or slam.")
@click.option("--mode", help="How it is used, as the sheet says: swung, thrust.")
@click.option(
    "--maneuver",
    type=click.Choice(list(MANEUVERS), case_sensitive=False),
    default="attack",
    help="Attack, a kind of All-Out Attack, or Move and Attack.",
)
@click.option("--distance", type=click.FloatRange(0, 10**6), help="In yards. A ranged attack needs it.")
@click.option("--shots", type=click.IntRange(1, 10_000), help="How many are fired.")
@click.option("--deceptive", type=click.IntRange(0, 100), help="Levels of Deceptive Attack.")
@click.option("--from", "side", type=click.Choice(get_args(Side)), help="The defender's side that it comes from.")
@click.option("--modifier", type=click.IntRange(-100, 100), help="The GM's own, to the attack roll.")
@click.option("--defense", help="Such as dodge, 'parry retreat' or none.  [default: the best that costs nothing]")
@click.option("--option", "options", multiple=True, metavar="NAME=VALUE", help="A house rule. Repeatable.")
@click.option("--roll", "rolls", multiple=True, metavar="ROLL=TOTAL", help="A roll already made: attack=9. Repeatable.")
@click.option("--ask", is_flag=True, help="Ask for your real dice, instead of throwing.")
@click.option("--seed", help="The same seed throws the same dice.")
@json_option
def attack(attacker: str, defender: str, json_out: bool, ask: bool, seed: str | None, **flags: Any) -> None:
    """Resolve one GURPS attack, its defense and its wound, and show the working.

    \b
      knockdown attack barbarian.gcs skeleton.gcs --at neck
      knockdown attack sample:brenna sample:orc --mode thrust --maneuver strong --defense "dodge retreat"
      knockdown attack sample:cole sample:orc --distance 20 --shots 3 --roll attack=7

    Each of ATTACKER and DEFENDER is a character file, a sample, the --json output of hit or import, or - for standard
    input.
    """
    if attacker == defender == "-":
        raise click.UsageError("only one of the two can come from standard input.")
    options = {name.replace("-", "_"): option_value(value) for name, value in pairs(flags["options"], "--option")}
    # The fight starts before the defender joins, so that it is the attacker's turn whoever is faster.
    opening = [_armed(_join("attacker", attacker), flags["weapon"]), {"kind": "start"}, _join("defender", defender)]
    request = {"ruleset": "gurps", "options": options, "ask": ask, "seed": seed}
    begun = call("fight.play", {**request, "commands": opening, "ask": False})
    if begun["fight"]["acting"] != "attacker":
        raise click.ClickException(f"{begun['fight']['fighters']['attacker']['combatant']['name']} cannot act.")
    request |= {"fight": begun["fight"], "seed": begun["seed"], "given": _given(flags)}
    result = _exchange(request, flags)
    if json_out:
        show.as_json(result)
    else:
        _show(result)


def _join(who: str, file: str) -> Json:
    try:
        sheet = character_called(file)
    except KnockdownError as error:
        raise click.ClickException(f"{file}: {error.data['plain']}") from None
    name = sheet.get("name") or (who.capitalize() if file == "-" else Path(file).stem)
    return {"kind": "join", "who": who, "side": who, "combatant": {**sheet, "name": name}}


def _armed(join: Json, weapon: str | None) -> Json:
    """With the named weapon in hand, as a Ready would leave it. One exchange has no turn to spare for that."""
    if weapon is None:
        return join
    ready = {"kind": "act", "maneuver": "ready", "weapon": weapon}
    try:
        after = call("fight.play", {"ruleset": "gurps", "commands": [join, {"kind": "start"}, ready], "seed": "ready"})
    except KnockdownError:  # it is in hand already, or the attack will say what is wrong
        return join
    held = after["fight"]["fighters"]["attacker"]["combatant"].get("held")
    return {**join, "combatant": {**join["combatant"], "held": held}} if held else join


def _given(flags: Json) -> Json:
    """`attack=9`; `attack.2=9` for a second; `attacker.knockdown=9` where it is not the usual one who throws."""
    purposes, given = GAMES["gurps"].purposes, {}
    for name, value in pairs(flags["rolls"], "--roll"):
        purpose = name.partition(".")[0]
        if purpose not in (*purposes, "attacker", "defender"):
            raise unknown("roll", "roll", name, purposes)
        if purpose in purposes:
            is_attackers = purposes[purpose].attackers or purpose in ("attack", "feint", "critical_miss")
            name = f"{'attacker' if is_attackers else 'defender'}.{name}"
        given[f"{EXCHANGE}.{name}"] = read_answer(value)
    if flags["defense"]:
        choice = "+".join(re.split(r"[\s,]+", flags["defense"].strip().lower()))
        if read_defense(choice) is None:
            raise click.UsageError(
                "--defense is dodge, parry, block or none; then any of retreat, drop, feverish, acrobatic."
            )
        for repeat in ("", ".2")[: 1 + (flags["maneuver"] == "double")]:
            given[f"{EXCHANGE}.defender.defense_choice{repeat}"] = choice
    return given


def _exchange(request: Json, flags: Json) -> Json:
    fields = {name: flags[name] for name in ("location", "weapon", "mode", "distance", "shots", "deceptive")}
    fields |= {"from": flags["side"], "modifiers": [{"value": flags["modifier"]}] if flags["modifier"] else None}
    one = {"target": "defender", **{name: value for name, value in fields.items() if value is not None}}
    attacks = [one] * (1 + (flags["maneuver"] == "double"))
    act = {"kind": "act", "id": EXCHANGE, **MANEUVERS[flags["maneuver"]], "attacks": attacks}
    try:
        return run_asking("fight.play", {**request, "commands": [act]})
    except KnockdownError as error:
        if error.data["code"] == "ambiguous":
            choices = cast("list[str]", error.data["choices"])
            raise click.UsageError(f"say which --weapon: {listed(choices, 'or')}.") from None
        if str(error.data.get("field")).endswith("distance") and flags["distance"] is None:
            raise click.UsageError("a ranged attack needs --distance, in yards.") from None
        raise


def _show(result: Json) -> None:
    fighters, about = result["fight"]["fighters"], None
    for text, notice in zip(result["warnings"], result["notices"], strict=True):
        if notice["code"] != "unused_roll":
            show.warn([notice["plain"]])
        elif (unused := re.search(rf"{EXCHANGE}\.\w+\.([\w.]+)", text)) and "defense_choice" not in unused[1]:
            show.warn([f"--roll {unused[1]} was not needed."])
    for step in result["steps"]:
        if step.get("who", about) != about:
            about = step["who"]
            show.say(f"{fighters[about]['combatant']['name']}:")
        show.working([step])
    show.say(result["line"], bold=True)
    for fighter in fighters.values():
        sheet = fighter["combatant"]
        state = [f"{', '.join(sheet['conditions']).replace('_', ' ').capitalize()}."] if sheet["conditions"] else []
        if state := [*state, *fighter.get("notes", ())]:
            show.say(f"{sheet['name']}: {' '.join(state)}")
