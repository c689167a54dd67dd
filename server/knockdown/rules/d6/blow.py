"""One hit: where it lands, the margin, and the damage to each part that it reaches."""

from functools import lru_cache
from math import floor
from typing import NamedTuple

from knockdown.engine.dice import ONE_DIE, THREE_DICE
from knockdown.engine.everyday import one_side
from knockdown.engine.stages import Next, feeding, hand_on, then
from knockdown.engine.working import Sort, side_of
from knockdown.rules.d6 import wounds
from knockdown.rules.d6.codes import PIPS, read_code
from knockdown.rules.d6.locations import BY_ROLL, COVERED, LIMBS, LOCATIONS, ORGANS, PAIRED, TYPES
from knockdown.rules.d6.victim import Victim, note_wild_one
from knockdown.rules.d6.wire import Armor, Blow, Part, Wound
from knockdown.rules.d6.wounds import Hit
from knockdown.rules.d6.written import read_damage, read_location


class Guard(NamedTuple):
    """What resists a hit. `rolled` is the resistance, if it came ready rolled."""

    pips: int
    rolled: int | None
    skull_die: bool
    skull_point: int


def blow(v: Victim, event: Blow) -> Next:
    given = TYPES.read(event.type, v.field("type"))
    where, side = read_location(event.location, v.field("location"))
    side = one_side(side, event.side, v.field("side"))
    pips, rolled, words = read_damage(event.damage, v.field("damage"))
    kind = words.get("type", given)
    form = words.get("form") or event.shape or ("beam" if kind == "energy" else "other")
    # Physical is the default type, so it cannot be told from none given.
    if (given, kind) == ("energy", "physical") or event.shape not in (None, form):
        raise v.refuse("damage", "its words differ from the blow's `type` or `form`. Give each once.")
    v.landed += 1
    if v.has("dead"):
        v.tell(f"is hit{'' if where == 'random' else f' in the {wounds.label(where)}'} but is already dead")
        v.wounds.append(Wound(v.event, None if where == "random" else where))
        return None
    if where == "random":
        total = v.roll("location", THREE_DICE, BY_ROLL.get)
        where = BY_ROLL[total]
        v.step("D6-L1", f"Location, rolled {total}: {wounds.label(where)}.")
    if where in ORGANS and form == "other":
        v.step("D6-R16", f"This attack cannot reach the {where}: it hits the torso.")
        where = "torso"
    hit = Hit(where, None, kind == "physical", form, event.facing, event.stun or "stun" in words)
    hit = _placed(v, hit._replace(location=_organ(v, hit, where)), side)
    return feeding(then(_roll_damage, _guard(v, event, hit), pips, rolled), _judge, hit)


@lru_cache(maxsize=6)
def _at_most(most: int) -> Sort:
    return lambda die: die <= most


def _organ(v: Victim, hit: Hit, where: str) -> str:
    if where != "vitals" or hit.form not in ("impaling", "bullet", "beam") or hit.facing == "side":
        return where
    organ = "heart" if hit.facing == "front" else "kidneys"
    struck = v.roll("organ", ONE_DIE, _at_most(1)) == 1
    v.step("D6-L7", f"It {'strikes' if struck else 'misses'} the {organ}.")
    return organ if struck else where


def _placed(v: Victim, hit: Hit, side: str | None) -> Hit:
    """With its side, where it has one."""
    where = hit.location
    if where in ("eye", "hand", "foot", *PAIRED):
        side = side or side_of(v.roll("side", ONE_DIE, side_of))
        v.step("D6-R22", f"The {side} {where}.")
        if where in PAIRED:
            where = f"{'near' if side == v.sheet.weapon_side else 'far'}_{where}"
        return hit._replace(location=where, side=side)
    if where in LIMBS:
        return hit._replace(side="right" if where.startswith("near") == (v.sheet.weapon_side == "right") else "left")
    return hit


def _guard(v: Victim, event: Blow, hit: Hit) -> Guard:
    skull = hit.location == "brain" and v.sheet.skull
    as_die = skull and v.options.skull == "1D"
    armor = 0 if event.slit or event.resistance is not None else armor_at(v, hit.location, hit.physical)
    return Guard(v.con + armor + PIPS * as_die, event.resistance, as_die, int(skull and not as_die))


def _roll_damage(v: Victim, guard: Guard, pips: int | None, total: int) -> Next:
    return then(_resist, guard, total if pips is None else _roll(v, "damage", pips))


def _roll(v: Victim, purpose: str, pips: int, sort: Sort | None = None) -> int:
    roll = v.prepare(purpose)
    total = v.throw(roll, v.pool(pips), sort)
    note_wild_one(v, roll, v.options.wild_one)
    return total


def armor_at(v: Victim, location: str, physical: bool) -> int:
    worn = v.sheet.armor or ()
    if isinstance(worn, str):
        return read_code(worn, "combatant.armor", 0)
    pips = 0
    for index, piece in enumerate((worn,) if isinstance(worn, Armor) else worn):
        field = "combatant.armor" if isinstance(worn, Armor) else f"combatant.armor[{index}]"
        covers = {COVERED.read(name, f"{field}.covers") for name in piece.covers or ()}
        if piece.covers is None or covers.intersection((location, *LOCATIONS[location].armor)):
            kind = "physical" if physical else "energy"
            pips += read_code(getattr(piece, kind), f"{field}.{kind}", 0)
    return pips


@lru_cache(maxsize=512)
def _by_margin(damage: int) -> Sort:
    return lambda resistance: max(-1, damage - resistance)


def _resist(v: Victim, guard: Guard, damage: int) -> Next:
    point = guard.skull_point
    if guard.rolled is None:
        resistance = _roll(v, "resistance", guard.pips, _by_margin(damage - point))
    else:
        resistance = guard.rolled + (_roll_skull(v) if guard.skull_die else 0)
    margin = damage - resistance - point
    return hand_on((margin, (damage, resistance, point)) if v.explaining else (max(-1, margin), None))


def _judge(v: Victim, hit: Hit, resisted: tuple[int, tuple[int, int, int] | None]) -> Next:
    margin, rolls = resisted
    hurts = margin >= (1 if hit.stun else 0)  # a margin of 0 may still call for a blackout check, but not from a stun
    if rolls:
        damage, resistance, point = rolls
        skull, verdict = " + 1 for the skull" * point, f"margin {margin}" if hurts else "no effect"
        v.step("D6-R11", f"Damage {damage} against resistance {resistance}{skull}: {verdict}.")
        if not hurts:
            v.tell(f"takes no damage to the {wounds.part_hit(hit)} ({damage} against {resistance + point})")
            v.wounds.append(Wound(v.event, hit.location, hit.side, margin))
    if not hurts:
        return None
    return then(wounds.suffer_stun, hit, margin) if hit.stun else _spread(v, hit, margin)


def _roll_skull(v: Victim) -> int:
    """The resistance came ready rolled, without the skull's die."""
    return v.roll("resistance", ONE_DIE)


def _spread(v: Victim, hit: Hit, margin: int) -> Next:
    parts: list[Part] = []
    where: str | None = hit.location
    carry = margin
    while where:
        location = LOCATIONS[where]
        times = location.times[hit.physical]
        uncapped = floor(carry * times)
        damage = min(uncapped, location.cap[hit.physical] * v.con_value) if location.cap else uncapped
        parts.append(Part(where, damage, uncapped))
        capped = f", capped at {damage}" if damage < uncapped else ""
        v.step(
            "D6-R20" if location.ours else "D6-L2",
            f"{wounds.label(where).capitalize()}: {carry} x {float(times):g} = {uncapped}{capped}.",
        )
        where, carry = _overflow(v, hit, where, (uncapped - damage) // times)
    return then(wounds.suffer, hit, margin, tuple(parts))


def _overflow(v: Victim, hit: Hit, where: str, carry: int) -> tuple[str | None, int]:
    onward = LOCATIONS[where].overflow
    if not onward or carry < 1 or (where == "torso" and hit.form == "other" and v.options.blunt_overflow is not True):
        return None, 0
    target, chance = onward
    if chance < 6 and v.roll("overflow", ONE_DIE, _at_most(chance)) > chance:
        v.step("D6-L2", f"The surplus misses the {target}.")
        return None, 0
    skull = target == "brain" and where != "eye" and v.sheet.skull
    v.step("D6-R14", f"{carry} carries on to the {target}{', less 1 for the skull' * skull}.")
    return _organ(v, hit, target), carry - skull
