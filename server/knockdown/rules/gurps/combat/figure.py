"""A fighter's body, part by part: what each costs to hit, and what protects it."""

from knockdown.engine.tactics import BodyPart, Figure
from knockdown.rules.gurps.body import PLACES, PLANS, Place, parts_of
from knockdown.rules.gurps.combat import gear
from knockdown.rules.gurps.combat.modifiers import to_hit
from knockdown.rules.gurps.fighter import Fighter
from knockdown.rules.gurps.injury.armor import present_dr

_HUMAN = parts_of(PLANS["humanoid"])
_LIMBS = frozenset(("right_arm", "left_arm", "right_leg", "left_leg"))
_USUAL_DAMAGE = ("cr", "cut", "imp", "pi")


def figure(fighter: Fighter) -> Figure:
    body, shield = fighter.body, gear.shield_of(fighter)
    own = {place.id if place.id in PLACES else name: place for name, place in (body.own or {}).items()}
    is_human = _LIMBS.issubset(place.id for place in body.table.values())
    known = _HUMAN if is_human else [] if own else parts_of(body)
    drawn = {PLACES[name].role for name in known} if is_human else ()
    places = {name: PLACES[name] for name in known} | {name: place for name, place in own.items() if name not in drawn}
    crippled = {each.part for each in fighter.state.crippled}

    def part(name: str, place: Place) -> BodyPart:
        figures = sorted({present_dr(fighter, place, kind) for kind in _USUAL_DAMAGE})
        return BodyPart(
            id=name,
            label=place.label.capitalize(),
            spot=name if is_human and name in _HUMAN else "",
            cost=str(to_hit(place, gear.hand_of(shield) if shield else None)[1] or ""),
            armor=f"DR {figures[-1]}" + (f"/{figures[0]}" if len(figures) > 1 else "") if figures[-1] else "",
            crippled=place.id in crippled,
        )

    anywhere = [BodyPart("random", "Random", "random" if is_human else ""), BodyPart("large_area", "Large area")]
    usual = next((name for name, place in places.items() if place.role == "torso"), "torso")
    return Figure([*(part(name, place) for name, place in places.items()), *anywhere], usual)
