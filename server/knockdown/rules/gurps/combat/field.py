"""What passes between two fighters that neither remembers alone: how far apart they are, and what covers one."""

import re
from fractions import Fraction

from msgspec.structs import replace

from knockdown.engine.errors import illegal, invalid, quoted
from knockdown.engine.keeping import kept
from knockdown.engine.names import fold
from knockdown.engine.tactics import Scene
from knockdown.rules.gurps.combat import gear
from knockdown.rules.gurps.combat.acts import Attack
from knockdown.rules.gurps.combat.modifiers import Target
from knockdown.rules.gurps.combat.movement import LOW, posture_in
from knockdown.rules.gurps.fighter import Fighter
from knockdown.rules.gurps.injury.armor import torso_dr
from knockdown.rules.gurps.injury.location import read_place

DR_PER_INCH = {"wood": Fraction(1), "brick": Fraction(8, 3), "concrete": Fraction(12), "steel": Fraction(56)}


def distance(scene: Scene, who: str, other: str) -> float | None:
    """There is no map: it is what was last told for that pair."""
    first, second = (who, other) if who < other else (other, who)
    yards = scene.marks(first).get("yards")
    told = yards.get(second) if type(yards) is dict else None
    return told if isinstance(told, (int, float)) and told >= 0 else None


def set_distance(scene: Scene, who: str, other: str, yards: float) -> None:
    first, second = (who, other) if who < other else (other, who)
    known = scene.marks(first).get("yards")
    if not isinstance(known, dict) or known.get(second) != yards:
        scene.mark(first, yards={**(known if isinstance(known, dict) else {}), second: yards})


def target_of(scene: Scene, who: str, attack: Attack) -> Target:
    if attack.target is None:
        raise invalid("target", "missing.")
    other = scene.known(attack.target, "target")
    if other == who:
        raise illegal(f"{scene.name(who)} cannot be their own target.")
    yards = distance(scene, who, other) if attack.distance is None else attack.distance
    target = _as_a_target(scene.look(other), other, attack.location, yards)
    if not attack.cover_dr:
        return target
    behind = scene.name(str(attack.cover_dr)) if attack.cover_dr in scene.order else ""
    return replace(target, cover_dr=_cover_dr(scene, attack.cover_dr), behind=behind)


@kept(lambda state: (state.conditions, state.held, state.hold, state.crippled, state.stance and state.stance.wide_open))
def _as_a_target(foe: Fighter, other: str, location: str, yards: float | None) -> Target:
    shield, hold = gear.shield_of(foe), foe.state.hold
    return Target(
        id=other,
        name=foe.name,
        place=read_place(foe, location, "location"),
        sm=foe.sheet.sm,
        posture=posture_in(foe.state.among(LOW)),
        shield_side=gear.hand_of(shield) if shield else None,
        wide_open=gear.stance_of(foe).wide_open,
        distance=yards,
        held_by=hold.by if hold else None,
    )


def _cover_dr(scene: Scene, cover: int | str) -> int:
    """A figure, `6 inches of wood`, or the id of someone whose body is in the way."""
    if isinstance(cover, int):
        return cover
    if cover in scene.order:
        body: Fighter = scene.look(cover)
        return 2 * torso_dr(body) + body.hp_max // (4 if body.traits.homogenous else 2 if body.traits.unliving else 1)
    inches = re.match(r"\s*([0-9]{1,4}(?:\.[0-9]{1,3})?)", cover)
    per_inch = next((dr for material, dr in DR_PER_INCH.items() if material in fold(cover)), None)
    if not inches or per_inch is None:
        materials = ", ".join(DR_PER_INCH)
        raise invalid(
            "cover_dr", f"cannot read {quoted(cover)}. Give a DR, a fighter, or inches of one of: {materials}."
        )
    return int(Fraction(inches[1]) * per_inch)
