"""What the GM can look at. None of it changes the fight."""

from collections.abc import Iterator, Sequence
from itertools import groupby

import click
import msgspec

from knockdown.cli import show
from knockdown.cli.fight import columns
from knockdown.cli.fight.desk import Desk
from knockdown.cli.show import say
from knockdown.engine.names import counted, label_of, listed
from knockdown.engine.tactics import Move
from knockdown.engine.wire import Due, Roll
from knockdown.engine.words import Words
from knockdown.fight.cards import readings, sheet_of
from knockdown.fight.entries import Entry
from knockdown.fight.state import Fighter
from knockdown.fight.typed import SECONDS, example_of_add, some_fighters

LOG_LINES = 15


def welcome(desk: Desk, is_new: bool) -> None:
    label, entries = desk.game.description.label, desk.saved.entries
    state = f"A new {label} fight" if is_new else f"A {label} fight, {counted(len(entries), 'move')} in"
    say(f"{state}, saved in {desk.file.name}. Tab completes, and `help` lists the commands.")
    roster(desk, "")
    if entries and entries[-1].unfinished:
        say("Its last move was left unfinished, and is finished before your next.")
    if desk.fight.order and (nobody := desk.dice.unknown_names(desk.fight)):
        say(f"Nobody is called {nobody[0]!r} yet. `dice` changes whose dice are asked for.")


def whose_turn(desk: Desk) -> str:
    if not desk.fight.round:
        has_ended = any(each.get("kind") == "end" for entry in desk.saved.entries for each in entry.commands)
        return "Over" if has_ended else "Not started"
    return f"Round {desk.fight.round}, {desk.name(desk.fight.acting) or 'nobody can act'}"


def standing(desk: Desk, fighter: Fighter) -> str:
    """`HP 3/12  HT 11  stunned, prone`"""
    description = desk.game.description
    parts = map(" ".join, readings(description, fighter.combatant))
    labels = {each.id: each.label for each in description.conditions}
    states = [labels.get(each, each).lower() for each in fighter.combatant.get("conditions", ())]
    states += [fighter.status] * (fighter.status != "fighting")
    return "  ".join([*parts, ", ".join(states)]).rstrip()


def readiness(desk: Desk, fighter: Fighter) -> str:
    """`Dodge 9  Parry 11  Move 5  Holds Axe, Shield`"""
    figures = [
        f"{label} {value}"
        for label, name in desk.game.description.scores
        if (value := fighter.effects.get(name)) is not None
    ]
    held = ", ".join(item["name"] for item in fighter.combatant.get("held") or ())
    return "  ".join([*figures, *[f"Holds {held}"] * bool(held)])


def roster(desk: Desk, text: str) -> None:
    words, fight = Words(text), desk.fight
    shown = some_fighters(desk.scene, words) if words else fight.order
    words.finish()
    if not shown:
        say(f"Nobody has joined yet. Try `{example_of_add(desk.game)}`.")
    elif not text:
        say(f"{whose_turn(desk)}.")
    sides = {who: f" ({side})" if (side := fight.fighters[who].side) else "" for who in shown}
    width = min(40, max((columns.width(desk.name(who) + sides[who]) for who in shown), default=0))
    for who in shown:
        fighter, is_acting = fight.fighters[who], who == fight.acting
        title = fighter.name + sides[who]
        line = f"{'*' if is_acting else ' '} {title}{' ' * (width - columns.width(title))}  {standing(desk, fighter)}"
        say(line, bold=is_acting, dim=not desk.scene.can_act(who))
        ready = [line] if desk.scene.can_act(who) and (line := readiness(desk, fighter)) else []
        for detail in (*ready, *fighter.notes, *map(_owed, fighter.due), *(_details(desk, who) if text else ())):
            say(f"      {detail}")


def _owed(due: Due) -> str:
    target = "" if due.target is None else f" against {due.target}"
    when = f"at {due.when.replace('_', ' ')}"
    if due.seconds is not None and due.when == "time":
        unit = next((unit for unit in reversed(SECONDS) if due.seconds >= 2 * SECONDS[unit]), "second")
        when = f"in {counted(round(due.seconds / SECONDS[unit]), unit)}"
    return f"Owed: {due.text}{target}, {when}."


def _details(desk: Desk, who: str) -> Iterator[str]:
    for section in sheet_of(desk.game, desk.scene.look(who), desk.fight.fighters[who].combatant):
        if section.title == "Weapons":
            yield from (f"{name}: {figures}." for name, figures in section.rows)
        else:
            rows = (" ".join(filter(None, row)) for row in section.rows)
            yield f"{section.title}: {(', ' if section.brief else '; ').join(rows)}."


def moves(desk: Desk, text: str) -> None:
    Words(text).finish()
    usual = max((move.targets for move in desk.legal), key=len, default=())
    short: list[str] = []
    for weapon, group in groupby(enumerate(desk.legal, 1), lambda each: _weapon_of(each[1])):
        items = list(group)
        if weapon is None:
            short += [columns.numbered(at, _move(desk, move, usual), move.score) for at, move in items]
            continue
        columns.show(short)
        short, (number, first) = [], items.pop(0)
        say(columns.numbered(number, _move(desk, first, usual), first.score))
        if items:  # the other maneuvers with that weapon
            kinds = ((at, label_of(move.command.get("option") or move.command["maneuver"]), move) for at, move in items)
            columns.flow([f"{at} {kind} ({move.score})" for at, kind, move in kinds], indent=4)
    columns.show(short)
    names = listed([desk.name(who) for who in usual], "or")
    whom = f", and for an attack whom: {names}" if len(usual) > 1 else f". Attacks go at {names}" * bool(usual)
    say(f"Type a move's number{whom}." if desk.legal else "Add someone who can fight.", dim=True)


def _weapon_of(move: Move) -> tuple[str, str] | None:
    if move.group in ("again", "waited"):  # no variant of another, so on a line of its own
        return move.label, ""
    attack = move.command.get("attacks", [{}])[0]
    return (attack["weapon"], attack.get("mode", "")) if "weapon" in attack else None


def _move(desk: Desk, move: Move, usual: Sequence[str]) -> str:
    is_usual = not move.targets or list(move.targets) == list(usual)
    return move.label if is_usual else f"{move.label}: {', '.join(map(desk.name, move.targets))}"


def entry_number(desk: Desk, words: Words, default: int | None = None) -> int:
    """Takes `12`, `entry 12` or `last` off the front. Without any, the last."""
    total = len(desk.saved.entries)
    words.take("entry", "move")
    typed = words.left.pop(0) if words and words.left[0].isdecimal() else words.take("last")
    number = int(typed[:9]) if typed.isdecimal() else default or total
    if not total:
        raise click.ClickException("Nothing has happened yet.")
    if not 1 <= number <= total:
        raise click.ClickException(f"There is no entry {number}. The log has {total}.")
    return number


def roll_name(desk: Desk, roll: Roll) -> str:
    return f"{roll.label} for {name}" if (name := desk.name(roll.who)) else roll.label


def roll_result(roll: Roll) -> str:
    if roll.total is None:
        return label_of(roll.choice or "").replace("+", " and ").lower()
    faces = f" ({' '.join(map(str, roll.faces))})" if roll.faces else ""
    return f"{roll.total}{faces}" + ("" if roll.target is None else f" against {roll.target}")


def _log_line(number: int, entry: Entry) -> None:
    struck = "[removed] " if entry.removed else f"[struck out: {entry.struck}] " if entry.struck else ""
    say(f"{number:>4}  {struck}{entry.line}", dim=bool(struck))


def why(desk: Desk, text: str) -> None:
    words = Words(text)
    number = entry_number(desk, words)
    words.finish()
    entry, about = desk.saved.entries[number - 1], None
    _log_line(number, entry)
    is_about_several = len({step.who for step in entry.steps}) > 1
    for step in entry.steps:
        if is_about_several and step.who != about and desk.name(step.who):
            say(f"{desk.name(step.who)}:")
        about = step.who
        show.working([msgspec.to_builtins(step)])
    for place, roll in enumerate(entry.rolls, 1):
        say(f"  Roll {place}, {roll_name(desk, roll)}: {roll_result(roll)}.", dim=True)
    for notice in entry.notices:
        say(f"  Warning: {notice.plain}")


def log(desk: Desk, text: str) -> None:
    words, entries = Words(text), desk.saved.entries
    length = len(entries) if words.take("all") else LOG_LINES
    if words.peek().isdecimal():
        length = int(words.peek()[:9])
        del words.left[0]
    words.finish()
    first = max(0, len(entries) - length)
    if first or not entries:
        say(
            f"{counted(first, 'earlier move')}: `log all` shows them." if first else "Nothing has happened yet.",
            dim=True,
        )
    for number, entry in enumerate(entries[first:], first + 1):
        _log_line(number, entry)
