"""One hit: where it lands, what it takes, how severe it is, and what the table makes of that."""

from functools import lru_cache
from typing import NamedTuple

from msgspec.structs import astuple

from knockdown.engine.dice import ONE_DIE, Dice
from knockdown.engine.stages import Next, Stage, feeding, hand_on, then
from knockdown.engine.working import Sort, side_of
from knockdown.rules.traveller import effects
from knockdown.rules.traveller.damage import Damage, Threat, allocate, armor_worn, past_armor, roll_damage
from knockdown.rules.traveller.stats import Triple
from knockdown.rules.traveller.table import D66, ROWS, SEVERITIES, Location
from knockdown.rules.traveller.victim import Victim
from knockdown.rules.traveller.wire import Blow, Points, Wound
from knockdown.rules.traveller.written import Attack, read_attack, read_location

LOCATION_DICE = D66()
AID_WINDOW = 5 * 60


class Spot(NamedTuple):
    row: int
    side: str | None


class Taken(NamedTuple):
    total: int
    critical: bool
    before: Triple
    zeros: int  # stats that are now at zero


def blow(v: Victim, event: Blow) -> Next:
    attack = read_attack(v, event)
    row, side = read_location(v, event)
    v.landed += 1
    if v.has("dead"):
        v.tell(f"is hit{f' in the {v.table[row].part}' if row else ''} but is already dead")
        v.wounds.append(Wound(v.event, row, v.table[row].part if row else None))
        return None
    return then(_land, event, attack, row, side)


def _land(v: Victim, event: Blow, attack: Attack, row: int | None, side: str | None) -> Next:
    if row is None and v.merging and all(piece.covers is None for piece in armor_worn(v)):
        # Where it lands makes no odds to the damage, so the odds follow that first, once for all the rows.
        threat = _threat(v, event, attack, ROWS[0])
        return feeding(_harm(event, threat), _suffer_anywhere, attack.energy, side, threat)
    row = row or v.roll("location", LOCATION_DICE)
    v.step("TR-R3", f"Location {row}: {v.table[row].part}.")
    threat = _threat(v, event, attack, row)
    return feeding(_harm(event, threat), _suffer, attack.energy, _spot(v, row, side, threat))


def _threat(v: Victim, event: Blow, attack: Attack, row: int) -> Threat:
    return Threat(None, sum(astuple(event.lost))) if event.lost else past_armor(v, event, attack, row)


def _spot(v: Victim, row: int, side: str | None, threat: Threat) -> Spot:
    side = side if v.table[row].sided else None
    if v.table[row].sided and not side and (threat.dice or max(threat.flat, threat.least) > 0):
        side = side_of(v.roll("side", ONE_DIE, bool))  # only recorded, so the odds need not follow both
        v.step("TR-R2", f"The {side} side.")
    return Spot(row, side)


def _suffer_anywhere(v: Victim, energy: bool, side: str | None, threat: Threat, taken: Taken | None) -> Next:
    row = v.roll("location", LOCATION_DICE, _by_effects(tuple(map(v.table.__getitem__, ROWS))))
    return _suffer(v, energy, _spot(v, row, side, threat), taken)


@lru_cache(maxsize=8)
def _by_effects(table: tuple[Location, ...]) -> Sort:
    return lambda row: effects.in_effect(table[ROWS.index(row)])


def _harm(event: Blow, threat: Threat) -> Stage:
    """Only a blow that the tabletop has applied needs the event, so the odds share the dice between locations."""
    return then(_take_as_lost, event, event.lost) if event.lost else then(_strike, threat)


def _strike(v: Victim, threat: Threat) -> Next:
    damage, before = roll_damage(v, threat), v.state.stats
    if not damage.total:
        return hand_on(None)
    allocate(v, damage)
    return _wound(v, damage, before)


def _take_as_lost(v: Victim, event: Blow, lost: Points) -> Next:
    dice, roll, points = read_attack(v, event).damage, v.prepare("damage"), astuple(lost)
    if isinstance(dice, Dice) and v.is_given("damage"):
        v.throw(roll, dice)
    if not sum(points):
        return hand_on(None)
    before, shown = v.state.stats, v.shown()
    strength, dexterity, endurance = (max(0, now - gone) for now, gone in zip(before, points, strict=True))
    v.state.stats = (strength, dexterity, endurance)
    v.step("TR-R24", f"{sum(points)} damage, as the tabletop applied it: {shown} to {v.shown()}.")
    return _wound(v, Damage((), sum(points), (roll.faces or []).count(6) >= 2), before)


def _wound(v: Victim, damage: Damage, before: Triple) -> Next:
    state, total = v.state, damage.total
    v.injury += total
    state.aid_window, state.rested = AID_WINDOW * v.cepheus, 0
    if v.explaining:
        return hand_on(Taken(total, damage.critical, before, state.stats.count(0)))
    # From here on the rules read only whether it was heavy, and how many stats were at zero.
    heavy, zeros = effects.heavy_hit(v), before.count(0)
    alike: Triple = (int(zeros < 1), int(zeros < 2), int(zeros < 3))
    return hand_on(Taken(heavy if total >= heavy else 1, damage.critical, alike, state.stats.count(0)))


def _suffer(v: Victim, energy: bool, spot: Spot, taken: Taken | None) -> Next:
    if taken is None:
        v.step("TR-R5", "No damage gets through: no wound.")
        v.tell(f"takes no damage to the {effects.part_hit(spot.side, v.table[spot.row])}")
        v.wounds.append(Wound(v.event, spot.row, v.table[spot.row].part, spot.side))
        return None
    total, critical, before, at_zero = taken
    zeros = at_zero - (0 if v.options.severity == "total" else before.count(0))
    level = 2 if critical else min(2, zeros)
    if critical:
        v.step("TR-S3", "Two sixes: a critical hit, so a Major wound.")
    else:
        count = ("No stat", "One stat", "Two stats", "Three stats")[zeros]
        how = "at zero" if v.options.severity == "total" else "taken to zero by this hit"
        v.step("TR-R8" if 0 in before or zeros == 3 else "TR-S2", f"{count} {how}: {SEVERITIES[level].capitalize()}.")
    wound = Wound(v.event, spot.row, v.table[spot.row].part, spot.side, total, SEVERITIES[level], critical)
    wound.energy = energy
    if v.explaining:
        v.wounds.append(wound)
    return effects.suffer(v, wound, v.table[spot.row], level, before, alive=at_zero < len(before))
