"""What a client needs to add, check and show a fighter of any game."""

import zlib
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from knockdown.engine.bout import Bout
from knockdown.engine.cards import Section
from knockdown.engine.errors import KnockdownError, invalid
from knockdown.engine.limits import Name
from knockdown.engine.tactics import Json
from knockdown.engine.wire import Input
from knockdown.engine.wording import reword
from knockdown.fight.cards import refuse_new_faults, sheet_of
from knockdown.fight.game import Game, game_called
from knockdown.fight.play import Umpire
from knockdown.fight.scene import plain
from knockdown.fight.state import Fight, Fighter
from knockdown.fight.wire import Dicing
from knockdown.rpc.characters import EXAMPLE_FILE, file_bytes
from knockdown.rpc.limits import MAX_FILE_BYTES, too_large
from knockdown.rpc.method import Method, at_once
from knockdown.sheets import Sheets
from knockdown.sheets.own import own_combatant
from knockdown.sheets.samples import SampleFight, sample_characters, sample_fight
from knockdown.sheets.text import bad_file


class OfGame(Input, frozen=True):
    ruleset: Name


class AnyFile(OfGame, frozen=True):
    """The file as `text`, or its bytes in `base64`. With `gzip` they were compressed first, to fit a message."""

    text: str | None = None
    base64: str | None = None
    gzip: bool = False


class Found(Struct, omit_defaults=True):
    """One character of a file: its `combatant`, or the `problem` that kept it from being read."""

    name: str
    combatant: Json | None = None
    warnings: list[str] = []
    problem: str = ""


class Loaded(Struct):
    characters: list[Found]


class OfSheet(OfGame, frozen=True):
    combatant: Json


class Typed(OfSheet, frozen=True):
    """Faults that the sheet had `before` it was changed are let be."""

    before: Json | None = None


class Shown(Struct):
    """`unhurt` is the combatant as a copy of them should join."""

    sections: list[Section]
    unhurt: Json


class Samples(Struct):
    characters: list[Json]
    fight: SampleFight


def _unpacked(data: bytes) -> bytes:
    unpacker = zlib.decompressobj(wbits=16 + zlib.MAX_WBITS)
    try:
        whole = unpacker.decompress(data, MAX_FILE_BYTES + 1)
    except zlib.error:
        whole = b""
    if len(whole) > MAX_FILE_BYTES:
        raise too_large("file", MAX_FILE_BYTES)
    if not unpacker.eof:
        raise invalid("base64", "not a whole gzip file.")
    return whole


def _load(file: AnyFile) -> Loaded:
    game, data = game_called(file.ruleset), file_bytes(file.text, file.base64)
    data = _unpacked(data) if file.gzip else data
    if (own := own_combatant(data, file.ruleset)) is not None:
        return Loaded([Found(own.get("name", ""), own)])
    if file.ruleset != "gurps":
        raise bad_file(f"for {game.description.label}, only a combatant in Knockdown's own JSON is read.")
    sheets = Sheets(data)
    if len(sheets.names) == 1:
        combatant, warnings = sheets.read()
        return Loaded([Found(combatant["name"], combatant, warnings)])
    return Loaded([_one_of(sheets, name) for name in sheets.names])


def _one_of(sheets: Sheets, name: str) -> Found:
    try:
        return Found(name, *sheets.read(name))
    except KnockdownError as error:
        return Found(name, problem=str(error.data["plain"]))


def _looked_at(game: Game, combatant: Json) -> Bout[Any]:
    fight = Fight(game.ruleset.id, order=["it"], fighters={"it": Fighter("", "", combatant, {})})
    return Umpire(game, Dicing(), "").scene(fight).look("it")


def _in_its_labels(error: KnockdownError, game: Game, combatant: Json) -> KnockdownError:
    reword(error, game.ruleset.request, {"combatant": combatant})
    error.data.pop("who", None)
    error.is_worded = True
    return error


def _show(sheet: OfSheet) -> Shown:
    game = game_called(sheet.ruleset)
    try:
        bout = _looked_at(game, sheet.combatant)
        if isinstance(sheet, Typed):
            refuse_new_faults(game, bout, _looked_at(game, sheet.before) if sheet.before else None, typed=True)
        unhurt = replace(game.ruleset.cards.unhurt(bout), conditions=(), memory=None)
        return Shown(sheet_of(game, bout, sheet.combatant), plain(unhurt))
    except KnockdownError as error:
        raise _in_its_labels(error, game, sheet.combatant) from None


def _samples(params: OfGame) -> Samples:
    ruleset = game_called(params.ruleset).ruleset.id
    return Samples(sample_characters(ruleset), sample_fight(ruleset))


_GURPS = {"ruleset": "gurps"}
_AXE = {"name": "Axe", "skill": 13, "damage": "1d+4 cut", "parry": "9U"}
_ORC = {**_GURPS, "combatant": {"name": "Orc", "hp_max": 12, "ht": 11, "dx": 11, "dr": 2, "weapons": [_AXE]}}

METHODS = {
    "character.load": Method(
        "Read every character in a file, for any game.",
        AnyFile,
        Loaded,
        at_once(_load),
        _GURPS | EXAMPLE_FILE,
        blocking=True,
    ),
    "character.show": Method("Lay a combatant out as a sheet.", OfSheet, Shown, at_once(_show), _ORC),
    "character.check": Method(
        "As character.show, but refuse what a fight could not use.", Typed, Shown, at_once(_show), _ORC
    ),
    "character.samples": Method("A game's sample characters and fight.", OfGame, Samples, at_once(_samples), _GURPS),
}
