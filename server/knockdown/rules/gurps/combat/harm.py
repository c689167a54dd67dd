"""The damage that an attack will do (B16, B269, B365-366)."""

from msgspec.structs import replace

from knockdown.engine.dice import tidy
from knockdown.engine.errors import illegal, invalid, quoted
from knockdown.engine.limits import MAX_DICE
from knockdown.rules.gurps.combat import gear, scores
from knockdown.rules.gurps.combat.acts import Attack
from knockdown.rules.gurps.combat.strength import thrust_and_swing
from knockdown.rules.gurps.combat.weapons import Damage, Mode, read_damage, written
from knockdown.rules.gurps.damage import POINTED
from knockdown.rules.gurps.fighter import Fighter

Note = tuple[str, str]
"""A step to show, after its rule."""


def strong_bonus(dice: int) -> int:
    return max(2, dice)


def is_pointed(damage: Damage) -> bool:
    """Any burn may be a tight beam, as sheets seldom mark them."""
    return damage.type is None or damage.type in POINTED or damage.type == "burn"


def listed_damage(mode: Mode, attack: Attack) -> Damage:
    if attack.damage is not None:
        try:
            return _of_the_kind(read_damage(tidy(attack.damage))[0], mode.damage)
        except ValueError:
            advice = "Write it like '2d+1 cut' or 'sw+2 cr'."
            raise invalid("damage", f"cannot read {quoted(attack.damage)}. {advice}") from None
    if mode.damage is None:
        raise illegal(
            f"{gear.label_of(mode)} cannot be rolled for: {mode.problems[0]}. Give the damage with the attack."
        )
    return mode.damage


def _of_the_kind(given: Damage, own: Damage | None) -> Damage:
    """A bare `12` for an axe still cuts."""
    if given.type or own is None or own.type in (None, "aff"):
        return given
    if given.rest:
        return replace(given, type=own.type, rest=f"{given.rest} {own.type}")
    return replace(given, type=own.type, rest=own.rest, explosive=own.explosive)


def damage_with(
    fighter: Fighter, mode: Mode, attack: Attack, strong: bool, waited: bool, times: int = 1
) -> tuple[str, list[Note]]:
    damage, more = listed_damage(mode, attack), 0
    notes: list[Note] = []
    if damage.from_st:
        swung, st = damage.from_st == "sw", scores.st_behind(fighter, mode)
        damage = scores.damage_of(fighter, mode, damage)
        notes += [
            ("damage.st-table", f"{'Swing' if swung else 'Thrust'} at ST {st} is {thrust_and_swing(st)[swung].text}."),
            ("damage.weapon", f"{gear.name_of(mode)} does {written(damage)}."),
        ]
    if strong or attack.mighty:
        more = strong_bonus(damage.count)
        notes.append(("effort.mighty" if attack.mighty else "aoa.strong", f"A strong blow: +{more} damage."))
    if waited and mode.thrusts and mode.is_melee and (gained := attack.foe_moved // 2):
        more += gained
        notes.append(
            ("wait.stop-thrust", f"A stop thrust, against a run of {attack.foe_moved} yards: +{gained} damage.")
        )
    if times > 1:
        damage = replace(damage, count=min(MAX_DICE, damage.count * times), add=damage.add * times)
    return written(damage, more), notes
