"""The fighters that a command line names: `heroes/*.gcs`, `goblin.gcs x5 style reckless`."""

import glob
import re
from collections.abc import Mapping, Sequence
from pathlib import Path

import click

from knockdown import play
from knockdown.cli.fight.adding import no_such_file
from knockdown.cli.fight.console import cause_of
from knockdown.cli.samples import character_called, is_sample
from knockdown.engine.errors import KnockdownError, quoted
from knockdown.engine.tactics import Json
from knockdown.engine.words import Words
from knockdown.fight.game import game_called
from knockdown.fight.play import Umpire
from knockdown.fight.state import Fight
from knockdown.fight.typed import joining
from knockdown.fight.wire import Dicing
from knockdown.sheets.samples import sample_fight

SAMPLE_FIGHT = "sample:fight"
_LIKE_A_FILE = re.compile(r"[/\\*]|\.[a-z]", re.IGNORECASE)


class Lineups:
    """Reads each file once, so that its warnings come once."""

    def __init__(self, game: str, options: Json) -> None:
        self.game, self.options = game, options
        self._sheets: dict[str, Json] = {}

    def side(self, arguments: Sequence[str], side: str) -> list[Json]:
        """A `join` for each file. The words after one, or after a pattern for several, change it."""
        groups: list[tuple[list[str], list[str]]] = []
        for argument in arguments:
            if files := _files_called(argument):
                groups.append((files, []))
            elif groups and not _LIKE_A_FILE.search(argument):
                groups[-1][1].append(argument)
            else:
                raise no_such_file(argument)
        return [{"side": side} | self._join(file, " ".join(words)) for files, words in groups for file in files]

    def _join(self, file: str, words: str) -> Json:
        scene = Umpire(game_called(self.game), Dicing(), "").scene(Fight(self.game))
        try:
            if file not in self._sheets:
                sheet = character_called(file, self.game, Path(file).stem)
                self._sheets[file] = {**sheet, "name": sheet.get("name") or Path(file).stem}
        except (KnockdownError, click.ClickException) as error:
            raise click.ClickException(f"{file}: {cause_of(error)}") from None
        if not self._sheets[file].keys() <= scene.game.sheet_fields:
            raise click.ClickException(f"{file} is not a {scene.game.description.label} character.")
        try:
            return joining(scene, Words(words), self._sheets[file])
        except KnockdownError as error:
            raise click.ClickException(
                f"{quoted(words)} is no file, and no change to {file}. {cause_of(error)}"
            ) from None

    def fight(self, joins: Sequence[Json]) -> Json:
        return _fight_of(play(self.game, joins, options=self.options))

    def sample(self) -> Json:
        return self.fight([each for each in sample_fight(self.game).commands if each["kind"] == "join"])


def with_options(fight: Json, options: Mapping[str, object]) -> Json:
    return _fight_of(play(fight, options={**fight["options"], **options}))


def _fight_of(result: object) -> Json:
    fight: Json = result.fight  # type: ignore[attr-defined]  # nothing was asked for, so it is not waiting
    return fight


def _files_called(argument: str) -> list[str]:
    """Not every shell expands a pattern."""
    if is_sample(argument) or Path(argument).is_file():
        return [argument]
    if Path(argument).is_dir() and _LIKE_A_FILE.search(argument):
        raise click.ClickException(f"{argument} is a folder. Name the files in it, such as {Path(argument) / '*.gcs'}.")
    return sorted(glob.glob(argument)) if "*" in argument else []  # noqa: PTH207 (takes a whole path)
