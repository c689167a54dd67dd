"""Stored formats. Each has a version of its own, and a migration from every earlier one."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from knockdown.engine.errors import NEWER_MEMORY, invalid

Stored = dict[str, Any]


def whole(number: object) -> object:
    """`1.0` is the integer 1, as JSON Schema has it."""
    return int(number) if isinstance(number, float) and number.is_integer() else number


@dataclass(frozen=True)
class Format:
    """To change a format, add a migration: the first reads version 1 and writes version 2, and so on."""

    migrations: Sequence[Callable[[Stored], Stored]] = ()
    key: str = "v"

    @cached_property
    def version(self) -> int:
        return len(self.migrations) + 1

    def brought_up_to_date(self, stored: Stored, field: str) -> Stored:
        version = whole(stored.get(self.key))
        if type(version) is not int or version < 1:
            raise invalid(field, "not written by Knockdown. Send it back unchanged.")
        if version > self.version:
            problem = f"written by a newer Knockdown (format {version}; this one reads {self.version})."
            raise invalid(field, f"{problem} Update the service.", NEWER_MEMORY)
        for later, migrate in enumerate(self.migrations[version - 1 :], version + 1):
            stored = {**migrate(stored), self.key: later}
        return stored
