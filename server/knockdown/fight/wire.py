"""The commands of a fight, and what comes back. Combatants, events and `act` take each game's own shape."""

from typing import Annotated, Any

from msgspec import Meta, Struct

from knockdown.engine.limits import MAX_COMMANDS, MAX_FIGHTERS, MAX_ROLLS, SHORT_LIST, Name
from knockdown.engine.tactics import Command, Id, Json, Move
from knockdown.engine.wire import Answer, Input, Modifier, Notice, Roll, Step
from knockdown.fight.state import Status

Ids = Annotated[list[Id], Meta(max_length=MAX_FIGHTERS)]
Names = Annotated[list[Name], SHORT_LIST]
Commands = Annotated[list[Json], Meta(max_length=MAX_COMMANDS)]
Asking = bool | Annotated[list[str], SHORT_LIST]


class Join(Command, frozen=True, tag="join"):
    """Adds a fighter, or several `copies`. Without `who`, the id is made from the name."""

    combatant: Json
    who: Id | None = None
    side: Name = ""
    copies: Annotated[int, Meta(ge=1, le=MAX_FIGHTERS)] = 1


class Leave(Command, frozen=True, tag="leave"):
    who: Id


class Edit(Command, frozen=True, tag="edit"):
    """Changes a fighter from now on. A null in `combatant` drops that field. `add` and `remove` are conditions."""

    who: Id
    combatant: Json = {}
    add: Names = []
    remove: Names = []
    side: Name | None = None
    status: Status | None = None


class Reorder(Command, frozen=True, tag="reorder"):
    """Sets the whole `order`, or puts `who` just `before` or `after` another. Nobody gains or loses a turn by it."""

    order: Ids | None = None
    who: Id | None = None
    before: Id | None = None
    after: Id | None = None


class Start(Command, frozen=True, tag="start"):
    """Sets the order, unless the GM has, and begins the first turn."""

    order: Ids | None = None


class NextTurn(Command, frozen=True, tag="next"):
    """Ends this turn and begins the next."""


class End(Command, frozen=True, tag="end"):
    """Ends the fight. The fighters stay, with their wounds, and can start another."""


class Apply(Command, frozen=True, tag="apply"):
    """Events of `resolve`, for one fighter, several, or everyone. Each has their own rolls."""

    events: Annotated[list[Json], SHORT_LIST]
    who: Id | Ids | None = None
    each: dict[Id, Json] = {}  # fields of the events that differ by fighter, such as the yards from a blast
    modifiers: dict[str, Annotated[list[Modifier], SHORT_LIST] | Modifier] | None = None


class Say(Command, frozen=True, tag="say"):
    """One typed line, read into the other commands."""

    text: Annotated[str, Meta(max_length=500)]


COMMANDS = (Join, Leave, Edit, Reorder, Start, NextTurn, End, Apply, Say)


class Dicing(Input, frozen=True, kw_only=True):
    """As in `resolve`. `ask` may also say, by id, which of each fighter's rolls to ask for."""

    given: Annotated[dict[Name, Answer], Meta(max_length=2 * MAX_ROLLS)] = {}
    ask: Asking | Annotated[dict[Id, Asking], Meta(max_length=MAX_FIGHTERS)] = False
    seed: Name | None = None


class Play(Dicing, frozen=True):
    """`ruleset` for a new fight, or `fight` from the last result. `options` stay with the fight until sent again."""

    ruleset: Name | None = None
    fight: Json | None = None
    commands: Commands = []
    options: Json | None = None


class Played(Struct, tag_field="status", tag="done"):
    """The next fight, and why. `line` tells the GM what happened; `summary` does so without numbers, for players."""

    fight: Any
    legal: list[Move]
    line: str
    summary: str
    wounds: list[Json]
    rolls: list[Roll]
    steps: list[Step]
    warnings: list[str]
    notices: list[Notice]
    given: dict[str, Answer]
    seed: str
