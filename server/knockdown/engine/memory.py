"""What a ruleset remembers about a combatant between requests. The client keeps it, as `memory`."""

from typing import Annotated, Any, ClassVar, Self, TypeVar

from msgspec import Struct

from knockdown.engine.errors import invalid, quoted
from knockdown.engine.formats import Format, whole
from knockdown.engine.limits import SHORT_LIST, Name
from knockdown.engine.reading import read


class State(Struct, omit_defaults=True, forbid_unknown_fields=True, gc=False, tag_field="game"):
    """All that the rules read and change, and no history: the odds merge states whose fields are equal.

    Every field is immutable, so a shallow copy is a snapshot.
    """

    FORMAT: ClassVar[Format] = Format()  # a game sets its own, and so has its own version

    v: int
    conditions: Annotated[tuple[Name, ...], SHORT_LIST] = ()  # sorted, so that equal states give equal bytes

    def among(self, conditions: frozenset[str]) -> frozenset[str]:
        """Those of them that it has. The odds of a fight fork less for this than for a look at them all."""
        return conditions.intersection(self.conditions)

    def with_only(self, kept: tuple[str, ...]) -> Self:
        """A new state, with every other field at its default. To the odds, this reads none of them."""
        return type(self)(self.v, **{name: getattr(self, name) for name in kept})


S = TypeVar("S", bound=State)


def recall(memory: dict[str, Any] | None, kind: type[S]) -> S:
    """Memory in an earlier format is brought up to date."""
    if not memory:
        return kind(kind.FORMAT.version)
    version, game = whole(memory.get("v")), kind.__struct_config__.tag
    if type(version) is not int or version < 1:
        raise invalid("combatant.memory", "not written by Knockdown. Send a result's memory unchanged, or none.")
    # One game's version says nothing about another's.
    if memory.get("game", game) == game and version != kind.FORMAT.version:
        memory = kind.FORMAT.brought_up_to_date(memory, "combatant.memory")
    if memory.get("game") != game:
        raise invalid("combatant.memory", f"it belongs to the ruleset {quoted(memory.get('game'))}, not {game}.")
    return read(memory, kind, "combatant.memory")
