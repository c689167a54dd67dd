"""A GURPS combatant as a request gives them: scores, traits, armor and weapons."""

from collections.abc import Sequence
from typing import Annotated, Literal

from msgspec import Meta

from knockdown.engine import wire
from knockdown.engine.describe import form
from knockdown.engine.limits import (
    MAX_NOTES,
    MAX_NUMBER,
    MAX_SECONDS,
    MAX_TRAITS,
    SHORT_LIST,
    Count,
    Name,
    Score,
    Seconds,
)
from knockdown.engine.styles import STYLE_HELP
from knockdown.engine.wire import Input
from knockdown.rules.gurps.ailments import AilmentName

LOWEST_POINTS = -(10**9)
Points = Annotated[int, Meta(ge=LOWEST_POINTS, le=MAX_NUMBER)]
Maximum = Annotated[int, Meta(ge=1, le=MAX_NUMBER)]
Limbs = Annotated[int, Meta(ge=0, le=100)]
Dr = Count | Annotated[dict[Name, Count], SHORT_LIST]
"""One figure, or the total against each damage type with `all` for the rest."""
Spelled = Annotated[str, Meta(max_length=200)] | Annotated[int, Meta(ge=-MAX_NUMBER, le=MAX_NUMBER)] | float | None
"""A number, or the sheet's own spelling."""
By = Literal["melee", "thrown", "missile", "bullet"]
Pounds = Annotated[float, Meta(ge=0, le=MAX_NUMBER)]
Adjustment = Annotated[int, Meta(ge=-1_000, le=1_000)]
Interval = Annotated[int, Meta(ge=1, le=MAX_SECONDS)]
Cycles = Annotated[Annotated[int, Meta(ge=1, le=1_000)], form("Cycles", "The first included.")]
MAX_WEAPONS, MAX_SKILLS = 200, 1_000


class Trait(Input, frozen=True):
    """As the sheet has it."""

    name: Name
    level: (
        Annotated[float, Meta(ge=-MAX_NUMBER, le=MAX_NUMBER)]
        | Annotated[int, Meta(ge=-MAX_NUMBER, le=MAX_NUMBER)]
        | None
    ) = None
    notes: Annotated[str, Meta(max_length=MAX_NOTES)] | None = None


class Item(Input, frozen=True, cache_hash=True):
    """Something in hand. A `shield` is strapped on; a `buckler` is held."""

    name: Name
    kind: Literal["weapon", "buckler", "shield", "other"] = "weapon"
    hand: Literal["right", "left", "both"] | None = None
    ready: bool = True


class Part(Input, frozen=True):
    """One row of a body's own table. `role` says what it counts as; `roll` is its range on 3d, such as `9-10`."""

    name: Name
    role: Name | None = None
    roll: Name | None = None


class Armor(Input, frozen=True):
    """A piece of armor, or a trait that gives DR. With no `locations` it covers everything."""

    name: Name
    dr: Dr
    locations: Annotated[tuple[Name, ...], SHORT_LIST] = ()
    flexible: bool = False
    hardened: Score = 0
    ablative: bool = False
    semi_ablative: bool = False
    natural: bool = False  # so it grows back as HP do


class FollowUp(Input, frozen=True):
    """What a blow carries, such as venom. One that is `linked` meets DR by itself instead."""

    damage: Annotated[Count | Name, form("Damage")]
    linked: Annotated[bool, form("Linked")] = False
    affliction: AilmentName = "stun"
    resist: Annotated[Adjustment | None, form("HT roll to resist, at")] = None
    delay: Annotated[Seconds, form("Delay in seconds")] = 0
    cycles: Annotated[Cycles, form("Cycles")] = 1
    interval: Annotated[Interval, form("Seconds between cycles")] = 1


class Weapon(Input, frozen=True, cache_hash=True):
    """One way to use a weapon. `skill` and `parry` already allow for ST, Combat Reflexes and encumbrance, but not DB.

    A signed `parry`, such as `+1` or `0U`, is the weapon's modifier. `skill` may name one of the combatant's `skills`.
    """

    name: Annotated[Name, form("Weapon")]
    mode: Annotated[Name, form("Mode", "For a second way to use it, such as thrust.")] = ""
    skill: Annotated[Score | Name | None, form("Skill", main=True)] = None
    damage: Annotated[Spelled, form("Damage", "Such as 1d+2 cut or sw+1 cr.", main=True)] = None
    reach: Annotated[Spelled, form("Reach", "Such as C,1.")] = None
    parry: Annotated[Spelled, form("Parry", "Blank if it cannot.", main=True)] = None
    range: Annotated[Spelled, form("Range", "Such as 120/1300. Blank for melee.")] = None
    acc: Annotated[Spelled, form("Acc")] = None
    rof: Annotated[Spelled, form("RoF")] = None
    rcl: Annotated[Spelled, form("Rcl")] = None
    shots: Annotated[Spelled, form("Shots", "Such as 6(3i).")] = None
    bulk: Annotated[Spelled, form("Bulk")] = None
    by: By | None = None
    st: Annotated[Spelled, form("ST", "The least that wields it well, such as 11†.")] = None
    rated_st: Score | None = None  # of a bow or crossbow that has its own
    weight: Pounds | None = None
    skill_name: Name = ""
    natural: bool | None = None  # part of the body. Told by the name if left out
    quality: Literal["cheap", "good", "fine"] = "good"
    flail: bool = False
    follow_up: FollowUp | None = None
    affliction: AilmentName = "stun"  # for damage such as `HT-3 aff`
    tags: Annotated[tuple[Name, ...], SHORT_LIST] | None = None
    powered: bool = False  # its damage owes nothing to ST, so it cannot strike harder


class Combatant(wire.Combatant, frozen=True):
    hp_max: Annotated[Maximum, form("Maximum HP")]
    ht: Annotated[Annotated[int, Meta(ge=1, le=1_000)], form("HT")]
    hp: Annotated[Points | None, form("Current HP", "Full if left out.")] = None
    st: Annotated[Count | None, form("ST", "With DX, needed for knockback. 0: no ST score.", main=True)] = None
    dx: Annotated[Score | None, form("DX", main=True)] = None
    iq: Annotated[Score | None, form("IQ", "For recovering from mental stun.")] = None
    will: Annotated[Score | None, form("Will", "For acting at 0 FP.")] = None
    fp_max: Annotated[Count | None, form("Maximum FP", "HT if left out. 0: never tires.")] = None
    fp: Annotated[Points | None, form("Current FP", "Full if left out.")] = None
    acrobatics: Annotated[Score | None, form("Acrobatics", "For staying up after knockback.")] = None
    judo: Annotated[Score | None, form("Judo", "For staying up after knockback.")] = None
    male: Annotated[bool, form("Male", "For blows to the groin.")] = False
    traits: Annotated[Sequence[Trait], Meta(max_length=MAX_TRAITS)] = ()
    ignored_traits: Annotated[tuple[Name, ...], SHORT_LIST] = ()
    dr: Annotated[
        Count | Annotated[dict[Name, Dr], SHORT_LIST] | None,
        form("DR", "All over. The skull adds its own 2.", main=True),
    ] = None
    armor: Annotated[tuple[Armor, ...], SHORT_LIST] = ()  # outermost first. With `dr`, it says what that is made of
    body: Annotated[Name | Annotated[tuple[Part, ...], SHORT_LIST], form("Body", choices="bodies")] = "humanoid"
    arms: Annotated[Limbs | None, form("Arms", "If not as the body has them.")] = None
    legs: Annotated[Limbs | None, form("Legs", "If not as the body has them.")] = None
    held: Annotated[tuple[Item, ...], SHORT_LIST] | None = None
    tracks_held: bool = True  # if not, all that is listed is at hand, and what is dropped or broken is only told
    basic_speed: Annotated[
        Annotated[float, Meta(ge=0, le=1_000)] | None, form("Basic Speed", "(DX + HT) / 4 if left out.")
    ] = None
    basic_move: Annotated[Score | None, form("Basic Move", "Basic Speed, rounded down, if left out.")] = None
    sm: Annotated[Annotated[int, Meta(ge=-100, le=100)], form("Size Modifier")] = 0
    encumbrance: Annotated[Annotated[int, Meta(ge=0, le=4)], form("Encumbrance", "0 is none, 4 extra-heavy.")] = 0
    dodge: Annotated[Score | None, form("Dodge", "Unhurt, with its traits, before encumbrance and DB.")] = None
    block: Annotated[Score | None, form("Block", "Before DB.")] = None
    db: Annotated[Score, form("DB", "The shield's Defense Bonus.")] = 0
    weapons: Annotated[tuple[Weapon, ...], Meta(max_length=MAX_WEAPONS)] = ()
    skills: Annotated[dict[Name, Score], Meta(max_length=MAX_SKILLS)] | None = None
    style: Annotated[Literal["stands_ground", "retreats", "reckless", "cunning"] | None, form("Style", STYLE_HELP)] = (
        None
    )

    @property
    def gives_ground(self) -> bool:
        return self.style in ("retreats", "cunning")


class DefenseModifier(Input, frozen=True):
    """One that no rule here knows of, such as a spell's."""

    reason: Name
    value: Adjustment
    defenses: Annotated[tuple[Literal["dodge", "parry", "block"], ...], SHORT_LIST] = ("dodge", "parry", "block")


class Defender(Input, frozen=True):
    """What a tabletop shows of the defender since their turn began. It counts only what its own sheets rolled."""

    in_fight: bool = True  # if not, no turn will come, so each attack meets fresh defenses
    maneuver: Name | None = None
    parries: Annotated[tuple[Name, ...], SHORT_LIST] = ()  # the weapon of each
    blocks: Score = 0
    retreated: bool = False
    attacked_with: Annotated[tuple[Name, ...], SHORT_LIST] = ()
    modifiers: Annotated[tuple[DefenseModifier, ...], SHORT_LIST] = ()
