"""From basic damage to injury."""

from fractions import Fraction

from msgspec import Struct

from knockdown.engine.dice import Dice
from knockdown.rules.gurps.body import EXTREMITIES, LIMBS, Place
from knockdown.rules.gurps.damage import POINTED, TYPE_NAMES
from knockdown.rules.gurps.fighter import Fighter
from knockdown.rules.gurps.injury.criticals import Critical
from knockdown.rules.gurps.injury.protection import Protection, blunt_trauma, protection
from knockdown.rules.gurps.injury.threat import Threat
from knockdown.rules.gurps.trait_names import DAMAGE_REDUCTION


class Times(Struct, frozen=True):
    """An exact multiplier. Far quicker than a Fraction, and it prints as the book has it."""

    numerator: int
    denominator: int
    text: str


def _times(text: str) -> Times:
    numerator, _, denominator = text.partition("/")
    return Times(int(numerator), int(denominator or 1), text)


def _row(text: str) -> dict[str, Times]:
    return {kind: _times(times) for kind, times in (cell.split() for cell in text.split(","))}


BY_TYPE = _row("cr 1, cut 3/2, imp 2, pi- 1/2, pi 1, pi+ 3/2, pi++ 2, burn 1, cor 1, tox 1")  # B379
_BRAIN = _row("cr 4, cut 4, imp 4, pi- 4, pi 4, pi+ 4, pi++ 4, burn 4, cor 4")
BY_ROLE = {  # B398-399; each replaces the type's own modifier
    "vitals": _row("imp 3, pi- 3, pi 3, pi+ 3, pi++ 3"),
    "skull": _BRAIN,
    "eye": _BRAIN,
    "face": _row("cor 3/2"),
    "neck": _row("cr 3/2, cut 2, cor 3/2"),
    **dict.fromkeys(sorted(LIMBS | EXTREMITIES), _row("imp 1, pi+ 1, pi++ 1")),
}
UNLIVING = _row("imp 1, pi- 1/5, pi 1/3, pi+ 1/2, pi++ 1")  # B380
HOMOGENOUS = BY_TYPE | _row("imp 1/2, pi- 1/10, pi 1/5, pi+ 1/3, pi++ 1/2")
TIGHT_BEAM_TO_VITALS, BLAST_IN_VITALS = _times("2"), _times("3")


def basic_damage(fighter: Fighter, threat: Threat, critical: Critical) -> int:
    amount, explosion = threat.amount, threat.explosion
    if isinstance(amount, Dice):
        maximum = critical.maximum or explosion == "contact"
        basic = amount.highest if maximum else fighter.roll("damage", amount)
        if explosion == "contact":
            fighter.step("location.explosion.inside", "Lying on the explosion: maximum damage.")
        floor = 0 if threat.type in ("cr", "kb") else 1
        if fighter.explaining:
            raised = f", raised to {floor}" if basic < floor else ""
            fighter.step("damage.floor", f"Damage {amount.text}: {basic}{raised}.")
        basic = max(basic, floor)
    else:
        basic = amount or 0
        if threat.injury is None and (critical.maximum or explosion == "contact"):
            fighter.warn("Maximum damage needs the damage as dice. The number given was used.", "maximum_needs_dice")
    basic *= critical.times
    if shotgun := threat.blow.shotgun:
        basic *= shotgun
        fighter.step("damage.shotgun", f"Shot at close range: damage and DR count {shotgun} times, so {basic} damage.")
    if threat.blow.half_range:
        basic //= 2
        fighter.step("damage.half-range", f"At or past 1/2D range: damage halved to {basic}.")
    if isinstance(explosion, int) and explosion:
        basic //= 3 * explosion
        fighter.step(
            "location.explosion", f"{explosion} yd from the blast: damage divided by {3 * explosion} is {basic}."
        )
    return basic


def effective_dr(fighter: Fighter, threat: Threat, place: Place, critical: Critical) -> Protection:
    armor = protection(fighter, threat, place)
    return Protection(critical.weaken(armor.dr), armor.rigid)


def injury_from(fighter: Fighter, threat: Threat, place: Place, basic: int, armor: Protection) -> int:
    """The injury before any cap for the location."""
    dr = armor.dr
    kind, penetrating = threat.type or "cr", max(0, basic - dr)
    if fighter.explaining:
        name = TYPE_NAMES[kind] if threat.type else "damage"
        fighter.step("dr.penetration", f"{basic} {name} - DR {dr} = {penetrating} penetrating.")
    if kind == "fat":
        return _diffused(fighter, threat, penetrating)
    if not penetrating:
        return _reduced(fighter, threat, blunt_trauma(fighter, threat, basic, armor.rigid))
    times, rule, reason = _chosen_modifier(fighter, threat, kind, place.role)
    if threat.vulnerability > 1:
        penetrating *= threat.vulnerability
        fighter.step("wound.vulnerability", f"Vulnerability x{threat.vulnerability} makes that {penetrating}.")
    injury, remainder = divmod(penetrating * times.numerator, times.denominator)
    if fighter.explaining:
        fighter.step(
            rule, f"{penetrating} x {times.text} ({reason}) = {injury}{', rounded down' if remainder else ''}."
        )
    if not injury and times.numerator:
        injury = 1
        fighter.step("wound.minimum", "Whatever penetrates does at least 1.")
    return _reduced(fighter, threat, injury)


def _chosen_modifier(fighter: Fighter, threat: Threat, kind: str, role: str) -> tuple[Times, str, str]:
    """The wounding modifier, after whatever the GM has said about it."""
    blow = threat.blow
    if blow.wounding is not None:
        times, rule, reason = _exactly(Fraction(str(blow.wounding))), "wound.chosen", "the GM's modifier"
    else:
        if not blow.location_wounding:
            fighter.step("wound.no-location", "Wounding by location is off: it wounds as a torso hit.")
        times, rule, reason = _modifier(fighter, threat, kind, role if blow.location_wounding else "torso")
    if not blow.wounding_bonus:
        return times, rule, reason
    total = max(Fraction(0), Fraction(times.numerator, times.denominator) + Fraction(str(blow.wounding_bonus)))
    return _exactly(total), "wound.chosen", f"{reason}, {blow.wounding_bonus:+g}"


def _exactly(times: Fraction) -> Times:
    return Times(times.numerator, times.denominator, f"{float(times):g}")


def _modifier(fighter: Fighter, threat: Threat, kind: str, role: str) -> tuple[Times, str, str]:
    """The wounding modifier, its rule, and the reason to show."""
    traits, name = fighter.traits, TYPE_NAMES[kind]
    if traits.diffuse:
        return BY_TYPE[kind], "wound.type", name
    if traits.homogenous:
        return HOMOGENOUS[kind], "tolerance.homogenous", f"{name}, Homogenous"
    if role in ("skull", "eye") and traits.no_brain:
        fighter.step("tolerance.no-brain", "No Brain: it wounds as a face hit.")
        role = "face"
    if role == "vitals" and threat.explosion == "inside":
        return BLAST_IN_VITALS, "location.explosion.inside", "a blast in the vitals"
    if role == "vitals" and kind == "burn" and threat.tight_beam:
        return TIGHT_BEAM_TO_VITALS, "wound.location", "a tight beam to the vitals"
    if traits.unliving and kind in UNLIVING and role not in ("skull", "eye", "vitals"):
        return UNLIVING[kind], "tolerance.unliving", f"{name}, Unliving"
    if role in BY_ROLE and kind in BY_ROLE[role]:
        return BY_ROLE[role][kind], "wound.location", f"{name} to the {role}"
    return BY_TYPE[kind], "location.toxic" if role in ("skull", "eye") else "wound.type", name


def _reduced(fighter: Fighter, threat: Threat, injury: int) -> int:
    level = threat.blow.damage_reduction or fighter.traits.levels.get(DAMAGE_REDUCTION, 1)
    if level > 1 and injury:
        divisor = Fraction(str(level))
        rounded_up = fighter.options.damage_reduction_rounding == "up"
        injury = max(1, -(-injury // divisor) if rounded_up else injury // divisor)
        fighter.step("tolerance.damage-reduction", f"Damage Reduction {level:g} leaves {injury}.")
    return _diffused(fighter, threat, injury)


def _diffused(fighter: Fighter, threat: Threat, injury: int) -> int:
    if fighter.traits.diffuse and injury > (most := 1 if threat.type in POINTED else 2):
        if threat.blow.area or threat.explosion is not None:
            fighter.step("tolerance.diffuse.area", "An area attack hurts a Diffuse target in full.")
        else:
            injury = most
            fighter.step("tolerance.diffuse", f"Diffuse: the injury stops at {most}.")
    return injury
