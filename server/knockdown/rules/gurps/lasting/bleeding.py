"""The optional bleeding rule (B420)."""

from knockdown.engine.wire import Modifier
from knockdown.rules.gurps.damage import POINTED
from knockdown.rules.gurps.fighter import Fighter
from knockdown.rules.gurps.injury import death
from knockdown.rules.gurps.injury.threat import Threat
from knockdown.rules.gurps.lasting.danger import can_kill
from knockdown.rules.gurps.success import Check, ht_check, roll, with_criticals

WORST_LOSS = 3


def is_caused(fighter: Fighter, threat: Threat, major: bool, penetrated: bool) -> bool:
    if threat.blow.bleeds is not None:
        return threat.blow.bleeds
    if not (penetrated and fighter.options.bleeding):
        return False
    return threat.type == "cut" or threat.type in POINTED or (major and threat.type in ("burn", "cor"))


def open_wound(fighter: Fighter) -> None:
    if fighter.traits.no_blood:
        fighter.step("tolerance.no-blood", "No Blood: the wound does not bleed.")
    else:
        fighter.step("bleed.wounds", "The wound bleeds.")
        fighter.add("bleeding")
        fighter.state.bleed_successes = 0


def stop(fighter: Fighter) -> None:
    fighter.remove("bleeding")
    fighter.retell("bleeding")
    fighter.state.bleed_clock = fighter.state.bleed_successes = 0


def check(fighter: Fighter) -> Check:
    lost = fighter.hp_max - fighter.state.hp
    return ht_check(fighter, "bleeding", *([Modifier(f"{lost} HP lost", -(lost // 5))] if lost >= 5 else []))


def _blood_left(fighter: Fighter) -> int:
    """Someone whom it cannot kill would otherwise bleed for ever."""
    return WORST_LOSS if can_kill(fighter) else fighter.state.hp + death.DESTRUCTION * fighter.hp_max


def bleed(fighter: Fighter) -> None:
    """Another minute."""
    if _blood_left(fighter) > 0:
        _roll(fighter)
    if _blood_left(fighter) <= 0:
        fighter.step("bleed.dry", "At -10 x HP there is no blood left to lose.")
        stop(fighter)


def _roll(fighter: Fighter) -> None:
    success, critical = with_criticals(roll(fighter, check(fighter), with_criticals))
    fighter.state.bleed_successes = fighter.state.bleed_successes + 1 if success else 0
    if not success:
        fighter.step("bleed.roll", "Bleeds badly." if critical else "Bleeds.")
        fighter.retell("bleeding")
        death.lose_slowly(fighter, min(WORST_LOSS if critical else 1, _blood_left(fighter)), "bleeding")
    elif critical or fighter.state.bleed_successes >= 3:
        fighter.step("bleed.roll", "The bleeding stops.")
        stop(fighter)
    else:
        fighter.step("bleed.roll", "Loses no blood this minute.")
        fighter.retell("bleeding", "loses no blood in the last minute")
