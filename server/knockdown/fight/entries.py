"""A saved fight, as it is stored."""

from typing import Annotated, Literal

from msgspec import UNSET, Meta, Struct, UnsetType

from knockdown.engine.limits import MAX_LOG, Name, Tally
from knockdown.engine.tactics import Id, Json
from knockdown.engine.wire import Answer, EventId, Notice, Roll, Step
from knockdown.fight.changes import Change


class Entry(Struct, kw_only=True, omit_defaults=True, forbid_unknown_fields=True):
    """One move: what was done, the dice, and what came of it. Entries are numbered from 1, and never move."""

    id: EventId
    commands: list[Json]
    said: str = ""  # the typed line that they were read from
    round: Tally = 0  # when it was made
    acting: Id | None = None
    options: Json = {}
    seed: Name = ""
    given: dict[str, Answer] = {}  # every die thrown or typed for it, in case a correction needs one again
    typed_over: dict[str, Answer] = {}  # earlier entries' rolls as they were before this move, which only format 1 had

    line: str = ""
    summary: str = ""
    wounds: list[Json] = []
    rolls: list[Roll] = []
    steps: list[Step] = []
    notices: list[Notice] = []
    change: Change | None = None  # absent if it was struck out or removed, or is unfinished
    struck: str = ""  # why it no longer counts
    removed: bool = False  # by the GM, so no replay brings it back

    @property
    def unfinished(self) -> bool:
        return self.change is None and not self.struck

    @property
    def only_ends(self) -> bool:
        """A full log still takes this move, or its fighters could never be carried into the next."""
        return [command.get("kind") for command in self.commands] == ["end"]


class Splice(Struct, forbid_unknown_fields=True):
    """The entries from index `at` on, as they were or will be again. `text` says what undo or redo swaps."""

    at: Tally
    entries: list[Entry]
    text: str
    correction: bool = False


class Earlier(Struct, forbid_unknown_fields=True):
    """Stands for the first entries of a log that is too long to send: how many they are, and what they came to."""

    entries: Annotated[int, Meta(ge=1, le=MAX_LOG)]
    fight: Json


class Saved(Struct, kw_only=True, forbid_unknown_fields=True):
    knockdown: Literal["fight"]
    format: int
    game: Name
    options: Json = {}
    earlier: Earlier | UnsetType = UNSET
    entries: Annotated[list[Entry], Meta(max_length=MAX_LOG + 1)] = []  # see `only_ends`
    corrections: list[Splice] = []  # each with the entries from before it
    undone: list[Splice] = []
