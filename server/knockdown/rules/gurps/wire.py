"""What a GURPS request holds: its events here, and its combatant in `sheet`."""

from typing import Annotated, Literal

from msgspec import Meta, Struct, field

from knockdown.engine import wire
from knockdown.engine.describe import form
from knockdown.engine.limits import (
    MAX_EVENTS,
    MAX_NUMBER,
    SHORT_LIST,
    Count,
    Name,
    Score,
    Seconds,
)
from knockdown.engine.wire import Event
from knockdown.rules.gurps.ailments import AilmentName
from knockdown.rules.gurps.options import Options
from knockdown.rules.gurps.sheet import (
    LOWEST_POINTS,
    MAX_SKILLS,
    MAX_WEAPONS,
    Adjustment,
    Armor,
    By,
    Combatant,
    Cycles,
    Defender,
    Dr,
    FollowUp,
    Interval,
    Item,
    Part,
    Points,
    Pounds,
    Spelled,
    Trait,
    Weapon,
)

# The rest of the package takes all that a request holds from here.
__all__ = [
    "LOWEST_POINTS",
    "MAX_SKILLS",
    "MAX_WEAPONS",
    "Adjustment",
    "Armor",
    "By",
    "Combatant",
    "Cycles",
    "Defender",
    "Dr",
    "FollowUp",
    "Interval",
    "Item",
    "Part",
    "Points",
    "Pounds",
    "Spelled",
    "Trait",
    "Weapon",
]  # fmt: skip

Side = Literal["front", "left", "right", "behind", "runaround"]
Resistance = Annotated[Adjustment | None, form("HT roll to resist, at", "0 for plain HT. Blank: no roll.")]
Delay = Annotated[Seconds, form("Delay in seconds")]
Between = Annotated[Interval, form("Seconds between cycles")]


class Blow(Event, frozen=True, cache_hash=True, tag="blow"):
    """One hit: `damage` to work through DR and wounding, or the `injury` already worked out."""

    damage: Annotated[Count | Name | None, form("Damage", "A number, or dice: 3d+2 cut, 2d(2) pi+.", main=True)] = None
    type: Annotated[Name | None, form("Damage type", choices="damage_types", main=True)] = None
    injury: Annotated[
        Count | None, form("Injury", "Instead of damage: after DR and wounding.", main=True, instead_of="damage")
    ] = None
    location: Annotated[Name, form("Location", choices="locations", main=True)] = "torso"
    location_hint: Name | None = None
    lost: Count | None = None
    dr: Annotated[Count | None, form("DR", "The total at that location, in place of the sheet's.")] = None
    divisor: Annotated[
        Annotated[float, Meta(ge=0.001, le=MAX_NUMBER)] | Literal["ignores_dr"] | None, form("Armor divisor")
    ] = None
    hardened: Annotated[Score, form("Hardened levels")] = 0
    flexible: Annotated[bool, form("Flexible armor", "Lets blunt trauma through.")] = False
    rigid_dr: Annotated[Count, form("Rigid DR outside", "The part of the DR worn over the flexible armor.")] = 0
    tight_beam: Annotated[bool, form("Tight beam")] = False
    half_range: Annotated[bool, form("At or past 1/2D range")] = False
    behind: Annotated[bool, form("From behind")] = False
    vulnerability: Annotated[
        Annotated[int, Meta(ge=1, le=100)] | None, form("Vulnerability multiplier", "1 turns off the sheet's own.")
    ] = None
    weakness: Annotated[bool, form("Named weakness", "It can kill despite Supernatural Durability.")] = False
    critical: Annotated[bool, form("Critical hit")] = False
    area: Annotated[bool, form("Area or cone attack")] = False
    explosion: Annotated[
        Count | Literal["contact", "inside"] | None, form("Yards from an explosion", "0 is a direct hit.", each=True)
    ] = None
    exposed: Annotated[tuple[Name, ...], SHORT_LIST] = ()
    knockback: Annotated[Literal["normal", "none", "double"], form("Knockback")] = "normal"
    resisting: Annotated[bool, form("Resists knockback")] = True
    bleeds: bool | None = None
    tolerance: Annotated[
        Literal["none", "unliving", "homogenous", "diffuse"] | None,
        form("Injury Tolerance", "For this blow, in place of the sheet's Unliving, Homogenous or Diffuse."),
    ] = None
    damage_reduction: Annotated[
        Annotated[float, Meta(ge=1, le=MAX_NUMBER)] | None,
        form("Damage Reduction", "Divides the injury. 1 turns off the sheet's own."),
    ] = None
    wounding: Annotated[
        Annotated[float, Meta(ge=0, le=100)] | None,
        form("Wounding modifier", "In place of the one for the type and location."),
    ] = None
    wounding_bonus: Annotated[
        Annotated[float, Meta(ge=-100, le=100)] | None, form("Added to the wounding modifier")
    ] = None
    location_wounding: Annotated[
        bool, form("Wounds by location", "If not, the location's modifier, its cap and crippling are left out.")
    ] = True
    shotgun: Annotated[
        Annotated[int, Meta(ge=1, le=1_000)] | None,
        form("Close shotgun multiplier", "Half the pellets. It multiplies damage and DR."),
    ] = None
    dr_times: Annotated[int, Meta(ge=1, le=1_000)] = 1  # for a close shotgun whose dice are multiplied already
    cover_dr: Annotated[Count, form("Cover's DR", "Of whatever the attack passes through first.")] = 0
    uncovered: Annotated[tuple[Name, ...], SHORT_LIST] = ()  # locations that the cover does not hide
    half_covered: Annotated[tuple[Name, ...], SHORT_LIST] = ()
    attacker_st: Annotated[Score | None, form("Attacker's ST", "For damage written as thr or sw.")] = None
    tags: Annotated[tuple[Name, ...], SHORT_LIST] | None = None  # such as `silver`, for traits with an exception
    ignites: Annotated[bool, form("Can set alight", "If not, burning damage starts no fire.")] = True
    affliction: Annotated[AilmentName, form("Affliction", "What damage such as HT-3 aff causes.")] = "stun"
    resist: Resistance = None
    delay: Delay = 0
    cycles: Cycles = 1
    interval: Between = 1
    follow_up: FollowUp | None = None


class Attacked(Blow, frozen=True, cache_hash=True, tag="attacked"):
    """An attack that is on target. The combatant chooses a defense and rolls it, and takes the blows that get by."""

    by: Annotated[By, form("Kind of attack", main=True, bullet="Bullet or beam")] = "melee"
    hits: Annotated[Annotated[int, Meta(ge=1, le=1_000)], form("Hits", "Of a burst.")] = 1
    penalty: Annotated[
        Annotated[int, Meta(ge=-10_000, le=10_000)], form("Penalty to defend", "From a feint or a Deceptive Attack.")
    ] = 0
    side: Annotated[Side, form("From")] = field(default="front", name="from")
    unaware: Annotated[bool, form("Unaware of the attack")] = False
    attacker: Name | None = None
    weapon: Name = ""
    mode: Name = ""
    unarmed: Annotated[bool, form("Unarmed attack")] = False
    limb: Name = "arm"  # that an unarmed attack is made with
    trained: bool = False  # made with Judo or Karate
    thrust: Annotated[bool, form("A thrust", "Bare hands parry it at no penalty.")] = False
    flail: Annotated[bool, form("A flail")] = False
    weight: Pounds | None = None  # of the weapon
    strong: Annotated[bool, form("A strong blow", "All-Out Attack (Strong), or Mighty Blows.")] = False
    deceptive_cost: Annotated[Score, form("Deceptive Attack's cost", "The skill given up. Each 2 is -1 to defend.")] = 0
    telegraphic: Annotated[bool, form("Telegraphic Attack")] = False
    chinks: Annotated[bool, form("At chinks in armor")] = False
    from_sheet: bool = False  # `weapon`, `mode` and `damage` are as a sheet spells them, and say what they can
    defender: Defender | None = None
    defense_only: bool = False  # no blow lands: the tabletop has applied the damage, and sends that as blows


class CriticalMiss(Event, frozen=True, tag="critical_miss"):
    """The combatant rolls on a critical miss table."""

    weapon: Annotated[Name, form("Weapon", main=True)] = ""
    mode: Name = ""
    unarmed: Annotated[bool, form("Unarmed", main=True)] = False
    parrying: Annotated[bool, form("While parrying")] = False


class TurnStart(wire.TurnStart, frozen=True, tag="turn_start"):
    """The combatant's turn starts. The `maneuver` holds until their next; one that is not known only warns."""

    maneuver: Name | None = None


class CombatEnd(wire.CombatEnd, frozen=True, tag="combat_end"):
    """The fight is over: shock, stun and rage end, and crippled parts are rolled for."""

    physician_tl: Annotated[Score | None, form("Physician's TL", "Shortens a lasting injury.")] = None


class Stun(Event, frozen=True, tag="stun"):
    """Stun from a spell, an affliction or surprise: no fall and no drop."""

    type: Annotated[Literal["physical", "mental", "partial_surprise", "total_surprise"], form("Kind", main=True)] = (
        "physical"
    )


class Defend(Event, frozen=True, tag="defend"):
    """The combatant is about to make an active defense."""


class Fatigue(Event, frozen=True, tag="fatigue"):
    amount: Annotated[Count, form("FP lost")]


class Heal(Event, frozen=True, tag="heal"):
    amount: Annotated[Count, form("HP regained", main=True)] = 0
    fp: Annotated[Count, form("FP regained", main=True)] = 0


class Treat(Event, frozen=True, tag="treat"):
    """Successful first aid. It stops bleeding."""

    LABEL = "First aid"

    amount: Annotated[
        Count | Name | None,
        form("HP restored", "A number or dice, such as 1d-2. Doubled at HP 20, and so on.", main=True),
    ] = None
    stabilize: Annotated[bool, form("Surgery succeeded", "Ends a mortal wound or a deadly coma.", main=True)] = False


class FirstAid(Event, frozen=True, tag="first_aid"):
    """A medic tries first aid: the roll, and the HP that it restores at their TL."""

    LABEL = "Roll First Aid"

    skill: Annotated[Score, form("The medic's First Aid")]
    tl: Annotated[Score, form("TL")]


class Poison(Event, frozen=True, tag="poison"):
    """A dose that is already past any armor."""

    damage: Annotated[Count | Name, form("Damage each cycle", "A number or dice. Add fat for fatigue.")]
    resist: Annotated[
        Adjustment | None, form("HT roll to resist, at", "0 for plain HT. Blank: no roll.", main=True)
    ] = None
    delay: Delay = 0
    cycles: Cycles = 1
    interval: Between = 1


class Fall(Event, frozen=True, tag="fall"):
    """A fall. All armor counts as flexible against it."""

    yards: Annotated[Annotated[float, Meta(ge=0, le=MAX_NUMBER)], form("Yards")]
    soft: Annotated[bool, form("Soft ground", main=True)] = False
    controlled: Annotated[bool, form("Free to land well", "Allows an Acrobatics roll.")] = True
    location: Annotated[Name, form("Location", choices="locations")] = "torso"


class Flames(Event, frozen=True, tag="flames"):
    """Part of a turn in an ordinary fire, or all of one."""

    LABEL = "Through flames"

    whole_turn: Annotated[bool, form("Whole turn", main=True)] = False


class PutOut(Event, frozen=True, tag="put_out"):
    """One Ready spent on the flames, or a dousing."""

    LABEL = "Put out the fire"
    OFFERED = {"on_fire": True}

    water: Annotated[bool, form("Doused with water", "It ends the fire with no roll.", main=True)] = False


class Fright(Event, frozen=True, tag="fright"):
    LABEL = "Fright check"

    modifier: Annotated[Adjustment, form("Modifier", "The horror's own.", main=True)] = 0
    fighting: Annotated[bool | None, form("Already fighting", "+5 in the heat of battle.", main=True)] = None


class Repair(Event, frozen=True, tag="repair"):
    """Worn armor is mended: all of it, unless a piece is named."""

    armor: Annotated[Name, form("Piece", main=True)] = ""
    amount: Annotated[Count | None, form("DR restored", "All of it if left out.", main=True)] = None


class BerserkStart(Event, frozen=True, tag="berserk_start"):
    """The combatant goes berserk on purpose."""

    LABEL = "Go berserk"
    OFFERED = {"berserk": False}


class BerserkEnd(Event, frozen=True, tag="berserk_end"):
    """The rage ends, and the wounds it hid are rolled for."""

    LABEL = "End Berserk"
    OFFERED = {"berserk": True}


AnyEvent = (
    Blow | TurnStart | wire.TurnEnd | wire.RoundEnd | CombatEnd | Heal | Treat | wire.Time | Stun | Defend | Fatigue
    | BerserkStart | BerserkEnd | Attacked | CriticalMiss | FirstAid | Poison | Fall | Flames | PutOut | Fright | Repair
)  # fmt: skip


class Request(wire.Request, frozen=True):
    combatant: Combatant
    events: Annotated[list[AnyEvent], Meta(max_length=MAX_EVENTS)] = []
    options: Options = Options()


class Wound(Struct, omit_defaults=True, gc=False):
    event: str | int
    location: str
    injury: int
    major_wound: bool
    crippled: bool
    dismembered: bool
    knockback: int = 0  # yards
    fatigue: int = 0
