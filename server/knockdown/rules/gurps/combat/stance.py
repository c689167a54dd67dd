"""What is remembered of a fighter's maneuver, aim and gear. All of it is part of the `State`."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from knockdown.engine.limits import SHORT_LIST, Name, Tally

Names = Annotated[tuple[Name, ...], SHORT_LIST]
Counts = Annotated[tuple[tuple[Name, Tally], ...], SHORT_LIST]
"""A number for each weapon, by its folded name."""


class Remembered(Struct, frozen=True, cache_hash=True, gc=False, omit_defaults=True, forbid_unknown_fields=True):
    pass


class Stance(Remembered, frozen=True):
    """It holds until the fighter's next turn starts."""

    maneuver: Name = ""
    option: Name = ""
    tabletop: bool = False  # the Concentrate came with `turn_start`, so a wound's Will roll is the table's
    attacks: Tally = 0  # a Rapid Strike counts as one
    attacked_with: Names = ()
    attacked: Name = ""  # the last foe
    rapid_struck: bool = False
    defended: bool = False
    parried_with: Names = ()
    blocks: Tally = 0
    sheet_parries: Names = ()  # those of the parries and blocks that a tabletop's sheet rolled, and so counts too
    sheet_blocks: Tally = 0
    retreated_from: Name | None = None
    dropped_from: Name | None = None
    tumbled: bool = False
    stumbling: bool = False  # off balance from a critical miss
    wide_open: bool = False
    wincing: bool = False


class Focus(Remembered, frozen=True):
    """What an Aim, Evaluate or Feint has gained. `amount` is turns spent, or the feint's penalty."""

    kind: Literal["aim", "evaluate", "feint"]
    target: Name
    amount: Tally
    weapon: Name = ""  # aimed; or after a feint, one that has parried since and so cannot strike


class Hold(Remembered, frozen=True):
    """Someone's grip on this fighter."""

    by: Name
    hands: Annotated[int, Meta(ge=1, le=2)] = 2


class Gear(Remembered, frozen=True):
    """What is in hand travels in the combatant, as `held`."""

    dropped: Names = ()
    broken: Names = ()
    spent: Counts = ()  # shots
    reloading: Counts = ()  # Readies so far
    reach: Counts = ()  # of a weapon that takes a Ready to change it
    pulled: Names = ()  # limbs that attack badly until healed


NO_STANCE, NO_GEAR = Stance(), Gear()


def count_of(counts: tuple[tuple[str, int], ...], name: str) -> int:
    return next((count for each, count in counts if each == name), 0)


def with_count(counts: tuple[tuple[str, int], ...], name: str, count: int) -> tuple[tuple[str, int], ...]:
    return tuple(sorted((each, number) for each, number in {**dict(counts), name: count}.items() if number))
