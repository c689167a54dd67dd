"""Catching fire, burning, and putting it out (B136, B434)."""

from collections.abc import Iterator

from knockdown.engine.dice import dice
from knockdown.engine.wire import Due, Modifier
from knockdown.rules.gurps.body import Place
from knockdown.rules.gurps.damage import in_book_form
from knockdown.rules.gurps.fighter import Fighter
from knockdown.rules.gurps.injury import shock
from knockdown.rules.gurps.injury.threat import Caused, Threat
from knockdown.rules.gurps.lasting import afflictions, danger
from knockdown.rules.gurps.success import Check, ht_check, roll
from knockdown.rules.gurps.wire import Blow, PutOut

ALIGHT, ABLAZE = 1, 2
TO_LIGHT, TO_ENGULF = 3, 10  # basic burning damage
BURNS_OUT = 60  # seconds
READIES_FOR_A_TRY = {ALIGHT: 1, ABLAZE: 3}
FLAMES = {ALIGHT: dice(1, -4), ABLAZE: dice(1, -1)}


def level(fighter: Fighter) -> int:
    return ABLAZE if fighter.has("ablaze") else ALIGHT if fighter.has("on_fire") else 0


def dx_penalty(fighter: Fighter) -> int:
    return (0, -2, -3)[level(fighter)]


def heat(fighter: Fighter, threat: Threat, basic: int) -> int:
    """How much of the clothing this burning blow sets alight."""
    if not threat.blow.ignites or not fighter.options.catch_fire:
        return 0
    counts = basic // 10 if threat.tight_beam else basic
    return ABLAZE if counts >= TO_ENGULF else ALIGHT if counts >= TO_LIGHT else 0


def ignite(fighter: Fighter, to: int, rule: str = "fire.catch") -> None:
    if to and to > level(fighter) and not fighter.has("dead"):
        fighter.step(
            rule, "All alight: 1d-1 a second, -3 DX." if to == ABLAZE else "Partly alight: 1d-4 a second, -2 DX."
        )
        for fact in ("catches fire", "is ablaze")[level(fighter) : to]:
            fighter.tell(fact)
        fighter.add(*("on_fire", "ablaze")[:to])
        fighter.state.burned = fighter.state.beating = 0
        fighter.caught_fire = True


def kindle(fighter: Fighter, threat: Threat, place: Place, injury: int, major: bool) -> None:
    """For a body that burns by itself."""
    levels, fiery = fighter.traits.levels, threat.type == "burn" or threat.explosion is not None
    if level(fighter) == ABLAZE or not (threat.blow.ignites and fighter.options.catch_fire):
        return
    if "Fragile (Combustible)" in levels and fiery and injury >= TO_ENGULF:
        ignite(fighter, ABLAZE, "trait.fragile-combustible")
    elif major and "Fragile (Flammable)" in levels:
        modifiers = [
            *[Modifier("fire or a blast", -3)] * fiery,
            *[Modifier("the vitals", -3)] * (place.role == "vitals"),
        ]
        if not roll(fighter, ht_check(fighter, "catch_fire", *modifiers)).success:
            ignite(fighter, ABLAZE, "trait.fragile-flammable")
    elif (
        major
        and fiery
        and "Fragile (Combustible)" in levels
        and not roll(fighter, ht_check(fighter, "catch_fire")).success
    ):
        ignite(fighter, ABLAZE, "trait.fragile-combustible")


def go_out(fighter: Fighter) -> None:
    fighter.retell("fire", "is no longer on fire")
    fighter.remove("on_fire", "ablaze")
    fighter.state.burned = fighter.state.beating = fighter.state.fire_clock = 0


def put_out(fighter: Fighter, event: PutOut) -> None:
    if not level(fighter):
        fighter.tell("is not on fire")
    elif event.water:
        fighter.step("fire.put-out", "Water ends it.")
        go_out(fighter)
    elif _is_able(fighter):
        beat(fighter)
    else:
        fighter.tell("is in no state to put the fire out")


def _is_able(fighter: Fighter) -> bool:
    return not (fighter.is_out() or fighter.is_stunned() or afflictions.why_helpless(fighter))


def beat(fighter: Fighter) -> None:
    """One Ready. Someone who is all alight rolls on the ground."""
    state, now = fighter.state, level(fighter)
    state.beating += 1
    if now == ABLAZE and not fighter.has("prone"):
        fighter.tell("falls prone to roll on the ground")
        fighter.add("prone")
    if state.beating < READIES_FOR_A_TRY[now]:
        fighter.step("fire.put-out", f"Ready {state.beating} of the {READIES_FOR_A_TRY[now]} for a try.")
        fighter.retell("fire", "is smothering the flames")
        return
    state.beating = 0
    hindrances = [Modifier("on fire", dx_penalty(fighter)), Modifier("shock", -shock.penalty(fighter))]
    hindrances += [Modifier(each.label.lower(), each.dx) for each in afflictions.suffered(fighter)]
    modifiers = [each for each in hindrances if each.value]
    if roll(fighter, Check("put_out", "DX", fighter.score("DX", fighter.sheet.dx), modifiers)).success:
        fighter.step("fire.put-out", "The fire is out.")
        go_out(fighter)
    else:
        fighter.retell("fire", "fails to put the fire out")


def burn(fighter: Fighter, lull: bool, burns_out: bool) -> Caused | None:
    """Another second. In a `lull` there is nothing better to do than to put it out."""
    if danger.is_past_harm(fighter):
        go_out(fighter)
    elif lull and _is_able(fighter):
        beat(fighter)
    now = level(fighter)
    if not now:
        return None
    damage = _at_least_0(fighter.roll("fire", FLAMES[now], _at_least_0))
    fighter.step("fire.catch", f"Burning: {FLAMES[now].text} gives {damage}.")
    if burns_out:
        fighter.step("fire.burns-out", "The fire has burned itself out.")
        go_out(fighter)
    return Caused(scorch(damage), "the fire") if damage else None


def _at_least_0(total: int) -> int:
    return max(0, total)


def scorch(damage: int, ignites: bool = False) -> Blow:
    return Blow(damage=damage, type="burn", location="large_area", ignites=ignites, tags=("fire",))


def due(fighter: Fighter) -> Iterator[Due]:
    flames = FLAMES[level(fighter)]
    soonest = danger.deadly_after(fighter, flames.highest, 1, 1, max(1, BURNS_OUT - fighter.state.burned))
    yield Due("fire", "time", f"Burn for {in_book_form(flames)}", None, 1, soonest)
