"""Results on a terminal."""

import json
from collections.abc import Iterable, Mapping
from fractions import Fraction
from typing import Any

import click

from knockdown.engine.names import counted, label_of

BAR = 30
MOST_INJURY_ROWS = 20
_JOINERS = "\u200c\u200d"  # Python calls them unprintable, but emoji and Persian names need them


def printable(text: str) -> str:
    """A name from a file must not move the cursor or start a line of its own."""
    return "".join(each if each.isprintable() or each in _JOINERS else " " for each in text)


def say(text: str, *, err: bool = False, **style: Any) -> None:
    click.secho(printable(text), err=err, **style)


def warn(warnings: Iterable[str]) -> None:
    for warning in warnings:
        say(f"Warning: {warning}", err=True)


def as_json(value: object) -> None:
    click.echo(json.dumps(value, indent=2))


def working(steps: Iterable[Mapping[str, Any]], err: bool = False) -> None:
    for step in steps:
        say(f"  {step['text']} [{'our ruling' if step.get('ours') else step['page']}]", err=err)


def result(found: Mapping[str, Any]) -> None:
    for warning, notice in zip(found.get("warnings", ()), found.get("notices", ()), strict=False):
        # An unused roll is one that was typed here, so the warning must say which.
        warn([warning if notice["code"] == "unused_roll" else notice["plain"]])
    warn(found.get("warnings", ())[len(found.get("notices", ())) :])
    if "outcomes" in found:
        _odds(found)
    elif "steps" in found:
        working(found["steps"])
        if "summary" in found:
            _standing(found)
        elif found.get("line"):
            say(found["line"], bold=True)
    else:
        as_json(found)


def _standing(found: Mapping[str, Any]) -> None:
    say(found["summary"], bold=True)
    if conditions := found["combatant"]["conditions"]:
        say(f"Now: {', '.join(conditions).replace('_', ' ')}.")
    for note in found["notes"]:
        say(note)
    for due in found["due"]:
        target = f" against {due['target']}" if "target" in due else ""
        when = (
            f"in {counted(due['seconds'], 'second')}"
            if due["when"] == "time"
            else f"at {due['when'].replace('_', ' ')}"
        )
        say(f"Owed: {due['text']}{target}, {when}.")


def say_if_estimated(found: Mapping[str, Any]) -> None:
    if sampled := found.get("sampled"):
        runs, points = sampled["runs"], 100 * sampled["margin"]
        say(f"Too many cases to count. Estimated from {runs:,} runs, to within about {points:.1f} points.")


def outcomes(found: Mapping[str, Any], title: str = "Outcome") -> None:
    shares = found["outcomes"] | ({"unresolved": found["unresolved"]} if found["unresolved"] != "0" else {})
    _bars(title, {label_of(name): Fraction(chance) for name, chance in shares.items()})
    _bars("Conditions", {label_of(name): Fraction(chance) for name, chance in found["conditions"].items()})


def _odds(found: Mapping[str, Any]) -> None:
    say_if_estimated(found)
    outcomes(found)
    amounts = {int(amount): Fraction(chance) for amount, chance in found["injury"].items()}
    width = -(-(max(amounts) - min(amounts) + 1) // MOST_INJURY_ROWS) if len(amounts) > MOST_INJURY_ROWS else 1
    rows: dict[str, Fraction] = {}
    for amount, chance in amounts.items():
        low = amount - amount % width
        label = f"{low}-{low + width - 1}" if width > 1 else str(low)
        rows[label] = rows.get(label, Fraction()) + chance
    _bars("Injury", rows)


def percent(chance: Fraction) -> str:
    if 0 < chance < Fraction(1, 1000):
        return "<0.1%"
    return ">99.9%" if Fraction(999, 1000) < chance < 1 else f"{float(chance):.1%}"


def _bars(title: str, chances: Mapping[str, Fraction]) -> None:
    if chances:
        say(title, bold=True)
    for label, chance in chances.items():
        say(f"  {label:<18}{percent(chance):>7}  {'#' * round(chance * BAR)}".rstrip())
