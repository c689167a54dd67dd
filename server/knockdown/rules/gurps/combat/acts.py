"""The `act` command: a maneuver, and its attacks."""

from typing import Annotated, Literal

from msgspec import Meta, field

from knockdown.engine.describe import form
from knockdown.engine.limits import MAX_FIGHTERS, MAX_MODIFIERS, MAX_NUMBER, MAX_REASON, SHORT_LIST, Count, Name, Score
from knockdown.engine.stages import Next, Stage
from knockdown.engine.tactics import Act, Id
from knockdown.engine.wire import Event, Input
from knockdown.rules.gurps.ailments import AilmentName
from knockdown.rules.gurps.fighter import Fighter
from knockdown.rules.gurps.wire import FollowUp, Side

Yards = Annotated[float, Meta(ge=0, le=MAX_NUMBER)]
Names = Annotated[tuple[Name, ...], SHORT_LIST]
Maneuver = Literal[
    "attack", "all_out_attack", "move_and_attack", "all_out_defense", "aim", "evaluate", "feint", "wait", "ready",
    "change_posture", "move", "concentrate", "do_nothing",
]  # fmt: skip
PostureName = Literal["standing", "crouching", "kneeling", "sitting", "crawling", "prone", "lying"]


class Bonus(Input, frozen=True):
    """The GM's own modifier to an attack roll."""

    value: Annotated[Annotated[int, Meta(ge=-1_000, le=1_000)], form("Modifier")]
    reason: Annotated[Annotated[str, Meta(max_length=MAX_REASON)], form("Reason")] = "the GM"


Offset = Annotated[float, Meta(ge=-100_000, le=100_000)]


class Caught(Input, frozen=True):
    """Where someone stands from the spot aimed at, in yards: `beyond` it, and `aside` to the right."""

    who: Id
    beyond: Annotated[Offset, form("Beyond")] = 0
    aside: Annotated[Offset, form("Aside")] = 0


class Attack(Input, frozen=True, cache_hash=True):
    """One attack roll. The `weapon` may also be `grapple`, `takedown`, `break free` or `slam`."""

    target: Id | None = None
    weapon: Annotated[Name | None, form("Weapon")] = None
    mode: Name | None = None
    location: Name = "torso"
    distance: Annotated[Yards | None, form("Yards away")] = None
    shots: Annotated[Annotated[int, Meta(ge=1, le=10_000)] | None, form("Shots")] = None
    deceptive: Annotated[Score, form("Deceptive levels", "Each is -2 to hit and -1 to defend.")] = 0
    telegraphic: Annotated[bool, form("Telegraphic")] = False
    rapid_strike: Annotated[bool, form("Rapid Strike")] = False
    braced: Annotated[bool, form("Braced")] = False
    side: Annotated[Side, form("From")] = field(default="front", name="from")
    unaware: Annotated[bool, form("Target unaware")] = False
    modifiers: Annotated[
        Annotated[tuple[Bonus, ...], Meta(max_length=MAX_MODIFIERS)] | Bonus,
        form("The GM's modifier", type="group", of=Bonus),
    ] = ()

    mighty: Annotated[bool, form("Mighty Blows")] = False
    flurry: Annotated[bool, form("Flurry of Blows")] = False
    off_hand: Annotated[bool, form("Off hand")] = False
    darkness: Annotated[Annotated[int, Meta(ge=-10, le=10)], form("Darkness")] = 0
    moved: Annotated[Count | None, form("Yards run", "Towards the target, this turn.")] = None
    foe_moved: Annotated[Count, form("Yards the target ran", "Towards the attacker.")] = 0
    speed: Annotated[Yards, form("Target's speed", "In yards a second.")] = 0
    pop_up: Annotated[bool, form("Pop-up attack")] = False
    cover: Annotated[Literal["half_exposed", "through", "random"] | None, form("Cover")] = None
    cover_dr: Annotated[Count | Name, form("Cover DR", type="integer")] = 0
    uncovered: Annotated[Names, form("Parts out of cover", type="list")] = ()
    half_covered: Annotated[Names, form("Parts half in cover", type="list")] = ()
    ground: Annotated[bool, form("At the ground", "For an explosive.")] = False
    caught: Annotated[
        Annotated[tuple[Caught, ...], Meta(max_length=MAX_FIGHTERS)],
        form("Near the blast", "Yards from the spot aimed at.", type="fighters", of=Caught),
    ] = ()
    follow_up: Annotated[FollowUp | None, form("Follow-up")] = None
    affliction: Annotated[AilmentName, form("Affliction")] = "stun"
    tags: Annotated[Names | None, form("Tags", "Such as silver.", type="list")] = None
    weakness: Annotated[bool, form("Its weakness", "Kills despite Supernatural Durability.")] = False
    hands: Annotated[Annotated[int, Meta(ge=1, le=2)] | None, form("Hands used")] = None
    skill: Annotated[Score | None, form("Skill", "In place of the sheet's.")] = None
    damage: Annotated[Name | None, form("Damage", "In place of the sheet's.")] = None

    @property
    def is_melee_only(self) -> bool:
        """It has an option that goes only with a melee attack roll."""
        return bool(self.deceptive or self.telegraphic or self.rapid_strike or self.mighty or self.flurry)


class GurpsAct(Act, frozen=True, tag="act"):
    """`posture` is for Change Posture, or the step of another maneuver. A Wait's `attacks` are its response."""

    maneuver: Maneuver = "attack"
    option: Literal["determined", "strong", "double", "feint", "dodge", "parry", "block"] | None = None
    attacks: Annotated[tuple[Attack, ...], Meta(max_length=20)] = ()
    target: Id | None = None
    weapon: Annotated[Name | None, form("Weapon", "To answer with, after a Wait.")] = None
    mode: Name | None = None
    posture: Annotated[PostureName | None, form("Step to")] = None
    drop: Annotated[Name | None, form("Drop first", "A weapon's name. It is free.")] = None
    distance: Annotated[Yards | None, form("Yards", "From the target afterwards; for a Ready, the new reach.")] = None


class Do(Event, frozen=True, tag="do"):
    """One fighter's part in a move. Only a fight sends these, so they are not on the wire."""

    stage: Stage


def do(fighter: Fighter, event: Do) -> Next:
    return event.stage.run(fighter)
