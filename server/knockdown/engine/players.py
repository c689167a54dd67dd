"""What a game leaves to a player at a shared table, and what it keeps from them."""

from collections.abc import Mapping

from msgspec import Struct


class Players(Struct, frozen=True):
    # The fields of an `act`, at any depth, that a player may set. The others are the GM's rulings.
    fields: frozenset[str] = frozenset()
    # Purposes whose number to beat is another fighter's.
    opposed: frozenset[str] = frozenset()
    # Conditions that an onlooker cannot see, or mistakes for another.
    disguises: Mapping[str, str | None] = {}
