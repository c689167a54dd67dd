"""A table as it stands. It is never changed in place, so nobody sees a move until it is on disk."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Self

from msgspec import Raw, Struct
from msgspec.structs import replace

from knockdown.engine.tactics import Json, Move
from knockdown.engine.wire import Answer, Ask, Roll
from knockdown.fight.entries import Entry, Saved
from knockdown.fight.game import GAMES, Game
from knockdown.fight.log import Log
from knockdown.fight.state import Fight
from knockdown.rpc.tables import Wishes
from knockdown.tables import limits

GM = "gm"  # the id of the GM's seat


class Seat(Struct, frozen=True, omit_defaults=True):
    """One key. `fighters` may name some who have left, since an undo can bring them back."""

    id: str
    digest: str
    name: str = ""
    fighters: tuple[str, ...] = ()
    asks: Wishes | None = None

    @property
    def is_gm(self) -> bool:
        return self.id == GM


class Attempt(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """A move or a correction, with all that it takes to run it again when an answer comes."""

    verb: str
    seat: str
    seed: str
    given: dict[str, Answer] = {}
    wishes: Wishes | None = None  # the `ask` that the GM sent with it
    commands: list[Json] | None = None
    options: Json | None = None
    entry: int = 0
    name: str = ""  # of the roll to throw again, or the fighter to correct
    combatant: Json = {}

    @property
    def brought(self) -> list[str]:
        """The fighters that a player brings with it."""
        return [each["who"] for each in self.commands or () if self.seat != GM and each["kind"] == "join"]


class Pending(Struct, frozen=True):
    attempt: Attempt
    ask: Ask
    rolls: list[Roll]


class News(Struct, frozen=True, omit_defaults=True):
    """What the last change did. Players are told `public`, and their own lines of the last `entries`."""

    line: str = ""
    public: str = ""
    entries: int = 0


class Head(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """All that is stored besides the log. It is written with every change, so it does not grow with the log."""

    ruleset: str
    options: Json = {}
    revision: int = 0
    serial: int = 0
    seats: tuple[Seat, ...] = ()
    offered: tuple[str, ...] = ()
    advice: bool = False  # players may ask for it
    pending: Pending | None = None
    news: News = News()
    names: tuple[str, ...] = ()  # of the first few fighters, to know the table by in a list

    def seat(self, seat_id: str) -> Seat | None:
        return next((seat for seat in self.seats if seat.id == seat_id), None)

    def with_seat(self, changed: Seat) -> Self:
        return replace(self, seats=tuple(changed if seat.id == changed.id else seat for seat in self.seats))


class Numbered(Struct):
    """An entry, and what it looks like to the GM (under None) and to the holder of each set of fighters."""

    number: int
    entry: Entry
    shown: dict[frozenset[str] | None, Raw | None] = {}


def numbered(entries: Sequence[Entry], first: int) -> tuple[Numbered, ...]:
    return tuple(Numbered(number, entry) for number, entry in enumerate(entries, first))


def joined(entries: Iterable[Entry]) -> Iterator[str]:
    commands = (command for entry in entries for command in entry.commands)
    return (str(command.get("who")) for command in commands if command.get("kind") == "join")


class Table(Struct, frozen=True, kw_only=True):
    """Of its log it holds only the end, so that a long fight costs no more than a short one."""

    id: str
    head: Head
    fight: Fight
    legal: Sequence[Move]
    count: int
    recent: tuple[Numbered, ...]
    undo: str | None
    redo: str | None
    text_ids: frozenset[str]  # of entries that go by a text, and not by their number
    ever: frozenset[str]  # every id that a fighter has had

    @classmethod
    def of(cls, table_id: str, head: Head, log: Log) -> Self:
        saved, count = log.saved, len(log.saved.entries)
        recent = saved.entries[-limits.RECENT_ENTRIES :]
        aside = (entry for splice in (*saved.corrections, *saved.undone) for entry in splice.entries)
        return cls(
            id=table_id,
            head=head,
            fight=log.fight,
            legal=log.view().legal,
            count=count,
            recent=numbered(recent, count - len(recent) + 1),
            undo=log.undo_text,
            redo=log.redo_text,
            text_ids=frozenset(entry.id for entry in saved.entries if isinstance(entry.id, str)),
            ever=frozenset((*log.fight.fighters, *joined(saved.entries), *joined(aside))),
        )

    @property
    def game(self) -> Game:
        return GAMES[self.head.ruleset]

    @property
    def is_unfinished(self) -> bool:
        """The page's old files can end with moves whose dice were never thrown."""
        return bool(self.recent) and self.recent[-1].entry.unfinished

    def yours(self, seat: Seat) -> list[str]:
        return [who for who in self.fight.order if seat.is_gm or who in seat.fighters]


class Change(Struct, frozen=True):
    """The next table, and what the store must do to match: put `entries` from index `at` on, in place of the old."""

    table: Table
    at: int | None = None
    entries: Sequence[Entry] = ()
    whole: Saved | None = None  # if its corrections or its undone moves have changed
    forgets_undone: bool = False
    may_overflow: bool = False  # a full table still takes it


def with_head(table: Table, head: Head) -> Change:
    return Change(replace(table, head=head), may_overflow=True)
