"""What a ruleset remembers about a combatant between requests. The client keeps it, as `memory`."""

from typing import Annotated, Any, TypeVar

from msgspec import Struct

from knockdown.engine.errors import NEWER_MEMORY, invalid, quoted
from knockdown.engine.limits import SHORT_LIST, Name
from knockdown.engine.reading import read

VERSION = 1


class State(Struct, omit_defaults=True, forbid_unknown_fields=True, tag_field="game"):
    """All that the rules read and change, and no history: the odds merge states whose fields are equal.

    Every field is immutable, so a shallow copy is a snapshot.
    """

    v: int
    conditions: Annotated[tuple[Name, ...], SHORT_LIST] = ()  # sorted, so that equal states give equal bytes


S = TypeVar("S", bound=State)


def recall(memory: dict[str, Any] | None, kind: type[S]) -> S:
    if not memory:
        return kind(VERSION)
    version, game = memory.get("v"), kind.__struct_config__.tag
    if isinstance(version, int) and version > VERSION:
        problem = f"written by a newer Knockdown (format {version}; this one reads {VERSION}). Update the service."
        raise invalid("combatant.memory", problem, NEWER_MEMORY)
    if version != VERSION:
        raise invalid("combatant.memory", "not written by Knockdown. Send a result's memory unchanged, or none.")
    if memory.get("game") != game:
        raise invalid("combatant.memory", f"it belongs to the ruleset {quoted(memory.get('game'))}, not {game}.")
    return read(memory, kind, "combatant.memory")
