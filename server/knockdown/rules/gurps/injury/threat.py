"""A blow as the client wrote it, read into one form."""

from msgspec import Struct

from knockdown.engine.dice import Dice
from knockdown.engine.names import fold
from knockdown.rules.gurps.damage import IGNORES_DR, TYPE_NAMES, TYPES, in_book_form, parse_damage
from knockdown.rules.gurps.fighter import Fighter
from knockdown.rules.gurps.wire import Blow


class Caused(Struct, frozen=True, gc=False):
    """A blow that the rules deal by themselves. The GM is told its `cause`, such as "the fire", and not its place."""

    blow: Blow
    cause: str = ""


class Threat(Struct, frozen=True, gc=False, kw_only=True):
    blow: Blow
    amount: Dice | int | None
    injury: int | None  # if the client has done the arithmetic
    type: str | None
    divisor: float
    tight_beam: bool
    explosion: int | str | None
    knockback: int  # its multiplier
    vulnerability: int
    resist: int | None = None  # what an affliction adds to HT
    fragments: Dice | None = None
    incendiary: bool = False
    cause: str = ""

    @property
    def dr_times(self) -> int:
        return self.blow.shotgun or self.blow.dr_times

    @property
    def written(self) -> str:
        """The amount alone."""
        if self.injury is not None:
            return f"{self.injury} injury"
        return in_book_form(self.amount) if isinstance(self.amount, Dice) else str(self.amount or 0)


_KNOCKBACK = {"normal": 1, "none": 0, "double": 2}


def _vulnerability(fighter: Fighter, blow: Blow, kind: str | None) -> int:
    return max(fighter.traits.vulnerable.get(cause, 1) for cause in (kind or "", *map(fold, blow.tags or ())))


def read_threat(fighter: Fighter, blow: Blow, cause: str = "") -> Threat:
    written = blow.damage
    if isinstance(written, str):
        amount, kind, divisor, flags, fragments, resist = parse_damage(
            written, fighter.field("damage"), blow.attacker_st
        )
    else:
        amount, kind, divisor, flags, fragments, resist = written, None, None, (), None, None
    if blow.type is not None:
        named = blow.type if blow.type in TYPE_NAMES else TYPES.read(blow.type, fighter.field("type"))
        if kind and kind != named:
            raise fighter.refuse("type", f"it says {named}, but the damage says {kind}.")
        kind = named
    if blow.divisor is not None:
        named_divisor = IGNORES_DR if isinstance(blow.divisor, str) else blow.divisor
        if divisor and named_divisor not in (1, divisor):
            raise fighter.refuse("divisor", f"it says {named_divisor:g}, but the damage says {divisor:g}.")
        divisor = divisor or named_divisor
    injury = blow.lost if blow.injury is None and amount is None else blow.injury
    if "injury" in flags:
        if not isinstance(amount, int):
            raise fighter.refuse("damage", "an injury is a number, not dice.")
        injury, amount = amount, None
    if kind == "aff":
        resist, injury, amount = blow.resist or 0 if resist is None else resist, None, None
    elif injury is None and amount is None:
        raise fighter.refuse("damage", "missing. A blow needs `damage` or `injury`.")
    if injury is None and kind is None and blow.wounding is None:
        fighter.warn("No damage type was given, so crushing was used.", "assumed_damage_type")
        kind = "cr"
    if "sur" in flags:
        fighter.warn("Surge is left to the GM: it can knock out whatever is electrical (B105).", "left_to_the_gm")
    return Threat(
        blow=blow,
        amount=amount,
        injury=injury,
        type=kind,
        divisor=divisor or 1,
        tight_beam=blow.tight_beam or "tbb" in flags,
        explosion=0 if blow.explosion is None and ("ex" in flags or fragments) else blow.explosion,
        knockback=0 if "nkb" in flags else 2 if "dkb" in flags else _KNOCKBACK[blow.knockback],
        vulnerability=blow.vulnerability or (_vulnerability(fighter, blow, kind) if fighter.traits.vulnerable else 1),
        resist=resist,
        fragments=fragments,
        incendiary="inc" in flags,
        cause=cause,
    )
