"""A fight as it stands. It holds no history, so its size follows its fighters and not its length."""

from typing import Annotated, Any, Literal

from msgspec import Meta, Struct

from knockdown.engine.errors import invalid
from knockdown.engine.formats import Format
from knockdown.engine.limits import MAX_FIGHTERS, Name, Tally
from knockdown.engine.reading import read
from knockdown.engine.tactics import Id, Json, Rank
from knockdown.engine.wire import Crippled, Due

FORMAT = Format()
Status = Literal["fighting", "fled", "surrendered"]


class Fighter(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """`name` is the combatant's, numbered where several share it. The fields after `tags` are opaque."""

    name: Annotated[str, Meta(max_length=600)]
    side: Name
    combatant: Json
    effects: Json
    status: Status = "fighting"
    notes: list[str] = []
    due: list[Due] = []
    crippled: list[Crippled] = []
    tags: list[str] = []  # for a card: shock, maneuver, shots left
    went: Tally = 0  # the last round in which their turn came
    rank: Rank = ()
    marks: Json = {}


class Fight(Struct, forbid_unknown_fields=True):
    """`round` is 0 outside a fight. `acting` is null then, and while nobody can act. The last three are opaque."""

    ruleset: Name
    revision: Tally = 0
    round: Tally = 0
    acting: Id | None = None
    order: list[Id] = []
    fighters: Annotated[dict[Id, Fighter], Meta(max_length=MAX_FIGHTERS)] = {}
    options: Json = {}
    arranged: bool = False  # the GM set the order before the start, so no initiative is rolled
    v: int = FORMAT.version


def read_fight(stored: dict[str, Any], field: str = "fight") -> Fight:
    return checked(read(FORMAT.brought_up_to_date(stored, field), Fight, field), field)


def checked(fight: Fight, field: str) -> Fight:
    if sorted(fight.order) != sorted(fight.fighters):
        raise invalid(f"{field}.order", "it must name each of the fighters once.")
    if fight.acting is not None and (fight.acting not in fight.fighters or not fight.round):
        raise invalid(f"{field}.acting", "it must be one of the fighters, in a fight that has started.")
    return fight
