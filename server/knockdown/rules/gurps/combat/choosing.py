"""Which weapon an attack means, when it does not say in full."""

from collections.abc import Callable

from knockdown.engine.errors import illegal, invalid, unknown
from knockdown.engine.names import fold, listed
from knockdown.rules.gurps.combat import gear, scores
from knockdown.rules.gurps.combat.movement import yards_allowed
from knockdown.rules.gurps.combat.planning import why_not_with
from knockdown.rules.gurps.combat.weapons import Mode
from knockdown.rules.gurps.fighter import Fighter


def _narrowed(modes: list[Mode], *tests: Callable[[Mode], object]) -> list[Mode]:
    """Each test is used only if it leaves something."""
    for test in tests:
        modes = [mode for mode in modes if test(mode)] or modes
    return modes


def _is_the_shield(fighter: Fighter, mode: Mode) -> bool:
    shield = gear.shield_of(fighter)
    return shield is not None and (mode.key == gear.key_of(shield.name) or mode.uses(*gear.SHIELDS))


def candidates(fighter: Fighter, weapon: str | None, mode: str | None, shooting: bool | None) -> list[Mode]:
    """What it could mean. `shooting` is None if the attack does not show whether it is made at range."""
    modes = list(scores.modes_of(fighter))
    if weapon is not None:
        wanted = gear.key_of(weapon)
        named = [each for each in modes if wanted == each.key or wanted == fold(each.label)]
        named = named or [each for each in modes if wanted == fold(each.weapon.mode) or wanted in each.key]
        if not named and modes:
            raise unknown("weapon", "weapon", weapon, dict.fromkeys(each.weapon.name for each in modes))
        modes = named
    if not modes:
        advice = ", and needs ST and DX to fight bare-handed" if fighter.body.arms else ""
        raise illegal(f"{fighter.name} has no weapon{advice}.")
    if mode is not None:
        named = [each for each in modes if fold(each.weapon.mode) == fold(mode)]
        named = named or [each for each in modes if fold(mode) in fold(each.weapon.mode or each.weapon.name)]
        if not named:
            raise unknown("mode", "mode", mode, dict.fromkeys(each.weapon.mode for each in modes if each.weapon.mode))
        modes = named
    if len(modes) == 1:
        return modes
    if shooting is not None:
        modes = _narrowed(modes, lambda each: each.is_melee != shooting)
    modes = _narrowed(
        modes,
        lambda each: not each.problems,
        lambda each: not why_not_with(fighter, each),
        lambda each: not each.limb,  # nobody with a sword in hand means a punch
        lambda each: each.is_melee or each.by != "thrown",  # or to throw it
        lambda each: not _is_the_shield(fighter, each),  # or a shield bash
    )
    by_label: dict[str, Mode] = {}
    for each in modes:
        by_label.setdefault(each.label, each)
    return list(by_label.values())


def weapon_for(fighter: Fighter, weapon: str | None, mode: str | None, shooting: bool | None) -> Mode:
    """Of one weapon's modes the first will do. Between weapons it will not guess."""
    modes = candidates(fighter, weapon, mode, shooting)
    if len(modes) > 1 and len(names := list(dict.fromkeys(each.weapon.name for each in modes))) > 1:
        raise invalid("weapon", f"missing. Say which: {listed(names, 'or')}.", word="ambiguous", choices=names)
    return modes[0]


def is_shooting(fighter: Fighter, yards: float | None, told: bool, shots: int | None) -> bool | None:
    if shots is not None:
        return True
    if yards is None:
        return None
    modes = scores.modes_of(fighter)
    gap = yards - max((1, *(mode.reach.most for mode in modes if mode.is_melee)))
    if gap <= (0 if told else 1):  # a distance that is only remembered may still be closed
        return None
    ready = [mode for mode in modes if not mode.is_melee and not why_not_with(fighter, mode)]
    may_charge = not told and gap <= yards_allowed(fighter, "move")  # and then a spear is kept in hand
    return True if any(mode.by != "thrown" or not may_charge for mode in ready) else None
