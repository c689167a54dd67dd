"""Keeping an aim, or one's concentration, through a wound or a defense (B364, B366)."""

from knockdown.engine.wire import Modifier
from knockdown.rules.gurps.combat.gear import set_stance, stance_of
from knockdown.rules.gurps.fighter import Fighter
from knockdown.rules.gurps.success import Check, roll

DISTRACTED = Modifier("distracted", -3)


def _will(fighter: Fighter) -> int:
    return fighter.score("Will", fighter.sheet.iq if fighter.sheet.will is None else fighter.sheet.will)


def _is_aiming(fighter: Fighter) -> bool:
    return fighter.state.focus is not None and fighter.state.focus.kind == "aim"


def _lose_aim(fighter: Fighter, why: str) -> None:
    fighter.step("aim.lost", why)
    fighter.tell("loses the aim")
    fighter.state.focus = None


def after_defending(fighter: Fighter) -> None:
    if fighter.state.focus and _is_aiming(fighter):
        _lose_aim(fighter, "Defending spoils the aim.")
    _concentrate(fighter)


def after_a_wound(fighter: Fighter) -> None:
    if fighter.is_out() or fighter.is_stunned():
        fighter.state.focus = None
        if stance_of(fighter).maneuver == "concentrate":
            set_stance(fighter, maneuver="do_nothing")
        return
    if _is_aiming(fighter):
        if roll(fighter, Check("keep_aim", "Will", _will(fighter), [])).success:
            fighter.step("aim.lost", "Keeps the aim despite the wound.")
            fighter.tell("keeps the aim")
        else:
            _lose_aim(fighter, "The wound spoils the aim.")
    if stance_of(fighter).tabletop and stance_of(fighter).maneuver == "concentrate":
        fighter.step("maneuver.concentrate", "Going on concentrating takes a Will-3 roll, which is for the GM.")
    else:
        _concentrate(fighter)


def _concentrate(fighter: Fighter) -> None:
    stance = fighter.state.stance
    if stance and stance.maneuver == "concentrate":
        kept = roll(fighter, Check("concentration", "Will", _will(fighter), [DISTRACTED])).success
        fighter.step("maneuver.concentrate", "Goes on concentrating." if kept else "The concentration is broken.")
        fighter.tell("goes on concentrating" if kept else "loses concentration")
        if not kept:
            set_stance(fighter, maneuver="do_nothing")
