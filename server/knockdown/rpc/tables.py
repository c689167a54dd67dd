"""The `table` methods as they go over the wire. A service carries them out, in `knockdown.tables`."""

from typing import Annotated, Any, Literal

from msgspec import Meta, Raw, Struct

from knockdown.engine.errors import METHOD_NOT_FOUND, KnockdownError
from knockdown.engine.limits import MAX_FIGHTERS, MAX_LOG, MAX_ROLLS, SHORT_LIST, Name, Tally
from knockdown.engine.tactics import Id, Json, Move
from knockdown.engine.wire import Answer, Ask, EventId, Input, Roll
from knockdown.fight.chances.advice import Advice
from knockdown.fight.preview import Preview
from knockdown.fight.wire import Asking, Commands, Ids
from knockdown.rpc.method import Method, at_once

Number = Annotated[int, Meta(ge=1, le=MAX_LOG + 2)]
Wishes = Asking | Annotated[dict[Id, Asking], Meta(max_length=MAX_FIGHTERS)]


class TableOpen(Input, frozen=True):
    """One of `ruleset` for a new fight, `log` for a saved one, and `upload` for one sent by `table.upload`."""

    ruleset: Name | None = None
    log: Json | None = None
    upload: Name | None = None
    options: Json | None = None


class TableUpload(Input, frozen=True):
    """The next piece of a saved fight's file. The first is `part` 0, and its result gives `upload` for the rest."""

    base64: str
    part: Tally = 0
    upload: Name | None = None


class AtTable(Input, frozen=True, kw_only=True):
    table: Name
    key: Name


class TableLook(AtTable, frozen=True):
    """With `before`, `log` has the entries that come before that one."""

    before: Number | None = None


class TablePreview(AtTable, frozen=True):
    """As `fight.preview`. A player is shown no armor or injuries but their own fighters'."""

    commands: Annotated[list[Json], SHORT_LIST] = []
    who: Id | None = None


class TableAdvise(AtTable, frozen=True):
    """As `fight.advise`. A player may ask on their own turn, if the GM allows it."""

    target: Id | None = None
    thorough: bool = False
    situation: Json = {}


class TableLink(AtTable, frozen=True):
    """`url` is the table page's address as the caller sees it, with a key in its fragment."""

    url: Annotated[str, Meta(max_length=500)]


class TableChange(AtTable, frozen=True, kw_only=True):
    """The same `id` from the same key changes nothing. `revision` is the one last seen."""

    id: EventId | None = None
    revision: Tally | None = None


class TableInvite(TableChange, frozen=True):
    fighters: Ids = []
    name: Annotated[str, Meta(max_length=100)] = ""


class TableWithdraw(TableChange, frozen=True):
    invite: Name


class TableOffer(TableChange, frozen=True):
    fighters: Ids


class TableAllow(TableChange, frozen=True):
    advice: bool


class TableTake(TableChange, frozen=True):
    who: Id


class TableRolling(TableChange, frozen=True, kw_only=True):
    """`ask` says which of this key's rolls to ask for, until it is sent again. `seed` is for the GM only."""

    given: Annotated[dict[Name, Answer], Meta(max_length=2 * MAX_ROLLS)] = {}
    ask: Wishes | None = None
    seed: Name | None = None


class TablePlay(TableRolling, frozen=True):
    """`commands`, or `given` alone to answer the open ask. `options` are the house rules."""

    commands: Commands = []
    options: Json | None = None


class TableRemove(TableRolling, frozen=True):
    entry: Number


class TableAmend(TableRolling, frozen=True):
    entry: Number
    commands: Commands | None = None


class TableReroll(TableRolling, frozen=True):
    """`roll` is the key of the roll."""

    roll: Name


class TableCorrect(TableRolling, frozen=True):
    who: Id
    combatant: Json


class TableOpened(Struct):
    table: str
    key: str


class TableInvited(TableOpened):
    """`invite` names the key to the GM, and opens nothing."""

    invite: str


class Link(Struct):
    """`qr` is a `data:` address of an SVG picture."""

    url: str
    qr: str


class TableLinked(Struct):
    """The likeliest address comes first. Unless `reachable`, the link works on the service's own machine only."""

    links: list[Link]
    reachable: bool


class TableUploaded(Struct):
    upload: str
    size: int


class TableExported(Struct):
    log: Raw


class TableClosed(Struct):
    """Also the params of the notification `table.closed`, after which a watcher hears no more."""

    table: str
    plain: str


class TableKey(Struct):
    invite: str
    name: str
    fighters: list[str]
    online: bool


class TableAsking(Struct):
    """Whom the table waits for, as a fighter and in words. A player is not told for whom the GM is asked."""

    who: str | None
    text: str


class TableView(Struct, kw_only=True):
    """What one key may know of a table. Also the params of the notification `table.changed`."""

    table: str
    revision: int
    serial: int
    role: Literal["gm", "player"]
    yours: list[str]
    offered: list[str]
    fight: Raw
    legal: list[Move]
    log: list[Raw]
    entries: int
    added: int
    line: str
    ask: Ask | None
    asking: TableAsking | None
    rolled: list[Roll]
    asks: Wishes | None
    advice: bool = False
    undo: str | None = None
    redo: str | None = None
    keys: list[TableKey] = []


def _needs_a_service(_: object) -> None:
    raise KnockdownError(METHOD_NOT_FOUND, "Shared tables need the service. Start it with `knockdown serve`.")


def _method(summary: str, params: type[Any], result: Any = TableView, **example: Any) -> Method:
    seat = {"table": "TABLE", "key": "KEY"} if issubclass(params, AtTable) else {}
    return Method(summary, params, result, at_once(_needs_a_service), {**seat, **example})


_ORC = {"kind": "join", "who": "orc", "combatant": {"name": "Orc", "hp_max": 12, "ht": 11, "dx": 11}}
_BLOW = {"kind": "apply", "who": "orc", "events": [{"kind": "blow", "injury": 7}]}

METHODS = {
    "table.upload": _method("Send a long saved fight in pieces.", TableUpload, TableUploaded, base64="e30="),
    "table.open": _method("Open a shared table, and get the GM's key.", TableOpen, TableOpened, ruleset="gurps"),
    "table.play": _method(
        "Make a move, or answer the open ask.", TablePlay, id="a", revision=0, commands=[_ORC, _BLOW]
    ),
    "table.view": _method("What this key may know of the table.", TableLook),
    "table.preview": _method("As fight.preview, for this key.", TablePreview, Preview, who="orc"),
    "table.advise": _method("As fight.advise, for the GM, or a player who is allowed.", TableAdvise, Advice),
    "table.allow": _method("GM: let players ask for advice, or not.", TableAllow, advice=True),
    "table.watch": _method("The view now, and `table.changed` with each later one. WebSocket only.", AtTable),
    "table.invite": _method("GM: make a player's key.", TableInvite, TableInvited, name="Sam"),
    "table.link": _method(
        "GM: a link as phones must have it, with its QR code.",
        TableLink,
        TableLinked,
        url="http://localhost:3420/#key=KEY",
    ),
    "table.offer": _method("GM: set the fighters that any player may take.", TableOffer, fighters=["orc"]),
    "table.take": _method("Take a fighter who is offered.", TableTake, who="orc"),
    "table.withdraw": _method("GM: withdraw a player's key.", TableWithdraw, invite="INVITE"),
    "table.undo": _method("GM: take back the last move or correction.", TableChange),
    "table.redo": _method("GM: put back what was last undone.", TableChange),
    "table.amend": _method("GM: as log.amend.", TableAmend, entry=2, given={"2.orc.knockdown": 16}),
    "table.reroll": _method("GM: as log.reroll.", TableReroll, roll="2.orc.knockdown"),
    "table.correct": _method("GM: as log.correct.", TableCorrect, who="orc", combatant={"hp_max": 13}),
    "table.remove": _method("GM: as log.remove.", TableRemove, entry=2),
    "table.cancel": _method("GM: give up the move that is waiting for an answer.", TableChange),
    "table.export": _method("GM: the table's saved fight.", AtTable, TableExported),
    "table.close": _method("GM: delete the table and its keys for good.", TableChange, TableClosed),
}
