"""Going berserk, and coming out of it (B124). What rage does meanwhile stands with each rule that it changes."""

from knockdown.rules.gurps.fighter import Fighter
from knockdown.rules.gurps.injury import consciousness, death, shock, stun
from knockdown.rules.gurps.success import Check, roll


def enough_to_provoke(fighter: Fighter) -> int:
    return fighter.hp_max // 4 + 1


def provoke(fighter: Fighter, injury: int) -> None:
    state, enough = fighter.state, enough_to_provoke(fighter)
    if not injury or state.recent_injury >= enough or fighter.has("berserk") or fighter.is_out():
        return
    state.recent_injury = min(enough, state.recent_injury + injury)
    if state.recent_injury == enough:
        fighter.step("trait.berserk.trigger", "Over a quarter of HP lost within a second.")
        calm = roll(fighter, Check("self_control", "self-control", fighter.traits.self_control or 12, [])).success
        fighter.step("trait.berserk.trigger", "Keeps control." if calm else "Goes berserk.")
        if calm:
            fighter.tell("resists going berserk")
        fighter.switch("berserk", not calm)


def start(fighter: Fighter, _: object) -> None:
    if not fighter.has("dead") and not fighter.is_out() and fighter.switch("berserk", True):
        fighter.step("trait.berserk", "Goes berserk.")
        shock.end(fighter)
        stun.clear(fighter)


def end(fighter: Fighter, _: object = None) -> None:
    if fighter.has("dead") or not fighter.switch("berserk", False):
        return
    fighter.state.rage_clock = 0
    fighter.step("trait.berserk", "The rage ends.")
    consciousness.stay_conscious(fighter)
    if fighter.state.hp <= -fighter.hp_max:
        death.check(fighter, min(death.LAST_CHECK, -fighter.state.hp // fighter.hp_max))
        if fighter.has("dead"):
            death.note_destruction(fighter)
