"""A saved fight, kept in process."""

from collections.abc import Sequence
from typing import Any, Self, TypeVar, Unpack

from msgspec import json

from knockdown.api import DiceParams, FightParams, Json, as_commands, as_sent
from knockdown.engine.errors import KnockdownError
from knockdown.engine.mending import mended_value
from knockdown.engine.reading import read
from knockdown.engine.ruleset import finish
from knockdown.engine.wire import Notice, Roll, Step, Waiting
from knockdown.engine.wording import reword
from knockdown.fight.entries import Entry
from knockdown.fight.log import Log
from knockdown.fight.scene import plain
from knockdown.fight.wire import Dicing, Ids, Play, Played
from knockdown.rpc.seeds import seed_for
from knockdown.sheets.text import as_text, parse_json

D = TypeVar("D", bound=Dicing)
R = TypeVar("R", bound=Played | Waiting)
_decode_shared = json.Decoder(tuple[list[Any], list[Roll], list[Step], list[Notice]]).decode


def _read(params: Json, kind: type[D]) -> D:
    try:
        return read(plain(mended_value(params)), kind)
    except KnockdownError as error:
        reword(error, kind, params)
        raise


def _own(result: R) -> R:
    """The caller may change a result, say to hide something from players, and the log must not change with it."""
    if isinstance(result, Played):
        shared = json.encode((result.wounds, result.rolls, result.steps, result.notices))
        result.wounds, result.rolls, result.steps, result.notices = _decode_shared(shared)
    return as_sent(result)


class SavedFight:
    """A fight that keeps a log, so that any move can be undone or corrected.

    A method that raises, or returns `Waiting`, has changed nothing. Call it again with the roll in `given`, and the
    result's `seed`.
    """

    def __init__(self, ruleset: str, options: Json | None = None) -> None:
        self._log = Log.new(ruleset, plain(mended_value(options or {})))

    @classmethod
    def _of(cls, log: Log) -> Self:
        fight = cls.__new__(cls)
        fight._log = log
        return fight

    @classmethod
    def load(cls, data: bytes | str) -> Self:
        """From `dump`, or from a file that the table page exported."""
        fight = cls._of(Log.open(parse_json(data if isinstance(data, str) else as_text(data))))
        fight.view()  # a damaged sheet is refused now, and not in the middle of play
        return fight

    def dump(self) -> bytes:
        return json.encode(self._log.saved)

    @property
    def entries(self) -> Sequence[Entry]:
        """Entry number 1 comes first. For reading only."""
        return self._log.saved.entries

    def view(self) -> Played:
        """How things stand, with the last move's line."""
        return _own(self._log.view())

    def play(self, *commands: Json | str, **params: Unpack[FightParams]) -> Played | Waiting:
        """Text is a typed command."""
        request = _read({"commands": as_commands(commands), **params}, Play)
        return _own(finish(self._log.play(request.commands, request, seed_for(request), request.options)))

    def undo(self) -> Played:
        return _own(finish(self._log.undo()))

    def redo(self) -> Played:
        return _own(self._log.redo())

    def amend(self, entry: int, *commands: Json | str, **dice: Unpack[DiceParams]) -> Played | Waiting:
        """Other commands for that entry, or with `given` other rolls. All that followed is worked out again."""
        request = _read({"commands": as_commands(commands), **dice}, Play)
        return _own(finish(self._log.amend(read(entry, int, "entry"), request.commands or None, request)))

    def remove(self, entry: int, **dice: Unpack[DiceParams]) -> Played | Waiting:
        return _own(finish(self._log.remove(read(entry, int, "entry"), _read(dice, Dicing))))

    def reroll(self, key: str, **dice: Unpack[DiceParams]) -> Played | Waiting:
        request = _read(dice, Dicing)
        return _own(finish(self._log.reroll(key, request, seed_for(request))))

    def correct(self, who: str, combatant: Json, **dice: Unpack[DiceParams]) -> Played | Waiting:
        """Mends a mistyped sheet where the fighter joined. For a change in play, send an `edit`."""
        fields = read(plain(mended_value(combatant)), dict[str, Any], "combatant")
        return _own(finish(self._log.correct(who, fields, _read(dice, Dicing))))

    def carry(self, who: Sequence[str] | None = None) -> Self:
        """A new fight, with these fighters and their wounds. By default, all who live."""
        return self._of(self._log.carry(None if who is None else read(who, Ids, "who")))
