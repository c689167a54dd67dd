"""One combatant going through one request: the only thing that rules code touches."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache
from typing import Any, ClassVar, Generic

from msgspec import Struct

from knockdown.engine.errors import unknown
from knockdown.engine.mechanics import Level, Mechanic
from knockdown.engine.memory import S
from knockdown.engine.wire import Crippled, Due, Event, Request
from knockdown.engine.working import Source, Working

Blurs = dict[str, Callable[[Any], Any]]


class Condition(Struct, frozen=True, gc=False):
    label: str
    help: str
    gained: str = ""  # for the summary, after the name
    lost: str = ""
    ends_with_knockout: bool = False  # which is no recovery, so `lost` is not said


class Standing(Struct, frozen=True, gc=False):
    """Where a combatant stands after the last event."""

    combatant: Any
    effects: dict[str, Any]
    due: list[Due]
    ticking: bool
    notes: list[str]
    traits: Sequence[Any] = ()
    crippled: list[Crippled] = []


@lru_cache(maxsize=1024)
def _with(conditions: tuple[str, ...], more: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(sorted({*conditions, *more}))


class Bout(Working, ABC, Generic[S]):
    """A ruleset subclasses this with its tables, and reads its request into `state`."""

    __slots__ = ("facts", "injury", "news", "state", "wounds")

    CONDITIONS: ClassVar[Mapping[str, Condition]]
    MECHANICS: ClassVar[Mapping[str, tuple[Mechanic, ...]]] = {}  # by condition
    LEVELS: ClassVar[Sequence[Level]] = ()
    PAINLESS: ClassVar[frozenset[str]] = frozenset()  # news that does not show whether a blow hurt
    name = "The target"
    merging = False  # in the exact odds, which merge equal states between stages and so want them small
    unanswered: frozenset[str] = frozenset()  # in the exact odds: purposes that nothing in `given` is for
    ticks_left = 0  # in the exact odds: how often the roll at hand may still come round in this event
    time_told = False  # it passes for several, and the fight has said how long
    lead_ups = 0  # how many of the `news` only lead up to a blow

    def __init__(self, request: Request, source: Source, state: S) -> None:
        super().__init__(request, source)
        self.state = state
        self.already_told: tuple[str, ...] = ()  # conditions whose change the facts have put in better words
        self.in_a_fight = False  # one that has started
        self.answers: dict[Any, Any] | None = None  # in a simulation or advice: see `keeping`
        self.landed = 0  # blows that no defense stopped
        self.injury = 0
        self.wounds: list[Any] = []
        self.news: list[str] = []  # for the summary, so free of numbers
        self.facts: list[str] = []  # for the GM's line

    def tell(self, fact: str, seen: str = "") -> None:
        """Both follow the name. `fact` is for the GM: "takes 7 damage to the neck (12 to 5)", "'s arm mends".

        `seen` is what an onlooker would notice, with no numbers.
        """
        if self.explaining:
            self.facts.append(fact)
        if seen:
            self.news.append(seen)

    def lead_up(self, fact: str, seen: str) -> None:
        """Tells what comes before a blow, such as a defense. An onlooker is still told whether the blow hurt."""
        self.lead_ups += 1
        self.tell(fact, seen)

    @abstractmethod
    def standing(self) -> Standing: ...

    def outcome(self) -> str:
        """The worst that applies, for the odds."""
        return next((name for name in ("dead", "unconscious", "stunned") if self.has(name)), "up")

    def look_ahead(self, events: Sequence[Event]) -> Blurs:
        """The odds say that only these events are to come, and that only conditions and injury count at the end.

        Returns, for some fields of the state, a function that makes values equal if those events treat them alike.
        """
        return {}

    def plainer(self, request: Any) -> tuple[Any, str] | None:
        """The odds have passed their budget at this event. Returns the request without rules that may be the cause.

        It also names them. This is only for rules that came after a release which answered such a request.
        """
        return None

    def looks(self) -> str | None:
        """The whole summary, when an onlooker would see nothing else."""
        return "is dead" if "dead" in self.state.conditions else None

    def take_conditions(self, conditions: Sequence[str]) -> Sequence[str]:
        """The client's conditions stand. Returns those that differ from the memory: the GM's edits."""
        for index, name in enumerate(conditions):
            if name not in self.CONDITIONS:
                raise unknown(f"combatant.conditions[{index}]", "condition", name, self.CONDITIONS)
        recorded, now = self.state.conditions, tuple(sorted(set(conditions))) if conditions else ()
        self.state.conditions = now
        return () if now == recorded else sorted(set(now).symmetric_difference(recorded))

    def has(self, condition: str) -> bool:
        return condition in self.state.conditions

    def add(self, *conditions: str) -> None:
        self.state.conditions = _with(self.state.conditions, conditions)

    def remove(self, *conditions: str) -> None:
        self.state.conditions = tuple([name for name in self.state.conditions if name not in conditions])

    def switch(self, condition: str, on: bool) -> bool:
        """Returns whether that changed anything."""
        if (condition in self.state.conditions) == on:
            return False
        (self.add if on else self.remove)(condition)
        return True
