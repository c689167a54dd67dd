"""add goblin.gcs x5 side foes, or from a list: add actors.json Orc x3, Goblin side foes"""

import glob
import os
import re
from pathlib import Path

import click

from knockdown.cli.fight.console import cause_of
from knockdown.cli.fight.desk import Desk
from knockdown.cli.files import contents, sheet_from
from knockdown.cli.samples import character_called, is_sample
from knockdown.engine.errors import KnockdownError, near_miss, quoted
from knockdown.engine.tactics import Json
from knockdown.engine.words import Words
from knockdown.fight.typed import joining
from knockdown.sheets import Sheets
from knockdown.sheets.lists import called

_CHARACTER_FILE = re.compile(r"(.*?\.(?:gcs|gca[45]|db|json|xml)\b|\S*[/\\*]\S*)", re.IGNORECASE)
_COPIES_FIRST = re.compile(r"(?:[x×][0-9]+|[0-9]+[x×]?)\s+", re.IGNORECASE)
_COPIES = re.compile(r"(?:[x×][0-9]+|[0-9]+[x×])(?![^\s,])", re.IGNORECASE)


def add(desk: Desk, text: str) -> None:
    paths, rest = _files_in(text)
    if not paths and (copies := _COPIES_FIRST.match(text)):
        paths, rest = _files_in(text[copies.end() :])
        rest += f" x{copies[0].strip().strip('xX×')}"
    if len(paths) == 1 and (sheets := _list_in(desk, paths[0], rest)):
        _add_listed(desk, paths[0], sheets, rest)
        return
    if missing := _CHARACTER_FILE.match(rest if paths else text):
        raise no_such_file(unquoted(missing[0]))
    if paths:
        desk.play(*(joining(desk.scene, Words(rest), _sheet(desk, path)) for path in paths))
    else:
        desk.play(f"add {text}")


def _list_in(desk: Desk, path: Path, rest: str) -> Sheets | None:
    """None if it is no list. Any fault is told when it is read as one character."""
    if is_sample(str(path)) or desk.fight.ruleset != "gurps":
        return None
    try:
        with path.open("rb") as file:
            sheets = Sheets(contents(file))
    except (OSError, KnockdownError, click.ClickException):
        return None
    return sheets if len(sheets.names) > 1 and (not sheets.is_party or _names_in(rest, sheets.names)[0]) else None


def _add_listed(desk: Desk, path: Path, sheets: Sheets, text: str) -> None:
    chosen, rest = _names_in(text, sheets.names)
    if not chosen:
        guess = near_miss(text, sheets.names)
        hint = f"The nearest is {quoted(guess)}." if guess else f"It holds: {', '.join(map(quoted, sheets.names))}."
        raise click.ClickException(f"{path} is a list. After it, name one character, several, or all. {hint}")
    joins = []
    for name, copies in chosen:
        try:
            sheet = sheet_from(sheets, name)
        except KnockdownError as error:
            raise click.ClickException(f"{path}, {quoted(name)}: {cause_of(error)}") from None
        joins.append(joining(desk.scene, Words(f"{copies} {rest}"), {**sheet, "name": sheet["name"] or name}))
    desk.play(*joins)


def _names_in(text: str, names: list[str]) -> tuple[list[tuple[str, str]], str]:
    """The names that it starts with, each with its `x3`, and the rest."""
    chosen = []
    while found := _first_name(text.lstrip(", ").removeprefix("and "), names):
        name, text = found
        copies = _COPIES.match(text)
        chosen.append((name, copies[0] if copies else ""))
        text = text[copies.end() :] if copies else text
    if not chosen and (every := re.match(r"all\b", text, re.IGNORECASE)):
        return [(name, "") for name in names], text[every.end() :]
    return chosen, text


def _first_name(text: str, names: list[str]) -> tuple[str, str] | None:
    """The longest wins, so `Orc Chief` is not `Orc`."""
    for end in reversed([word.end() for word in re.finditer(r"[^\s,]+", text)][:20]):
        if name := called(names, text[:end].strip('"“”')):
            return name, text[end:].strip()
    return None


def unquoted(text: str) -> str:
    """A path as it is typed, or as a terminal writes it when the file is dropped on it."""
    text = text.strip().strip('"“”')
    text = text[1:-1] if len(text) > 1 and text[0] == text[-1] == "'" else text
    return os.path.expanduser(text if os.sep == "\\" else re.sub(r"\\(\W)", r"\1", text))  # noqa: PTH111 (never raises)


def _matching(text: str) -> list[Path]:
    name = unquoted(text.rstrip(","))
    if is_sample(name) and " " not in name:
        return [Path(name)]
    if not re.search(r"[./\\*]", name) or "\0" in name:
        return []  # `add Orc hp 12` is no file, even beside one called Orc
    found = [name] if os.path.isfile(name) else sorted(glob.glob(name))  # noqa: PTH113, PTH207 (never raise)
    return [Path(each) for each in found if Path(each).is_file()]


def _files_in(text: str) -> tuple[list[Path], str]:
    """The files that it starts with, and the rest. Paths may hold spaces, so the longest that exists wins."""
    for end in reversed([word.end() for word in re.finditer(r"\S+", text)][:40]):
        if found := _matching(text[:end]):
            more, rest = _files_in(text[end:].strip().removeprefix("and "))
            return found + more, rest
    return [], text


def no_such_file(name: str) -> click.ClickException:
    folder = Path(name).parent
    try:
        guess = near_miss(Path(name).name, [each.name for each in folder.iterdir() if _CHARACTER_FILE.match(each.name)])
    except (OSError, ValueError):
        guess = None
    hint = f" The nearest is {quoted(guess)}." if guess else ""
    return click.ClickException(f"There is no file {name!r}.{hint}")


def _sheet(desk: Desk, path: Path) -> Json:
    try:
        sheet = character_called(str(path if is_sample(str(path)) else path.absolute()), desk.fight.ruleset)
    except OSError as error:
        raise click.ClickException(f"{path}: {error.strerror}.") from None
    except (KnockdownError, click.ClickException) as error:
        raise click.ClickException(f"{path}: {cause_of(error)}") from None
    if not sheet.keys() <= desk.game.sheet_fields:
        raise click.ClickException(f"{path} is not a {desk.game.description.label} character. Add one by its figures.")
    return {**sheet, "name": sheet.get("name") or path.stem}
