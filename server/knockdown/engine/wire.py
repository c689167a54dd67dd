"""The parts of a request and of a result that every ruleset shares."""

from collections.abc import Sequence
from typing import Annotated, Any, ClassVar, Literal

from msgspec import Meta, Struct

from knockdown.engine.limits import MAX_DICE, MAX_ROLLS, SHORT_LIST, Name, Seconds

EventId = Annotated[str, Meta(min_length=1, max_length=100)] | Annotated[int, Meta(ge=0, le=2**53)]
Answer = int | Annotated[list[int], Meta(max_length=4 * MAX_DICE)] | str
"""What `given` holds for a key: a total, the faces, or one of the choices."""


class Input(Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True, gc=False):
    """Anything a client sends."""


class Modifier(Input, frozen=True, cache_hash=True):
    reason: str
    value: int


class Combatant(Input, frozen=True, kw_only=True):
    name: Annotated[Name, Meta(title="Name")] = ""
    conditions: Annotated[Sequence[Name], SHORT_LIST] = ()
    memory: dict[str, Any] | None = None


class Event(Input, frozen=True, kw_only=True, tag_field="kind"):
    LABEL: ClassVar[str] = ""  # for forms, if the kind's own name will not do
    OFFERED: ClassVar[dict[str, bool] | None] = None  # as a button, while each of these conditions is on or off

    id: EventId | None = None


class TurnStart(Event, frozen=True, tag="turn_start"):
    """The combatant's turn starts."""


class TurnEnd(Event, frozen=True, tag="turn_end"):
    """The combatant's turn ends."""


class RoundEnd(Event, frozen=True, tag="round_end"):
    """Everyone has had a turn."""


class CombatEnd(Event, frozen=True, tag="combat_end"):
    """The fight is over."""


class Time(Event, frozen=True, tag="time"):
    """Time passes outside a fight."""

    seconds: Annotated[Seconds, Meta(title="Seconds")]
    rest: Annotated[bool, Meta(title="Resting", description="Spent at rest, so that natural recovery applies.")] = False


class Request(Input, frozen=True, kw_only=True):
    """A ruleset adds `combatant`, `events` and `options`."""

    given: Annotated[dict[Name, Answer], Meta(max_length=2 * MAX_ROLLS)] = {}
    modifiers: dict[str, Annotated[list[Modifier], SHORT_LIST] | Modifier] | None = None
    ask: bool | Annotated[list[str], SHORT_LIST] = False
    seed: Name | None = None


class Roll(Struct, omit_defaults=True, gc=False):
    """One roll or question. `target` is the number to roll against: `base` plus `modifiers`."""

    key: str
    purpose: str
    label: str
    dice: str | None = None
    base: int | None = None
    target: int | None = None
    modifiers: list[Modifier] | None = None
    total: int | None = None
    faces: list[int] | None = None
    choice: str | None = None
    success: bool | None = None
    who: str | None = None  # in a fight: whoever throws it


class Option(Struct, omit_defaults=True, gc=False):
    """One answer to a question. An `id` that starts with `+` is added to another: `dodge+feverish`.

    With `only`, it can be added to those ids and no others.
    """

    id: str
    label: str
    score: int | str | None = None
    only: Sequence[str] = ()


class NewTurn(Struct, gc=False):
    """A turn that has begun, though the fight does not show it until the ask is answered."""

    round: int
    acting: str


class Ask(Roll, kw_only=True):
    """The roll that is needed next. Without `dice` it is a question, and the first of its `choices` is the default."""

    text: str
    choices: list[str]
    formula: str | None = None  # for a dice roller, if `dice` is not one
    options: Sequence[Option] = ()  # the choices with their labels and scores, where they have them
    each_die: int | None = None  # how many faces to give, where a total would lose something, such as a critical
    lead_in: str = ""  # in a fight: what everyone has just seen, such as the attack to be defended against
    wounds: Sequence[dict[str, Any]] = ()  # in a fight: what `who` has taken in this command so far
    new_turn: NewTurn | None = None  # in a fight: the turn that the unfinished command has begun


class Step(Struct, omit_defaults=True, gc=False):
    """One line of the working. `ours` marks a ruling of Knockdown's, not of the game's author."""

    event: str | int
    rule: str
    page: str
    text: str
    ours: bool = False
    who: str | None = None  # in a fight: whom it is about


class Due(Struct, omit_defaults=True, gc=False):
    """A roll now owed, and the kind of event that calls for it.

    `seconds` is how long until it falls due, and `deadly_after` the least time in which it could kill.
    """

    purpose: str
    when: str
    text: str
    target: int | None = None
    seconds: int | None = None
    deadly_after: int | None = None


class Crippled(Struct, frozen=True, omit_defaults=True, gc=False):
    """A part with a lasting injury. `seconds` is the time left, if time alone mends it.

    `duration` is `temporary`, `lasting` (it mends with time or care), `permanent`, or `undecided` (a roll or the GM
    has yet to say).
    """

    part: str
    label: str
    duration: Literal["undecided", "temporary", "lasting", "permanent"]
    seconds: int | None = None


class Notice(Struct, gc=False):
    """A warning, as a stable `code` and in a player's words."""

    code: str
    plain: str


class Sent(Struct, gc=False):
    """An event for another combatant. A fight delivers it; after `resolve`, the client does."""

    to: str
    event: Any


class Done(Struct, gc=False, tag_field="status", tag="done"):
    """The next combatant, and why.

    `notes` are the lasting effects in words, and `traits` those that were read. Unless `ticking`, time alone can change
    nothing, so a client need not send it.
    """

    combatant: Any
    added: list[str]
    removed: list[str]
    effects: dict[str, int | bool | None]
    wounds: list[Any]
    rolls: list[Roll]
    steps: list[Step]
    due: list[Due]
    ticking: bool
    notes: list[str]
    traits: Sequence[Any]
    summary: str
    warnings: list[str]
    given: dict[str, Answer]
    seed: str
    notices: list[Notice] = []
    line: str = ""
    sends: Sequence[Sent] = ()
    crippled: list[Crippled] = []


class Waiting(Struct, tag_field="status", tag="waiting"):
    """Add the answer to `given` under `ask.key`, and send the request again."""

    ask: Ask
    rolls: list[Roll]
    steps: list[Step]
    warnings: list[str]
    given: dict[str, Answer]
    seed: str
    notices: list[Notice] = []


class Sampled(Struct):
    """The chances are shares of so many seeded runs. 19 times in 20, each is within `margin` of the true one."""

    runs: int
    margin: float
    seed: str


class Odds(Struct):
    """Fractions, which are exact unless `sampled`. `outcomes` and `unresolved` sum to 1."""

    outcomes: dict[str, str]
    unresolved: str
    conditions: dict[str, str]
    injury: dict[str, str]
    warnings: list[str]
    notices: list[Notice] = []
    sampled: Sampled | None = None
