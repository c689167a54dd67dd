"""Before a move: its odds, and the best there are. Neither changes the fight."""

from collections.abc import Mapping
from fractions import Fraction
from typing import Any

import click
from msgspec import to_builtins

from knockdown import call
from knockdown.cli import show
from knockdown.cli.fight.desk import Desk
from knockdown.cli.show import percent, say
from knockdown.engine.words import Words, ambiguous
from knockdown.fight.typed import one_fighter, read_line

SHOWN = 5


def odds(desk: Desk, text: str) -> None:
    if not text:
        raise click.ClickException("Say of what, as you would type the move: odds attack WHO.")
    (command,) = read_line(desk.scene, text)
    if command["kind"] not in ("act", "apply"):
        raise click.ClickException("The odds are of an attack or a blow: odds attack WHO.")
    found = call("fight.odds", {"fight": to_builtins(desk.fight), "commands": [command], "sample": True})
    show.say_if_estimated(found)
    lands = 1 - Fraction(found["hits"].get("0", 0)) - Fraction(found["unresolved"])
    if lands or command["kind"] == "act":
        say(f"A blow lands: {percent(lands)}.")
    named = _targets(command) or [who for who, end in found["fighters"].items() if _is_at_stake(end)]
    if not named:
        say("Nobody is hurt, and nothing is left to chance.")
    for who in (who for who in desk.fight.order if who in named):
        show.outcomes(found["fighters"][who], desk.name(who))


def _is_at_stake(end: Mapping[str, Any]) -> bool:
    return bool(end["injury"] != {"0": "1"} or set(end["conditions"].values()) - {"1"})


def _targets(command: Mapping[str, Any]) -> list[str]:
    if command["kind"] == "apply":
        return [command["who"]] if isinstance(command.get("who"), str) else command.get("who", [])
    return [each.get("target") for each in command.get("attacks") or [command]]


def advice(desk: Desk, text: str) -> None:
    words, foes = Words(text), desk.scene.foes(desk.fight.acting) if desk.fight.acting else []
    thorough = words.flag("thorough")
    if not words and len(foes) > 1:
        raise ambiguous("say against whom", map(desk.name, foes))
    target = one_fighter(desk.scene, words) if words else None
    words.finish()
    found = call("fight.advise", {"fight": to_builtins(desk.fight), "target": target, "thorough": thorough})
    options, sides = found["options"], f"{desk.name(found['who'])} against {desk.name(found['target'])}"
    if not options:
        raise click.ClickException(f"{sides}: there is no attack to weigh.")
    say(f"{sides}. Out is stunned or worse.", bold=True)
    say(f"{'Out':>8}{'Lands':>8}{'Injury':>8}")
    # The likeliest are often all All-Out, and a fighter may want to live.
    safe = [each for each in options if not each["cost"]][:1]
    for each in options[:SHOWN] + [each for each in safe if each not in options[:SHOWN]]:
        chances = "".join(f"{percent(Fraction(each[name])):>8}" for name in ("out", "lands"))
        say(f"{chances}{each['injury']:>8.1f}  {each['label']}" + f". {each['cost']}" * bool(each["cost"]))
    for label in found["left_out"][:SHOWN]:
        say(f"Too much to count: {label}." if thorough else f"Add `thorough` to count this too: {label}.")
