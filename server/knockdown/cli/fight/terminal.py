"""A person at a terminal: a prompt with history and completion."""

import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from prompt_toolkit import PromptSession
from prompt_toolkit.completion import CompleteEvent, Completer, Completion, WordCompleter
from prompt_toolkit.document import Document
from prompt_toolkit.history import InMemoryHistory

from knockdown.cli.fight import views
from knockdown.cli.fight.adding import unquoted
from knockdown.cli.fight.desk import Desk
from knockdown.cli.fight.verbs import ALSO, VERBS
from knockdown.cli.samples import samples
from knockdown.cli.show import printable
from knockdown.fight.completion import completions, endings

RECALLED = 200  # typed lines of an earlier sitting that the up arrow reaches


class Terminal:
    is_interactive = True

    def __init__(self) -> None:
        self._commands: PromptSession[str] | None = None
        self._answers: PromptSession[str] = PromptSession(reserve_space_for_menu=0, complete_while_typing=False)

    def command(self, desk: Desk) -> str | None:
        if self._commands is None:
            history = InMemoryHistory([printable(entry.said) for entry in desk.saved.entries[-RECALLED:] if entry.said])
            self._commands = PromptSession(history=history, completer=FightCompleter(desk), complete_while_typing=False)
        prompt = f"{views.whose_turn(desk)}> " if desk.fight.round else "> "
        try:
            return self._commands.prompt([("ansicyan", printable(prompt))], bottom_toolbar=_toolbar(desk)).strip()
        except EOFError:
            return None

    def answer(self, question: str, choices: Sequence[str]) -> str:
        completer = WordCompleter(list(map(printable, choices)), ignore_case=True, sentence=True)
        try:
            return self._answers.prompt(f"{printable(question)} ", completer=completer).strip()
        except EOFError:
            raise KeyboardInterrupt from None


def _toolbar(desk: Desk) -> str:
    acting = desk.fight.fighters.get(desk.fight.acting or "")
    state = (
        f"{acting.name}  {views.standing(desk, acting)}  {views.readiness(desk, acting)}".rstrip()
        if acting
        else views.whose_turn(desk)
    )
    return printable(f" {'NOT SAVED | ' * desk.is_unsaved}{state} | {desk.file.path.name} | help")


class FightCompleter(Completer):
    def __init__(self, desk: Desk) -> None:
        self.desk = desk

    def get_completions(self, document: Document, complete_event: CompleteEvent) -> Iterable[Completion]:
        for length, text in dict.fromkeys(self._endings(document.text_before_cursor.lstrip())):
            yield Completion(printable(text), -length)

    def _endings(self, line: str) -> list[tuple[int, str]]:
        desk = self.desk
        first, space, rest = line.partition(" ")
        verb = ALSO.get(first.lower(), first.lower())

        def as_move(text: str) -> list[tuple[int, str]]:
            return completions(desk.scene, desk.legal, text)

        if not space:
            return as_move(line) + endings(line, [*VERBS, "reroll", "quit"])
        if verb in ("add", "carry", "save"):
            if verb != "add":
                return list(_paths(rest))
            return [*_paths(rest), *endings(rest.rpartition(" ")[2] or rest, samples())] or as_move(line)
        if verb == "correct":
            return as_move(f"set {rest}")
        if verb in ("amend", "luck"):
            number, _, after = rest.partition(" ")
            entries = desk.saved.entries[int(number[:9]) - 1 :][:1] if number.isdecimal() else desk.saved.entries[-1:]
            rest = after if number.isdecimal() else rest
            labels = endings(rest, [roll.label.lower() for entry in entries for roll in entry.rolls])
            return labels + (as_move(rest) if verb == "amend" else [])
        if verb in VERBS or verb.isdecimal():
            own = {"dice": ["real", "thrown"], "remove": ["entry"], "auto": ["all", "off"]}.get(verb, [])
            takes_a_name = own or verb == "show" or verb.isdecimal()
            return endings(rest, [*own, *map(desk.name, desk.fight.order)] if takes_a_name else [])
        return as_move(line)


def _paths(typed: str) -> Iterator[tuple[int, str]]:
    """Spaces need no quotes, so the whole of `typed` is the path."""
    folder, start = os.path.split(typed.lstrip("\"'"))
    with suppress(OSError, ValueError):
        for path in sorted(Path(unquoted(folder) or ".").iterdir()):
            if path.name.lower().startswith(start.lower()) and (start or not path.name.startswith(".")):
                yield len(start), path.name + os.sep * path.is_dir()
