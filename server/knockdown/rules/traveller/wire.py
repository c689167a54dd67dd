"""What a Traveller request holds."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from knockdown.engine import wire
from knockdown.engine.describe import form
from knockdown.engine.limits import MAX_DICE, MAX_EVENTS, SHORT_LIST, Name, Score
from knockdown.engine.styles import STYLE_HELP
from knockdown.engine.wire import Event, Input

MOST_DAMAGE, MOST_ADDED = 9_999, 1_000  # as points, and on top of dice
Damage = Annotated[int, Meta(ge=0, le=MOST_DAMAGE)]
Small = Annotated[int, Meta(ge=0, le=MAX_DICE)]
Row = Annotated[int, Meta(ge=11, le=66)]
Bonus = Annotated[int, Meta(ge=-100, le=100)]
Severity = Literal["superficial", "minor", "major"]
Effects = Annotated[tuple[Name, ...], Meta(max_length=10)]


class Stats(Input, frozen=True):
    str: Annotated[Score, form("STR")]
    dex: Annotated[Score, form("DEX")]
    end: Annotated[Score, form("END")]


class Points(Input, frozen=True):
    """Lost or regained, by stat."""

    str: Score = 0
    dex: Score = 0
    end: Score = 0


class Armor(Input, frozen=True):
    rigid: Annotated[Small, form("Rigid")] = 0
    flexible: Annotated[Small, form("Flexible")] = 0
    covers: Annotated[tuple[Row, ...], SHORT_LIST] | None = None
    laser: Annotated[Small, form("Against lasers", "More armor, which counts only against lasers.")] = 0


class TableRow(Input, frozen=True):
    """Rows of a location table. Each column lists `drop`, `stun`, `fall`, `bleed 2`, or an injury's name."""

    rows: Annotated[tuple[Row, ...], SHORT_LIST]
    part: Name
    superficial: Effects = ()
    minor: Effects = ()
    major: Effects = ()
    sided: bool = False
    unsteady: bool = False  # the standing roll takes its penalty


class Weapon(Input, frozen=True):
    """For attacks in a fight."""

    name: Annotated[Name, form("Weapon")]
    damage: Annotated[Name, form("Damage", "Such as 3D, 3D AP 5 or 4D laser.")]
    skill: Annotated[Bonus, form("Skill", "Its level: -3 if untrained.", main=True)] = 0
    melee: Annotated[bool, form("Melee", "So that STR may count in place of DEX.", main=True)] = False


class Combatant(wire.Combatant, frozen=True):
    full: Annotated[Stats, form("Full stats")]
    stats: Annotated[Stats | None, form("Current stats", "Full if left out.")] = None
    armor: Annotated[Armor | Annotated[tuple[Armor, ...], SHORT_LIST] | None, form("Armor", main=True)] = None
    table: Annotated[
        Annotated[tuple[TableRow, ...], SHORT_LIST] | None, form("Own location table", "For another species.")
    ] = None
    weapons: Annotated[tuple[Weapon, ...], SHORT_LIST] = ()
    style: Annotated[Literal["stands_ground", "cunning"] | None, form("Style", STYLE_HELP)] = None


class Blow(Event, frozen=True, tag="blow"):
    damage: Annotated[
        Damage | Name | None, form("Damage", "Dice such as 3D or 3D AP 5, or flat points.", main=True)
    ] = None
    location: Annotated[int | Name | None, form("Location", "Rolled if left out.", choices="locations", main=True)] = (
        None
    )
    side: Annotated[
        Literal["right", "left"] | None, form("Side", "The one nearest the attacker. Rolled if left out.")
    ] = None
    rigid: Annotated[Small | None, form("Rigid armor", "Each point removes a die. In place of the sheet's.")] = None
    flexible: Annotated[Small | None, form("Flexible armor", "Each point turns a die into 1 point.")] = None
    energy: Annotated[bool | None, form("Energy weapon", "Cauterizes a stump.")] = None
    uncapped: Annotated[bool, form("No limit on dice")] = False
    effect: Annotated[Bonus, form("Attack's Effect", "Under Cepheus, added to the damage.")] = 0
    lost: Points | None = None
    type: Name | None = None  # a tabletop's own word for the damage, which decides `energy` and `laser` if left out
    ap: Annotated[Small, form("Armor piercing", "Each point cancels a point of armor.")] = 0
    laser: Annotated[bool | None, form("Laser", "An energy weapon that armor against lasers stops.")] = None


class Heal(Event, frozen=True, tag="heal"):
    amount: Annotated[Score | Points, form("Points regained", "To the most damaged stat first.", main=True)] = 0
    clear: Annotated[Name | None, form("Injury to strike off", "By its name, such as fracture.", main=True)] = None


class Treat(Event, frozen=True, tag="treat"):
    """Any care stops all bleeding."""

    LABEL = "First aid"

    care: Annotated[
        Literal["first_aid", "medic", "hospital"],
        form("Care", "A medic with a kit heals lesser wounds; a hospital, serious ones.", main=True),
    ] = "first_aid"
    effect: Annotated[
        Small, form("Medic's Effect", "Under Cepheus, prompt first aid restores twice this.", main=True)
    ] = 0


class Options(Input, frozen=True):
    base: Annotated[
        Literal["classic", "cepheus"],
        form("Base game", "T4 armor with Classic Traveller wounds; or the Cepheus Engine, where armor is points."),
    ] = "classic"
    round_seconds: Annotated[Annotated[int, Meta(ge=1, le=60)], form("Seconds in a round")] = 6
    max_dice: Annotated[
        Annotated[int, Meta(ge=1, le=MAX_DICE)], form("Most dice that reach a person", "Not under Cepheus.")
    ] = 3
    allocation: Annotated[
        Literal["highest", "player", "in_order"],
        form("Where later wounds go", "To the highest stat; where the player says; or all to END, then STR, then DEX."),
    ] = "highest"
    severity: Annotated[
        Literal["this_hit", "total"],
        form("Severity counts", "The stats that this hit took to zero, or all that are at zero."),
    ] = "this_hit"
    bleed_combine: Annotated[
        Literal["add", "highest"],
        form("Bleeding within one wound", "Its Minor and Major rates add, or the higher counts."),
    ] = "add"
    bleed_lethal: Annotated[bool | Literal["off"], form("Bleeding can kill", "Otherwise it leaves the last point.")] = (
        True
    )
    drop_check: Annotated[bool, form("Roll to keep hold", "An item is kept on 2D at or under DEX.")] = False
    fall_damage: Annotated[Small, form("Damage from a fall")] = 1
    amputation: Annotated[
        Literal["ask", "auto", "off"], form("Amputation", "After a heavy hit: ask the referee, always, or never.")
    ] = "ask"
    cauterize_all: Annotated[bool, form("Energy hits never bleed", "Otherwise only a stump is cauterized.")] = False
    stopping_power: Annotated[
        bool, form("Standing roll", "Our stand-in for Stopping Power: after any hit, 2D at or under END, or fall.")
    ] = False
    stopping_power_modifier: Annotated[Bonus, form("Standing roll for head and leg hits")] = -2


AnyEvent = Blow | wire.TurnStart | wire.TurnEnd | wire.RoundEnd | wire.CombatEnd | Heal | Treat | wire.Time


class Request(wire.Request, frozen=True):
    combatant: Combatant
    events: Annotated[list[AnyEvent], Meta(max_length=MAX_EVENTS)] = []
    options: Options = Options()


class Wound(Struct):
    """`severity` is null when nothing got through. `bleed` is points a round."""

    event: str | int
    location: int | None
    part: str | None
    side: str | None = None
    injury: int = 0
    severity: Severity | None = None
    critical: bool = False
    effects: list[str] = []
    bleed: int = 0
    energy: bool = False
