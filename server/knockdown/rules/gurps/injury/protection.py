"""What DR is worth against one blow: armor divisors, Hardened, wear and blunt trauma."""

from collections import Counter
from fractions import Fraction
from operator import attrgetter

from msgspec import Struct

from knockdown.engine.keeping import kept
from knockdown.engine.names import listed
from knockdown.rules.gurps.body import Place
from knockdown.rules.gurps.damage import IGNORES_DR, POINTED
from knockdown.rules.gurps.fighter import Fighter
from knockdown.rules.gurps.injury.armor import cover_at, dr_at, worn_at
from knockdown.rules.gurps.injury.threat import Threat

HARDENED_STEPS = (IGNORES_DR, 100, 10, 5, 3, 2, 1)


class Protection(Struct, frozen=True, gc=False):
    """After the armor divisor."""

    dr: int
    rigid: int | None = None  # how much of it; None if all, so that there is no blunt trauma


def divided(fighter: Fighter, dr: int, divisor: float, hardened: int) -> int:
    """DR after the armor divisor."""
    if hardened and divisor > 1:
        start = next(index for index, step in enumerate(HARDENED_STEPS) if step <= divisor)
        divisor = HARDENED_STEPS[min(start + hardened, len(HARDENED_STEPS) - 1)]
        fighter.step("dr.hardened", f"Hardened {hardened} weakens the armor divisor to ({divisor:g}).")
    if divisor == 1:
        return dr
    if divisor == IGNORES_DR:
        fighter.step("dr.divisor", "The attack ignores DR.")
        return 0
    if divisor < 1 and dr == 0:
        fighter.step("dr.divisor.zero", f"DR 0 counts as 1 against an armor divisor of ({divisor:g}).")
        return 1
    effective: int = dr // Fraction(str(divisor))  # by way of its digits: the float 0.1 is a little over a tenth
    fighter.step("dr.divisor", f"DR {dr} against an armor divisor of ({divisor:g}) is {effective}.")
    return effective


@kept(attrgetter("worn"))
def _layered(fighter: Fighter, threat: Threat, place: Place, total: int, divisor: float) -> Protection:
    """`total` is the unworn DR. Whatever the layers do not account for is rigid, and lies beneath them."""
    blow, times = threat.blow, threat.dr_times
    by_hardening, flexible, shown = Counter[int](), 0, []
    for layer in worn_at(fighter, threat, place):
        counts = max(0, min(layer.new, total) - (layer.new - layer.dr))
        total -= min(layer.new, total)
        by_hardening[max(blow.hardened, layer.piece.hardened)] += counts * times
        flexible += counts * times * layer.piece.flexible
        shown += [f"{layer.piece.name} {counts}{'*' * layer.piece.flexible}"] if counts else []
    by_hardening[blow.hardened] += total * times
    whole = by_hardening.total()
    if shown:
        fighter.step("dr.layers", f"DR {whole // times}: {listed([*shown, *[f'{total} more'] * bool(total)])}.")
    groups = {level: dr for level, dr in by_hardening.items() if dr} or {0: 0}
    dr = sum(divided(fighter, each, divisor, level) for level, each in groups.items())
    if blow.flexible:
        return Protection(dr, _rigid_as_told(fighter, threat))
    return Protection(dr, dr * (whole - flexible) // whole if flexible else None)


def _rigid_as_told(fighter: Fighter, threat: Threat) -> int:
    outside = threat.blow.rigid_dr * threat.dr_times
    return outside and divided(fighter, outside, threat.divisor, threat.blow.hardened)


def protection(fighter: Fighter, threat: Threat, place: Place) -> Protection:
    if threat.explosion == "inside":
        fighter.step("location.explosion.inside", "The blast is inside the body: no DR.")
        return Protection(0)
    blow = threat.blow
    divisor = 1 if threat.explosion and threat.explosion != "contact" else threat.divisor
    total = dr_at(fighter, threat, place) + (blow.cover_dr and cover_at(fighter, threat, place))
    if fighter.sheet.armor and blow.dr is None:
        return _layered(fighter, threat, place, total, divisor)
    dr = total * threat.dr_times
    dr = dr if divisor == 1 else divided(fighter, dr, divisor, blow.hardened)
    return Protection(dr, _rigid_as_told(fighter, threat) if blow.flexible else None)


def blunt_trauma(fighter: Fighter, threat: Threat, basic: int, rigid: int | None) -> int:
    """The injury from a blow that flexible armor stopped whole."""
    if rigid is None or not (threat.type in ("cr", "cut") or threat.type in POINTED):
        return 0
    stopped, per = max(0, basic - rigid), 5 if threat.type == "cr" else 10
    fighter.step(
        "dr.blunt-trauma", f"Blunt trauma: flexible armor stopped {stopped}, at 1 per full {per}: {stopped // per}."
    )
    return stopped // per
