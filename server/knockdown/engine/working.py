"""Rolls under their keys, and the steps that explain them."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache, reduce
from typing import Any, ClassVar, NamedTuple, Protocol

from msgspec import Struct

from knockdown.engine.dice import Dice
from knockdown.engine.errors import OVER_LIMIT, KnockdownError, invalid, unknown
from knockdown.engine.limits import MAX_MODIFIERS, MAX_REASON
from knockdown.engine.wire import Event, Modifier, Notice, Option, Request, Roll, Sent, Step

OURS = "Knockdown"
"""The `page` of a rule that no book or author states."""

Sort = Callable[[Any], Hashable]
"""Says what a total means. The odds follow one total for each meaning, so the rules must use nothing finer."""


@dataclass(frozen=True)
class DieByDie:
    """A `Sort` of faces that reads one die at a time, so that the odds merge throws before all the dice are down."""

    start: Hashable
    add: Callable[[Any, int], Hashable]
    meaning: Sort

    def __call__(self, faces: Sequence[int]) -> Hashable:
        return self.meaning(reduce(self.add, faces, self.start))


class Rule(Struct, frozen=True, gc=False):
    page: str
    text: str
    ours: bool = False


class Purpose(NamedTuple):
    label: str
    own: bool = False  # the combatant's own roll, which belongs to their player
    modifiable: bool = False
    referee: bool = False  # a question, not a roll
    attackers: bool = False  # thrown by whoever sent the event, if anyone did
    numbered: bool = False  # its key always ends in a number that the rules give
    question: bool = False  # a choice of the combatant's own, not a roll


class Choices(Sequence[str]):
    """The ids of `options`, `default` first, and any other spelling that `accepts` knows, such as one with extras.

    The options are worked out only if someone is asked. The id of an extra starts with `+`.
    """

    def __init__(self, default: str, options: Callable[[], Sequence[Option]], accepts: Callable[[str], bool]) -> None:
        self.default, self.options, self.accepts = default, options, accepts

    @cached_property
    def _ids(self) -> list[str]:
        return [option.id for option in self.options() if not option.id.startswith("+")]

    def __len__(self) -> int:
        return len(self._ids)

    def __getitem__(self, index: Any) -> Any:
        return self.default if index == 0 else self._ids[index]

    def __contains__(self, answer: object) -> bool:
        return isinstance(answer, str) and self.accepts(answer)


class Source(Protocol):
    """Where rolls come from. It fills in the `total` (and `faces`) or the `choice`."""

    def has(self, key: str) -> bool: ...

    def asks(self, purpose: str) -> bool: ...

    def answer(
        self, roll: Roll, dice: Dice | None, choices: Sequence[str], sort: Sort | None, by_faces: bool
    ) -> None: ...


class Working:
    # Python 3.11 is slow with an object once it has 30 attributes outside slots, or one that `__init__` left out.
    __slots__ = ("__dict__", "event", "explaining", "index", "repeats", "situation", "source", "steps", "warnings")

    RULES: ClassVar[Mapping[str, Rule]]
    PURPOSES: ClassVar[Mapping[str, Purpose]]
    _notices: Mapping[str, Notice] = {}  # by warning; replaced and never changed, so most requests make none

    def __init__(self, request: Request, source: Source) -> None:
        self.source = source
        self.explaining = True  # the odds want no working
        self.sends: tuple[Sent, ...] = ()
        self.event: str | int = 0
        self.index = 0
        self.repeats: dict[str, int] = {}
        self.steps: list[Step] = []
        self.warnings: list[str] = []
        self.situation = self._read_modifiers(request.modifiers) if request.modifiers else {}

    def _read_modifiers(self, modifiers: Mapping[str, list[Modifier] | Modifier]) -> dict[str, list[Modifier]]:
        valid = [name for name, purpose in self.PURPOSES.items() if purpose.modifiable]
        for name in modifiers:
            if name not in valid:
                raise unknown("modifiers", "roll that takes modifiers", name, valid)
        situation = {name: each if isinstance(each, list) else [each] for name, each in modifiers.items()}
        for name, listed in situation.items():
            if len(listed) > MAX_MODIFIERS or any(len(m.reason) > MAX_REASON or abs(m.value) > 1000 for m in listed):
                problem = f"at most {MAX_MODIFIERS}, each within 1,000 and with a reason of {MAX_REASON} characters."
                raise invalid(f"modifiers.{name}", problem, OVER_LIMIT)
        return situation

    def step(self, rule: str, text: str) -> None:
        if self.explaining:
            cited = self.RULES[rule]
            self.steps.append(Step(self.event, rule, cited.page, text, cited.ours))

    def warn(self, text: str, code: str = "note", plain: str = "") -> None:
        """`plain` is for when `text` holds something that a player should not have to read, such as a roll's key."""
        if text not in self.warnings:
            self.warnings.append(text)
            self._notices = {**self._notices, text: Notice(code, plain or text)}

    def send(self, to: str, event: Event) -> None:
        """Rules touch one combatant at a time, so what they do to another goes as an event."""
        self.sends += (Sent(to, event),)

    def notices(self) -> list[Notice]:
        """One for each of the warnings."""
        return [self._notices.get(text) or Notice("note", text) for text in self.warnings]

    def field(self, name: str) -> str:
        """The path of a field of the current event."""
        return f"events[{self.index}].{name}"

    def refuse(self, name: str, problem: str) -> KnockdownError:
        return invalid(self.field(name), problem)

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

    def check(self, purpose: str, dice: Dice, base: int, *modifiers: Modifier, high: bool = False) -> Roll:
        """Roll at or under `base`; or with `high`, at or over it, so that a bonus lowers the target."""
        roll = self.prepare(purpose)
        roll.base, roll.modifiers = base, [*modifiers, *self.situation.get(purpose, ())]
        bonus = sum(modifier.value for modifier in roll.modifiers)
        roll.target = base - bonus if high else base + bonus
        reading = _reading(roll.target, high, dice.lowest)
        roll.success = reading(self.throw(roll, dice, reading))[0]
        return roll

    def ask(self, purpose: str, choices: Sequence[str], label: str = "") -> Roll:
        """Ask the referee or the player. The first choice is the default."""
        roll = self.prepare(purpose)
        roll.label = label or roll.label
        self.source.answer(roll, None, choices, None, False)
        return roll

    def question(self, purpose: str, choices: Sequence[str], label: str = "") -> str:
        return self.ask(purpose, choices, label).choice or choices[0]


def side_of(die: int) -> str:
    return "right" if die <= 3 else "left"


@lru_cache(maxsize=512)
def sum_text(name: str, base: int, modifiers: tuple[Modifier, ...]) -> str:
    """`Skill 13 +3 (a good tool) = 16`"""
    if not modifiers:
        return f"{name} {base}"
    text = f"{name} {base}"
    for modifier in modifiers:
        text += f" {modifier.value:+} ({modifier.reason})"
        base += modifier.value
    return f"{text} = {base}"


@lru_cache(maxsize=512)
def _reading(target: int, high: bool, lowest: int) -> Callable[[int], tuple[bool, bool]]:
    """Whether a total succeeds, and whether it is the lowest there is, which some games make special."""
    return lambda total: (total >= target if high else total <= target, total == lowest)


def outcome_text(roll: Roll) -> str:
    """`Climb: 9 against 13, a failure.`"""
    reasons = "".join(f", {modifier.value:+} for {modifier.reason}" for modifier in roll.modifiers or ())
    base = f" ({roll.base}{reasons})" if reasons else ""
    return f"{roll.label}: {roll.total} against {roll.target}{base}, a {'success' if roll.success else 'failure'}."
