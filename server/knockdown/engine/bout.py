"""One combatant going through one request: the only thing that rules code touches."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Mapping, Sequence
from typing import Any, ClassVar, Generic, NamedTuple, Protocol

from knockdown.engine.dice import Dice
from knockdown.engine.errors import KnockdownError, invalid, unknown
from knockdown.engine.memory import S
from knockdown.engine.wire import Due, Modifier, Request, Roll, Step

OURS = "Knockdown"
"""The `page` of a rule that no book or author states."""

Sort = Callable[[Any], Hashable]
"""Says what a total means. The odds follow one total for each meaning, so the rules must use nothing finer."""

Next = tuple[Any, ...] | None
"""What is left of an event: `(function, *arguments)`, all hashable. The odds merge equal states at each such point."""


class Rule(NamedTuple):
    page: str
    text: str
    ours: bool = False


class Purpose(NamedTuple):
    label: str
    own: bool = False  # the combatant's own roll, which belongs to their player
    modifiable: bool = False
    referee: bool = False  # a question, not a roll


class Condition(NamedTuple):
    label: str
    help: str
    gained: str = ""  # for the summary, after the name
    lost: str = ""


class Standing(NamedTuple):
    """Where a combatant stands after the last event."""

    combatant: Any
    effects: dict[str, int]
    due: list[Due]
    ticking: bool
    notes: list[str]
    traits: Sequence[Any] = ()


class Source(Protocol):
    """Where rolls come from. It fills in the `total` (and `faces`) or the `choice`."""

    def has(self, key: str) -> bool: ...

    def answer(
        self, roll: Roll, dice: Dice | None, choices: Sequence[str], sort: Sort | None, by_faces: bool
    ) -> None: ...


class Bout(ABC, Generic[S]):
    """A ruleset subclasses this with its tables, and reads its request into `state`."""

    RULES: ClassVar[Mapping[str, Rule]]
    PURPOSES: ClassVar[Mapping[str, Purpose]]
    CONDITIONS: ClassVar[Mapping[str, Condition]]

    def __init__(self, request: Request, source: Source, state: S) -> None:
        self.source = source
        self.state = state
        self.explaining = True  # the odds want no working
        self.event: str | int = 0
        self.index = 0
        self.repeats: dict[str, int] = {}
        self.injury = 0
        self.steps: list[Step] = []
        self.wounds: list[Any] = []
        self.news: list[str] = []  # for the summary, so free of numbers
        self.warnings: list[str] = []
        self.situation = self._read_modifiers(request.modifiers) if request.modifiers else {}

    @abstractmethod
    def standing(self) -> Standing: ...

    def outcome(self) -> str:
        """The worst that applies, for the odds."""
        return next((name for name in ("dead", "unconscious", "stunned") if self.has(name)), "up")

    def looks(self) -> str | None:
        """The whole summary, when an onlooker would see nothing else."""
        return "is dead" if self.has("dead") else None

    def _read_modifiers(self, modifiers: Mapping[str, list[Modifier] | Modifier]) -> dict[str, list[Modifier]]:
        valid = [name for name, purpose in self.PURPOSES.items() if purpose.modifiable]
        for name in modifiers:
            if name not in valid:
                raise unknown("modifiers", "roll that takes modifiers", name, valid)
        return {name: each if isinstance(each, list) else [each] for name, each in modifiers.items()}

    # Conditions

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
        self.state.conditions = tuple(sorted({*self.state.conditions, *conditions}))

    def remove(self, *conditions: str) -> None:
        self.state.conditions = tuple([name for name in self.state.conditions if name not in conditions])

    def switch(self, condition: str, on: bool) -> bool:
        """Returns whether that changed anything."""
        if (condition in self.state.conditions) == on:
            return False
        (self.add if on else self.remove)(condition)
        return True

    # The working

    def step(self, rule: str, text: str) -> None:
        if self.explaining:
            page, _, ours = self.RULES[rule]
            self.steps.append(Step(self.event, rule, page, text, ours))

    def warn(self, text: str) -> None:
        if text not in self.warnings:
            self.warnings.append(text)

    def field(self, name: str) -> str:
        """The path of a field of the current event."""
        return f"events[{self.index}].{name}"

    def refuse(self, name: str, problem: str) -> KnockdownError:
        return invalid(self.field(name), problem)

    # Rolls

    def is_given(self, purpose: str) -> bool:
        return self.source.has(f"{self.event}.{purpose}")

    def prepare(self, purpose: str, number: int | None = None) -> Roll:
        """A roll under its key. Repeats count on, unless the rules give the `number`."""
        if number is None:
            number = self.repeats[purpose] = self.repeats.get(purpose, 0) + 1
            key = f"{self.event}.{purpose}" if number == 1 else f"{self.event}.{purpose}.{number}"
        else:
            key = f"{self.event}.{purpose}.{number}"
        return Roll(key, purpose, self.PURPOSES[purpose].label)

    def throw(
        self, roll: Roll, dice: Dice, sort: Sort | None = None, choices: Sequence[str] = (), by_faces: bool = False
    ) -> int:
        """The total; 0 if one of the `choices` was taken instead. With `by_faces`, `sort` is handed the faces."""
        roll.dice = dice.text
        self.source.answer(roll, dice, choices, sort, by_faces)
        return roll.total or 0

    def roll(self, purpose: str, dice: Dice, sort: Sort | None = None) -> int:
        return self.throw(self.prepare(purpose), dice, sort)

    def question(self, purpose: str, choices: Sequence[str]) -> str:
        """Ask the referee. The first choice is the default."""
        roll = self.prepare(purpose)
        self.source.answer(roll, None, choices, None, False)
        return roll.choice or choices[0]


def side_of(die: int) -> str:
    return "right" if die <= 3 else "left"


def sum_text(name: str, base: int, modifiers: Sequence[Modifier]) -> str:
    """`HT 13 +3 (High Pain Threshold) = 16`"""
    if not modifiers:
        return f"{name} {base}"
    terms = " ".join([f"{modifier.value:+} ({modifier.reason})" for modifier in modifiers])
    return f"{name} {base} {terms} = {base + sum([modifier.value for modifier in modifiers])}"
