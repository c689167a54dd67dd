"""What a game shows of a fighter, and what it finds wrong with a sheet before any fight trips over it."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from msgspec import Struct

from knockdown.engine.errors import KnockdownError
from knockdown.engine.tactics import Json, Scene

Row = tuple[str, str]
"""A label, and what follows it."""


class Section(Struct, omit_defaults=True):
    """One part of a sheet. The rows of a `brief` one are short enough to stand side by side."""

    title: str
    rows: list[Row]
    brief: bool = False


class Cards(ABC):
    def tags(self, scene: Scene, who: str) -> list[str]:
        """A few words each, for what the gauges, scores and conditions do not say."""
        return []

    @abstractmethod
    def sections(self, bout: Any) -> Iterable[Section]:
        """Those that follow the attributes and weapons, which are read off the game's forms."""

    @abstractmethod
    def faults(self, bout: Any) -> Iterable[KnockdownError]:
        """Whatever a later blow or turn would be refused for."""

    def gaps(self, bout: Any) -> Iterable[KnockdownError]:
        """What bars only some moves. A file may bring these, but someone who types a sheet is told at once."""
        return ()

    @abstractmethod
    def unhurt(self, bout: Any) -> Any:
        """The combatant without what fighting has done to them, apart from `conditions` and `memory`."""

    def after_change(self, old: Json, new: Json) -> Json:
        """The `new` sheet, with whatever must follow from a change made by hand."""
        return new


def refusal_of(read: Callable[..., object], *arguments: object) -> Iterator[KnockdownError]:
    try:
        read(*arguments)
    except KnockdownError as error:
        yield error
