"""The terminal's own commands. Any other line is a move, which the fight reads."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from knockdown.cli.fight import ahead, mending, views
from knockdown.cli.fight.adding import add, unquoted
from knockdown.cli.fight.desk import Desk
from knockdown.cli.fight.store import FightFile
from knockdown.cli.samples import samples
from knockdown.cli.show import say
from knockdown.engine.errors import KnockdownError, near_miss, quoted
from knockdown.engine.names import listed
from knockdown.engine.words import Words, ambiguous
from knockdown.fight import typed
from knockdown.saved_fight import SavedFight

HELP = {
    "add FILE... [x5] [as NAME] [side SIDE]": "Adds fighters from character files. Figures may follow",
    "add actors.json Orc x3, Goblin": "Adds some of the characters in one file",
    "show [WHO]": "Everyone in order, or all about some",
    "moves": "What may be done now. Type a move's number to make it",
    "odds MOVE, advice [WHO] [thorough]": "The chances of an attack, without making it; the best attacks",
    "log [N], why [ENTRY]": "The last moves, numbered; the working and rolls of one",
    "undo, redo": "Takes back the last move or correction, and makes it again",
    "amend [ENTRY] COMMAND": "Puts another command in its place",
    "amend [ENTRY] [WHO] ROLL RESULT": "Changes one roll, by its name or as `roll 2`",
    "remove entry ENTRY": "Strikes a move out. `amend ENTRY` brings it back",
    "luck [ENTRY] [WHO] [ROLL]": "Rolls again. The new roll stands; `undo` keeps the old",
    "correct WHO FIELD VALUE...": "Mends a mistyped sheet, and judges every roll again",
    "dice real, dice thrown, dice WHO...": "Whose dice are asked for",
    "auto WHO, auto SIDE, auto all, auto off": "Whose defenses are chosen for them, until you quit",
    "carry NEWFILE": "Goes on to a new fight with all who live, and their wounds",
    "save [NEWFILE], help, quit": "Each move is saved anyway",
}


def _help(desk: Desk, text: str) -> None:
    rows = {**typed.TYPED, **desk.game.tactics.TYPED, **HELP}
    asked = {form: does for form, does in rows.items() if text.lower() in f"{form} {does}".lower()}
    for form, does in (asked or rows).items():
        say(f"  {form:<42}  {does}." if len(form) <= 42 else f"  {form}")
        if len(form) > 42:
            say(f"  {'':<42}  {does}.")
    if not text:
        say(f"For example: {typed.example_of_add(desk.game)}")
        if desk.fight.ruleset == "gurps":
            say(f"In place of a FILE: {listed(samples(), 'or')}.")


def _dice(desk: Desk, text: str) -> None:
    words, dice = Words(text), desk.dice
    if words.take("thrown", "throw", "off", "none", "auto"):
        words.finish()
        dice.everyone, dice.names = False, []
    elif words:
        words.take("real", "ask", "on")
        words.take("for")
        is_everyone = not words or (len(words.left) == 1 and bool(words.take("all", "everyone")))
        names = [] if is_everyone else list(map(desk.name, typed.some_fighters(desk.scene, words)))
        words.finish()
        dice.everyone, dice.names = is_everyone, names
    whose = "everyone" if dice.everyone else listed(dice.names)
    say(f"Real dice are asked for {whose}." if whose else "All dice are thrown for you.")


def _new_file(desk: Desk, text: str, saved: SavedFight) -> None:
    if "\0" in text:
        raise click.ClickException("That cannot be a file's name.")
    file = FightFile(Path(unquoted(text)))
    file.save(saved)
    desk.open(file, saved)


def _carry(desk: Desk, text: str) -> None:
    if not text:
        raise click.ClickException("Name a file for the next fight: carry NEWFILE.")
    carried = desk.saved.carry()
    if desk.is_unsaved:
        desk.save()
    _new_file(desk, text, carried)
    names = listed([desk.name(who) for who in desk.fight.order]) or "nobody"
    say(f"A new fight in {desk.file.name}, with {names}.", bold=True)


def _save(desk: Desk, text: str) -> None:
    if text:
        _new_file(desk, text.removeprefix("as "), desk.saved)
    elif desk.is_unsaved or not desk.file.path.exists():
        desk.save()
    say(f"Saved in {desk.file.name}.")


def _step(method: Callable[[SavedFight], Any]) -> Callable[[Desk, str], None]:
    def step(desk: Desk, text: str) -> None:
        Words(text).finish()
        desk.move(lambda saved, **_: method(saved))

    return step


def _aimed(command: Any, targets: list[str], target: str) -> Any:
    """The move's command, with another of its targets put in."""
    if isinstance(command, dict):
        return {
            name: target if name == "target" and value in targets else _aimed(value, targets, target)
            for name, value in command.items()
        }
    return [_aimed(each, targets, target) for each in command] if isinstance(command, list) else command


def _numbered_move(desk: Desk, number: int, text: str) -> None:
    if not 1 <= number <= len(desk.legal):
        raise click.ClickException(f"There is no move {number}. `moves` lists them.")
    move, words = desk.legal[number - 1], Words(text)
    targets = list(move.targets)
    chosen = [typed.one_fighter(desk.scene, words)] if words and targets else targets
    words.finish()
    if len(chosen) > 1 or not set(chosen) <= set(targets):
        raise ambiguous(f"after {number}, say whom", map(desk.name, targets))
    desk.play(_aimed(move.command, targets, chosen[0]) if chosen else move.command)


LOOKS: dict[str, Callable[[Desk, str], None]] = {
    "show": views.roster,
    "moves": views.moves,
    "odds": ahead.odds,
    "advice": ahead.advice,
    "why": views.why,
    "log": views.log,
    "help": _help,
    "dice": _dice,
    "auto": lambda desk, text: desk.dice.auto.obey(desk.fight, text),
}
VERBS: dict[str, Callable[[Desk, str], None]] = {
    **LOOKS,
    "add": add,
    "undo": _step(SavedFight.undo),
    "redo": _step(SavedFight.redo),
    "amend": mending.amend,
    "remove": mending.remove,
    "luck": mending.luck,
    "correct": mending.correct,
    "carry": _carry,
    "save": _save,
}
ALSO = {"reroll": "luck", "?": "help", "roster": "show", "ls": "show", "join": "add", "advise": "advice"}


def obey(desk: Desk, line: str) -> None:
    first, text = [*line.split(maxsplit=1), "", ""][:2]
    verb = ALSO.get(first.lower(), first.lower())
    if desk.catch_up() and verb not in LOOKS:
        now = desk.saved.view().line
        raise click.ClickException(f"Not done: {desk.file.name} was changed elsewhere, and has been read again. {now}")
    if verb in VERBS:
        VERBS[verb](desk, text)
    elif verb.isdecimal():
        _numbered_move(desk, int(verb[:9]), text)
    elif line:
        try:
            desk.play(line)
        except KnockdownError as error:
            if error.data["code"] != "unknown_verb" or "who" in error.data:
                raise
            guess = near_miss(verb, [*typed.verbs_of(desk.game), *VERBS, "quit"])
            hint = f"The nearest is {guess!r}." if guess else "`help` lists the commands."
            raise click.ClickException(f"{quoted(first)} is no command or name. {hint}") from None
