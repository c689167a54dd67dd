"""What a game adds to its wounds so that a whole fight can be run: an order of turns, and moves."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import AbstractContextManager
from typing import Annotated, Any, ClassVar, Literal, Protocol, TypeVar

from msgspec import Meta, Struct
from msgspec.structs import replace

from knockdown.engine.players import Players
from knockdown.engine.wire import CombatEnd, Event, EventId, Input, TurnEnd, TurnStart
from knockdown.engine.words import Words
from knockdown.engine.working import Purpose, Source, Working

Id = Annotated[str, Meta(min_length=1, max_length=100)]
Json = dict[str, Any]
Rank = tuple[float, ...]
"""A place in the order of turns. The highest goes first, and equals keep the order in which they joined."""
W = TypeVar("W", bound=Working)


class Command(Input, frozen=True, kw_only=True, tag_field="kind"):
    """`id` starts the keys of its rolls. By default it is the revision that the command makes."""

    id: EventId | None = None


class Act(Command, frozen=True, kw_only=True, tag="act"):
    """A move, by the acting fighter unless `who` names another. With `overrule` the GM lets a refused one go ahead."""

    who: Id | None = None
    overrule: bool = False


class Move(Struct, omit_defaults=True):
    """Something that may be done now. `command` can be sent as it is, or with another of the `targets` put in.

    `group` and `form` name entries of the description's `moves`. `short` is the label among those of its group, and
    a `minor` move may be folded away.
    """

    label: str
    command: Json
    score: int | str | None = None
    targets: Sequence[str] = ()
    group: str = ""
    form: str = ""
    short: str = ""
    minor: bool = False


class BodyPart(Struct, omit_defaults=True):
    """`id` is a location, `spot` its place on a drawing of a person, and `cost` what aiming at it takes off."""

    id: str
    label: str
    spot: str = ""
    cost: str = ""
    armor: str = ""
    crippled: bool = False


class Figure(Struct):
    """A fighter's parts, head to foot. `usual` is the one that is hit when none is named."""

    parts: list[BodyPart]
    usual: str


class Scene(Protocol):
    """The fight, as a game's rules see it during one command. Fighters go by their ids."""

    options: Any

    @property
    def acting(self) -> str | None: ...

    @property
    def order(self) -> Sequence[str]: ...

    def name(self, who: str) -> str: ...

    def side(self, who: str) -> str:
        """Empty for someone who is everyone's foe."""

    def sheet(self, who: str) -> Any:
        """The game's own `Combatant`."""

    def look(self, who: str) -> Any:
        """The game's own `Bout`, with no events. It is only to be read."""

    def conditions(self, who: str) -> Sequence[str]: ...

    def all_who_are(self, condition: str) -> Sequence[str]: ...

    def effects(self, who: str) -> Mapping[str, Any]: ...

    def rank(self, who: str) -> Rank: ...

    def known(self, who: str, field: str) -> str:
        """Refuses an id that is nobody's."""

    def can_act(self, who: str) -> bool: ...

    def foes(self, who: str) -> list[str]:
        """Those of other sides who are still in the fight."""

    def still_to_act(self) -> list[str]:
        """This round, after the acting fighter."""

    def marks(self, who: str) -> Mapping[str, Any]:
        """The game's own notes on a fighter's turns, which last until the fight ends."""

    def mark(self, who: str, **marks: Any) -> None: ...

    def tell(self, line: str, summary: str | None = None) -> None:
        """Adds a sentence for the GM. Give a `summary` if it has numbers, or an empty one if it is secret."""

    def ruling(self, who: str, begin: Callable[[Source], W]) -> AbstractContextManager[W]:
        """Rolls and steps that change no combatant. Events that it sends are delivered at the end."""

    def resolve(self, who: str, events: Sequence[Event], sender: str | None = None) -> Any:
        """Applies events to one fighter, and delivers those that they send. Returns the finished `Bout`."""

    def end_turn(self) -> None: ...

    def put_before(self, who: str, other: str) -> None:
        """Changes the order. Put before the acting fighter, they act at once, and that turn comes again after."""

    def find(self, words: Words) -> str | None:
        """Takes a fighter's name off the front of a typed command."""


class Tactics(ABC):
    ACT: ClassVar[type[Act]]
    SCORED: ClassVar[Sequence[str]] = ("attack", "feint")  # the rolls whose score is a move's
    # How a move's score is written: a number to roll under, `6+` for one to reach, or the dice to throw.
    SCORE: ClassVar[Literal["under", "reach", "dice"]] = "under"
    PURPOSES: ClassVar[Mapping[str, Purpose]]  # besides those of its wounds
    PLAYERS: ClassVar[Players] = Players()
    DOWN: ClassVar[frozenset[str]] = frozenset(("dead", "unconscious"))  # conditions whose turn is passed over
    TURN_START: ClassVar[Event] = TurnStart()
    PASSED_TURN: ClassVar[Sequence[Event]] = (TurnStart(), TurnEnd())
    FIGHT_END: ClassVar[Event] = CombatEnd()
    TYPED: ClassVar[Mapping[str, str]] = {}  # each way to type a move, and what it does
    LEFT_TO_ADVICE: ClassVar[frozenset[str]] = frozenset()  # fields of an attack that are no part of a situation
    VERBS: ClassVar[Sequence[str]] = ()  # the words that start one

    @abstractmethod
    def initiative(self, scene: Scene, newcomers: Sequence[str]) -> dict[str, Rank]:
        """A rank for each of them, and for anyone else whose rank that changes."""

    def open_turn(self, scene: Scene, who: str) -> None:
        scene.resolve(who, [self.TURN_START])

    def close_turn(self, scene: Scene, who: str) -> None:
        scene.resolve(who, [TurnEnd()])

    @abstractmethod
    def act(self, scene: Scene, command: Any) -> None: ...

    def tidy(self, scene: Scene) -> None:  # noqa: B027 (most games have nothing to tidy)
        """After each command: ends whatever depended on a fighter who is now gone."""

    def legal(self, scene: Scene) -> list[Move]:
        return []

    def attacks_to_weigh(self, scene: Scene, target: str, situation: Json) -> Iterable[Move]:
        """For advice, which adds the `situation` to each. Any that turns out to be illegal is passed over."""
        attacks = [move for move in self.legal(scene) if move.group == "attack" and target in move.targets]
        return [replace(move, command={**move.command, "target": target}) for move in attacks]

    def dearer_attacks(self, scene: Scene, ranked: Sequence[Json]) -> Iterable[Move]:
        """Those that are too much work to try every way, built from the best of those commands. `score` is optional."""
        return ()

    @abstractmethod
    def figure(self, scene: Scene, who: str) -> Figure: ...

    def read(self, scene: Scene, verb: str, words: Words, who: str | None = None) -> Json:
        """The `act` for a typed move. `who` is given if the line named its subject."""
        raise NotImplementedError  # a game without `VERBS` is sent none

    def event_fields(self, kind: str, words: Words) -> Json:
        """Takes the game's own ways to say an event's fields, such as `every 10 minutes`, out of a typed line."""
        return {}

    def sheet_changes(self, sheet: Json, words: Words) -> Json:
        """Likewise for changes to that sheet, such as `dr 5 on torso`."""
        return {}
