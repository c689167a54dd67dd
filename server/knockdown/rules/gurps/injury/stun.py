"""Physical stun, mental stun and surprise, and recovering from them."""

from knockdown.engine.dice import ONE_DIE
from knockdown.engine.names import counted
from knockdown.engine.wire import Due, Modifier
from knockdown.rules.gurps.fighter import STUNS, Fighter
from knockdown.rules.gurps.success import Check, ht_check, owed, roll
from knockdown.rules.gurps.wire import Stun

DEFENSE_PENALTY = -4


def inflict(fighter: Fighter, condition: str) -> None:
    fighter.state.stun_clock = 0
    if not fighter.is_out() and fighter.switch(condition, True):
        restart(fighter, condition)


def restart(fighter: Fighter, condition: str) -> None:
    """The stun has just begun or ended, so forget what was known of it."""
    state = fighter.state
    if state.in_turn or state.fresh_stuns:
        fresh = (
            {*state.fresh_stuns, condition}
            if state.in_turn and fighter.has(condition)
            else set(state.fresh_stuns) - {condition}
        )
        state.fresh_stuns = tuple(sorted(fresh))
    state.guard_down = False
    if fighter.has(condition) or not fighter.is_stunned():
        state.stun_clock = 0
    if condition == "mentally_stunned":
        state.surprise, state.frozen_turns, state.surprise_bonus, state.shaken = "", 0, 0, None
    else:
        state.stun_modifier = 0


def clear(fighter: Fighter) -> None:
    for condition in STUNS:
        if condition in fighter.state.conditions:
            fighter.retell(condition)
            fighter.remove(condition)
            restart(fighter, condition)
    raise_guard(fighter)
    fighter.state.off_balance = False


def raise_guard(fighter: Fighter) -> None:
    if fighter.state.guard_down and not fighter.is_out():
        fighter.tell("can defend in full again")
    fighter.state.guard_down = False


def stun_without_a_wound(fighter: Fighter, condition: str) -> bool:
    """Returns whether it took."""
    if fighter.has("dead") or fighter.is_out():
        return False
    if fighter.has("berserk"):
        fighter.step("trait.berserk", "Berserk: cannot be stunned.")
        fighter.tell("is not stunned")
    elif condition == "stunned" and fighter.traits.durable:
        fighter.step("trait.supernatural-durability", "Supernatural Durability: cannot be physically stunned.")
        fighter.tell("is not stunned")
    else:
        fighter.step("stun.plain", "Stunned, with no fall and nothing dropped.")
        inflict(fighter, condition)
        return True
    return False


def plain_stun(fighter: Fighter, event: Stun) -> None:
    if stun_without_a_wound(fighter, "stunned" if event.type == "physical" else "mentally_stunned"):
        if event.type == "total_surprise" and "Combat Reflexes" not in fighter.traits.levels:
            fighter.state.surprise, fighter.state.frozen_turns = "total", fighter.roll("surprise", ONE_DIE)
            fighter.step(
                "stun.surprise", f"Total surprise: frozen for {counted(fighter.state.frozen_turns, 'second')}."
            )
            fighter.tell(f"is frozen by surprise for {counted(fighter.state.frozen_turns, 'second')}")
        elif event.type.endswith("surprise"):
            fighter.state.surprise = "partial"


def _check(fighter: Fighter, condition: str) -> Check:
    if condition == "stunned":
        strength = fighter.state.stun_modifier
        return ht_check(fighter, "stun_recovery", *([Modifier("the affliction", strength)] if strength else []))
    if shaken := fighter.state.shaken:
        as_checked = [Modifier("as for the fright check", shaken.modifier)] if shaken.modifier else []
        return Check("mental_stun_recovery", "Will", fighter.will(), as_checked)
    modifiers = [Modifier("Combat Reflexes", 6)] if "Combat Reflexes" in fighter.traits.levels else []
    if fighter.state.surprise_bonus:
        modifiers.append(Modifier("turns since the surprise", fighter.state.surprise_bonus))
    return Check("mental_stun_recovery", "IQ", fighter.score("IQ", fighter.sheet.iq), modifiers)


def _timing(fighter: Fighter, condition: str) -> str:
    return (
        "turn_start"
        if condition == "mentally_stunned" and fighter.state.surprise
        else fighter.options.stun_recovery_timing
    )


def recover(fighter: Fighter, when: str | None) -> None:
    """Make the rolls that belong to this moment of the turn; with None, a whole second's."""
    state = fighter.state
    for condition in STUNS:
        if condition not in state.conditions or when not in (None, _timing(fighter, condition)):
            continue
        mental = condition == "mentally_stunned"
        passes = mental and state.shaken is not None and state.shaken.passes
        rule = "stun.recovery" if not mental else "stun.surprise" if state.surprise else "stun.mental"
        if condition in state.fresh_stuns and when == "turn_end" and not fighter.options.stun_roll_same_turn:
            fighter.step("stun.own-turn", "Stunned during this turn: the first roll comes at the end of the next.")
        elif mental and state.frozen_turns > passes:
            state.frozen_turns -= 1
            cause = "fright" if state.shaken else "surprise"
            fighter.step(rule, f"Frozen by {cause}: no roll yet.")
            fighter.retell(condition, f"is still frozen by {cause}")
        elif passes or roll(fighter, _check(fighter, condition)).success:
            fighter.step(rule, "Recovers, and may act " + ("next turn." if when == "turn_end" else "now."))
            fighter.retell(condition)
            fighter.remove(condition)
            restart(fighter, condition)
            if when == "turn_end" and fighter.options.stun_defense_lingers and not fighter.is_stunned():
                state.guard_down = True
                fighter.step("stun.defense-lingers", "Defenses stay at -4 until then.")
        else:
            fighter.step(rule, "Still stunned.")
            fighter.retell(condition, "is still mentally stunned" if mental else "is still stunned")
            if mental and state.surprise == "partial":
                state.surprise_bonus += 1


def wear_off(fighter: Fighter) -> None:
    if fighter.is_stunned():
        fighter.step("stun.wears-off", "The stun wears off.")
    clear(fighter)


def due(fighter: Fighter) -> list[Due]:
    state, found = fighter.state, []
    for each in STUNS:
        if each not in state.conditions:
            continue
        if each == "mentally_stunned" and state.shaken and state.shaken.passes:
            found.append(Due("mental_stun_recovery", _timing(fighter, each), "The fright passes"))
        else:
            found.append(owed(fighter, _check(fighter, each), _timing(fighter, each)))
    return found
