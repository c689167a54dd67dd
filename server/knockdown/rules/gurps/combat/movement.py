"""Posture, and how far a fighter can move (B17, B364, B551)."""

from collections.abc import Collection
from typing import NamedTuple

from knockdown.rules.gurps import points
from knockdown.rules.gurps.combat.scores import basic_speed
from knockdown.rules.gurps.fighter import Fighter


class Posture(NamedTuple):
    melee: int
    defense: int
    to_be_shot: int
    thirds: int  # of Move


POSTURES = {  # in the order that they displace each other
    "prone": Posture(-4, -3, -2, 0),
    "crawling": Posture(-4, -3, -2, 1),
    "sitting": Posture(-2, -2, -2, 0),
    "kneeling": Posture(-2, -2, -2, 1),
    "crouching": Posture(-2, 0, -2, 2),
    "standing": Posture(0, 0, 0, 3),
}
UPRIGHT = ("standing", "crouching")
LOW = frozenset(POSTURES) - {"standing"}


def posture_of(fighter: Fighter) -> str:
    return posture_in(fighter.state.conditions)


def posture_in(conditions: Collection[str]) -> str:
    return "standing" if LOW.isdisjoint(conditions) else next(name for name in POSTURES if name in conditions)


def take_posture(fighter: Fighter, posture: str) -> None:
    fighter.remove(*LOW)
    if posture != "standing":
        fighter.add(posture)


def fall(fighter: Fighter) -> None:
    if not fighter.has("dead"):
        take_posture(fighter, "prone")


def is_free_change(fighter: Fighter, posture: str) -> bool:
    """Crouching, and rising from a crouch, cost nothing."""
    now = posture_of(fighter)
    return now == posture or (now in UPRIGHT and posture in UPRIGHT)


def in_yards(yards: float) -> str:
    return "1 yard" if yards == 1 else f"{yards:g} yards"


def halvings(fighter: Fighter) -> int:
    return fighter.has("reeling") + fighter.has("tired")


def halved(score: int, times: int) -> int:
    return -(-score // 2**times) if times else score


def full_move(fighter: Fighter) -> int:
    """When standing."""
    sheet = fighter.sheet
    basic = int(basic_speed(sheet)) if sheet.basic_move is None else sheet.basic_move
    spared = fighter.has("reeling") and points.keeps_full_move(fighter)
    return basic and max(1, halved(basic, halvings(fighter) - spared) * (5 - sheet.encumbrance) // 5)


def move_of(fighter: Fighter) -> int:
    posture, move = posture_of(fighter), full_move(fighter)
    return min(1, move) if posture == "prone" else move * POSTURES[posture].thirds // 3


def show_move(fighter: Fighter) -> None:
    level = fighter.sheet.encumbrance
    rule, burden = ("move.encumbrance", f"At encumbrance level {level}, ") if level else ("maneuver.table", "")
    fighter.step(rule, f"{burden}Move is {move_of(fighter)}.")


def yards_allowed(fighter: Fighter, maneuver: str, option: str = "") -> int:
    move = move_of(fighter)
    if maneuver in ("move", "move_and_attack"):
        return move
    if maneuver == "all_out_attack" or (maneuver, option) == ("all_out_defense", "dodge"):
        return -(-move // 2)
    return 0 if posture_of(fighter) == "sitting" else max(1, -(-move // 10))
