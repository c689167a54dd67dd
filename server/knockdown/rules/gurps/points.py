"""Losing HP, and being slowed by low HP or FP (B419, B426)."""

from knockdown.rules.gurps.fighter import Fighter
from knockdown.rules.gurps.wire import LOWEST_POINTS


def lose_hp(fighter: Fighter, injury: int) -> None:
    state = fighter.state
    hp = state.hp - injury
    state.hp = hp if hp > LOWEST_POINTS else LOWEST_POINTS
    state.came_round = False
    fighter.injury += injury
    if not fighter.reels_by_the_rules or 3 * hp < fighter.hp_max <= 3 * (hp + injury):
        update_reeling(fighter)


def update_reeling(fighter: Fighter) -> None:
    reeling = 3 * fighter.state.hp < fighter.hp_max
    if "dead" not in fighter.state.conditions and fighter.switch("reeling", reeling) and reeling:
        slowed = "half Dodge but full Move" if keeps_full_move(fighter) else "half Move and Dodge"
        fighter.step("hp.reeling", f"Under a third of HP: reeling, at {slowed}.")


def keeps_full_move(fighter: Fighter) -> bool:
    """Though reeling."""
    return fighter.has("berserk") or (fighter.traits.durable and fighter.state.hp >= 0)


def update_tired(fighter: Fighter) -> None:
    tired = 3 * fighter.state.fp < fighter.fp_max
    if "dead" not in fighter.state.conditions and fighter.switch("tired", tired) and tired:
        fighter.step("fp.tired", "Under a third of FP: half Move, Dodge and ST.")
