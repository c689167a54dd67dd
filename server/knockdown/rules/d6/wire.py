"""What a D6 request holds."""

from typing import Annotated, Literal

from msgspec import Meta, Struct, field

from knockdown.engine import wire
from knockdown.engine.describe import form
from knockdown.engine.limits import MAX_EVENTS, MAX_LIST, MAX_NUMBER, SHORT_LIST, Count, Name, Score
from knockdown.engine.styles import STYLE_HELP
from knockdown.engine.wire import Event, Input

Level = Literal["healthy", "stunned", "wounded", "severely_wounded", "incapacitated", "mortally_wounded", "dead"]
Side = Literal["right", "left"]
Form = Literal["impaling", "bullet", "beam", "projectile", "other"]
Distance = Annotated[float, Meta(ge=0, le=MAX_NUMBER)]
shown = form  # for a class with a field of that name


class Ranges(Input, frozen=True):
    """The far edge of each band."""

    long: Distance
    medium: Distance | None = None
    short: Distance | None = None
    point_blank: Distance | None = None


class Weapon(Input, frozen=True):
    """For attacks in a fight. One with a `difficulty` is for melee; the rest shoot."""

    name: Annotated[Name, shown("Weapon")]
    skill: Annotated[Name, shown("Skill", "A die code such as 4D+1.")]
    damage: Annotated[Name, shown("Damage", "Such as 4D or 5D stun.")]
    type: Annotated[Name, shown("Type", choices="damage_types")] = "physical"
    difficulty: Annotated[Score | None, shown("Difficulty", "For melee. Blank if it shoots.", main=True)] = None
    form: Annotated[Form | None, shown("Form", "Left out: a beam if energy, else other.")] = None
    ranges: Ranges | None = None
    extreme: bool = False
    keeps_damage: bool = False


class Armor(Input, frozen=True):
    physical: Name = "0"
    energy: Name = "0"
    covers: Annotated[tuple[Name, ...], SHORT_LIST] | None = None


class Track(Input, frozen=True):
    """The boxes on the sheet's wound track, and which is marked, counting from 0."""

    levels: Annotated[tuple[Level, ...], SHORT_LIST]
    at: Count | None = None
    knocks_out: bool = False  # the tabletop itself knocks out whoever reaches Incapacitated, and says for how long


class Combatant(wire.Combatant, frozen=True):
    con: Annotated[Name, form("CON", "A die code such as 3D+1: Strength or Physique on most sheets.")]
    armor: Annotated[
        Name | Armor | Annotated[tuple[Armor, ...], SHORT_LIST] | None,
        form("Armor", "A die code, all over.", main=True),
    ] = None
    perception: Annotated[Name | None, form("Perception", "For initiative.", main=True)] = None
    level: Annotated[Level | None, form("Wound level", "Healthy if left out.")] = None
    stamina: Annotated[
        Name | None, form("Stamina or willpower", "Under OpenD6 wounds, to act while incapacitated. CON if left out.")
    ] = None
    weapon_side: Annotated[Side, form("Weapon side")] = "right"
    skull: Annotated[bool, form("Has a skull")] = True
    hearts: Annotated[Annotated[int, Meta(ge=1, le=10)], form("Hearts")] = 1
    track: Track | None = None
    tactics: Annotated[Name | None, form("Tactics", "For initiative, in place of Perception.")] = None
    group: Annotated[Name | None, form("Group", "Those of one group share an initiative roll.")] = None
    dodge: Annotated[Name | None, form("Dodge", "A die code, for defending in a fight.", main=True)] = None
    parry: Annotated[Name | None, form("Parry", "A die code, for defending in melee.")] = None
    weapons: Annotated[tuple[Weapon, ...], SHORT_LIST] = ()
    style: Annotated[Literal["stands_ground", "reckless", "cunning"] | None, form("Style", STYLE_HELP)] = None


class Blow(Event, frozen=True, tag="blow"):
    damage: Annotated[Count | Name, form("Damage", "A die code such as 5D, or the total rolled.")]
    type: Annotated[Name, form("Type", choices="damage_types", main=True)] = "physical"
    shape: Annotated[
        Form | None,
        form("Form", "Left out: a beam if energy, else other, which cannot reach the vitals.", main=True),
    ] = field(default=None, name="form")
    location: Annotated[Name | None, form("Location", "Rolled if left out.", choices="locations", main=True)] = None
    facing: Annotated[Literal["front", "rear", "side"], form("Attacked from")] = "front"
    side: Annotated[Side | None, form("Side", "For an eye, arm, hand, leg or foot. Rolled if left out.")] = None
    slit: Annotated[bool, form("Through an armor slit")] = False
    resistance: Annotated[Count | None, form("Resistance total", "If already rolled, armor included.")] = None
    stun: Annotated[bool, form("Set to stun", "Knocks out in place of wounding.")] = False


class Stuns(Event, frozen=True, tag="stuns"):
    """The stun counter was changed outside the wound chart: by a stun weapon, or by hand."""

    count: Annotated[Annotated[int, Meta(ge=0, le=MAX_LIST)], form("Stuns counted", main=True)] = 0
    fresh: Annotated[bool, form("Stunned just now", "Costs 1D this round and the next.", main=True)] = False


class Heal(Event, frozen=True, tag="heal"):
    levels: Annotated[Annotated[int, Meta(ge=0, le=6)], form("Levels healed", main=True)] = 1


class Treat(Event, frozen=True, tag="treat"):
    """First aid wakes; medicine also improves the wound by a level."""

    LABEL = "First aid"

    medicine: Annotated[bool, form("Medicine", "Improves a level. Plain first aid only wakes.", main=True)] = False
    total: Annotated[Count | None, form("The medic's total", "Left out, the roll counts as made.", main=True)] = None


class Options(Input, frozen=True):
    wound_rules: Annotated[
        Literal["classic", "opend6"],
        form("Wound chart", "Star Wars D6, or OpenD6, where the wounded stay on their feet."),
    ] = "classic"
    wild_one: Annotated[
        Literal["cancels", "complication", "off"],
        form(
            "Wild die",
            "A first 1 cancels itself and the highest die, or counts with a complication; or there is no wild die.",
        ),
    ] = "cancels"
    con_value: Annotated[
        Literal["pips", "dice"], form("CON in caps", "3D+1 counts as 10, or as 3, which makes the weak harder to kill.")
    ] = "pips"
    skull: Annotated[Literal["point", "1D"], form("The skull adds", "One point to resistance, or a whole die.")] = (
        "point"
    )
    blunt_overflow: Annotated[
        bool | Literal["off"], form("Blunt surplus reaches the vitals", "Otherwise it is lost at the torso's cap.")
    ] = True
    limb_effects: Annotated[bool, form("Limb effects", "4 damage disables a limb; an arm or hand drops its item.")] = (
        False
    )
    round_seconds: Annotated[Annotated[int, Meta(ge=1, le=60)], form("Seconds in a round")] = 5
    host_rolls: Annotated[tuple[Literal["incapacitated", "dying"], ...], SHORT_LIST] = ()


AnyEvent = Blow | wire.TurnStart | wire.TurnEnd | wire.RoundEnd | wire.CombatEnd | Heal | Treat | wire.Time | Stuns


class Request(wire.Request, frozen=True):
    combatant: Combatant
    events: Annotated[list[AnyEvent], Meta(max_length=MAX_EVENTS)] = []
    options: Options = Options()


class Part(Struct, frozen=True):
    location: str
    damage: int
    uncapped: int


class Wound(Struct):
    """`injury` is the sum of the `parts`, and `result` its level on the chart, before stacking."""

    event: str | int
    location: str | None
    side: str | None = None
    margin: int | None = None
    parts: tuple[Part, ...] = ()
    injury: int = 0
    result: Level = "healthy"
