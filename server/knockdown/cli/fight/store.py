"""The fight's file. It is replaced whole or not at all, and never over what someone else wrote."""

import os
import shutil
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path
from typing import BinaryIO

import click

from knockdown.cli.show import say
from knockdown.engine.errors import KnockdownError
from knockdown.fight.log import FORMAT
from knockdown.saved_fight import SavedFight
from knockdown.sheets import read_character
from knockdown.sheets.text import as_text, parse_json

ABANDONED_AFTER = 5  # seconds: a half-written file this old was left by a crash
Stamp = tuple[int, int, int] | None


class FightFile:
    def __init__(self, path: Path) -> None:
        self.name = str(path)
        self.path = Path(os.path.realpath(path))  # so that a link stays a link
        self._stamp: Stamp = None
        self._written: Stamp = None  # noted before the rename, in case Ctrl-C lands just after it
        self._old_format: tuple[object, bytes] | None = None

    def was_changed_elsewhere(self) -> bool:
        try:
            return _stamp_of(self.path) not in (None, self._stamp, self._written)
        except OSError:
            return False  # the save will name the cause

    def load(self) -> SavedFight:
        try:
            stamp, data = _stamp_of(self.path), self.path.read_bytes()
        except OSError as error:
            raise click.ClickException(f"{self.name}: {error.strerror}.") from None
        try:
            saved = SavedFight.load(data)
        except KnockdownError as error:
            raise click.ClickException(f"{self.name}: {_what_it_is(data, error)} It was left as it is.") from None
        try:
            saved.view()
        except KnockdownError:
            raise click.ClickException(f"{self.name}: That saved fight is damaged. It was left as it is.") from None
        version = parse_json(as_text(data)).get("format")
        self._stamp, self._old_format = stamp, None if version == FORMAT.version else (version, data)
        return saved

    def save(self, saved: SavedFight) -> None:
        try:
            with self._draft() as (draft, file):
                if self.was_changed_elsewhere():
                    why = "was changed elsewhere" if self._stamp else "exists already"
                    raise click.ClickException(f"Not saved: {self.name} {why}.")
                if self.path.exists():
                    self.path.open("ab").close()  # a rename would replace a read-only file without complaint
                    with suppress(OSError):
                        shutil.copymode(self.path, draft)
                self._keep_old_format()
                _write(file, saved.dump())
                self._written = _stamp_of(draft)
                draft.replace(self.path)
        except OSError as error:
            raise click.ClickException(f"Not saved: {self.name}: {error.strerror}.") from None
        self._stamp = self._written

    @contextmanager
    def _draft(self) -> Iterator[tuple[Path, BinaryIO]]:
        """Only one program can create it, so it is also the lock between looking at the file and replacing it."""
        draft = self.path.with_name(f".{self.path.name}.saving")
        while True:
            try:
                file = draft.open("xb")
                break
            except FileExistsError:
                with suppress(FileNotFoundError):
                    if abs(time.time() - draft.lstat().st_mtime) > ABANDONED_AFTER:
                        draft.unlink()
                time.sleep(0.01)
        try:
            with file:
                yield draft, file
        except BaseException:
            draft.unlink(missing_ok=True)
            raise

    def _keep_old_format(self) -> None:
        if self._old_format:
            version, data = self._old_format
            copy = self._beside(self.path.parent, f"format-{version}", data)
            self._old_format = None
            say(f"An older Knockdown cannot read this file from now on. The old one is kept as {copy.name}.", dim=True)

    def _beside(self, folder: Path, tag: str, data: bytes) -> Path:
        names = (f"{self.path.stem}.{tag}{f'-{number}' * (number > 1)}{self.path.suffix}" for number in count(1))
        path = next(folder / name for name in names if not os.path.lexists(folder / name))
        file = path.open("xb")
        try:
            _write(file, data)
        except OSError:
            path.unlink()
            raise
        return path

    def rescue(self, saved: SavedFight) -> str:
        """The last resort on leaving. Says where the fight went."""
        folders: list[Callable[[], Path]] = [lambda: self.path.parent, Path.home, lambda: Path(tempfile.gettempdir())]
        for folder in folders:
            with suppress(OSError, RuntimeError):
                return f"The whole fight is in {self._beside(folder(), 'rescued', saved.dump())}."
        return "No other folder would take it."


def _stamp_of(path: Path) -> Stamp:
    try:
        stat = path.stat()
    except (FileNotFoundError, NotADirectoryError):
        return None
    return stat.st_ino, stat.st_mtime_ns, stat.st_size


def _write(file: BinaryIO, data: bytes) -> None:
    with file:  # Windows renames no open file
        file.write(data)
        file.flush()
        os.fsync(file.fileno())


def _what_it_is(data: bytes, error: KnockdownError) -> str:
    try:
        read_character(data)
    except KnockdownError:
        return str(error.data["plain"])
    return "That is a character, not a saved fight. Name a new file for the fight, and `add` this one to it."
