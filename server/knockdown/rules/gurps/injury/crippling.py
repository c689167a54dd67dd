"""Crippled and severed parts: when, with what effect, and for how long (B420-422)."""

from collections.abc import Iterator
from typing import Literal

from msgspec.structs import replace

from knockdown.engine.dice import ONE_DIE
from knockdown.engine.limits import MAX_LIST
from knockdown.engine.names import counted
from knockdown.engine.wire import Crippled, Due
from knockdown.rules.gurps.body import EXTREMITIES, LIMBS, PLACES, Place
from knockdown.rules.gurps.combat import gear
from knockdown.rules.gurps.fighter import Fighter
from knockdown.rules.gurps.injury import items
from knockdown.rules.gurps.injury.threat import Threat
from knockdown.rules.gurps.state import Crippling
from knockdown.rules.gurps.success import Check, Verdict, ht_check, owed, roll

Harm = Literal["crippled", "dismembered"]
FALLS_AT_ONCE = 3  # with no more legs than this, one crippled is a fall
HOUR = 3600
DAY = 24 * HOUR
MONTH = 30 * DAY


def limb_count(fighter: Fighter, role: str) -> int:
    levels = fighter.traits.levels
    if role in ("arm", "hand"):
        return fighter.sheet.arms or (2 + levels["Extra Arms"] if "Extra Arms" in levels else fighter.body.arms)
    if role in ("leg", "foot"):
        return fighter.sheet.legs or (levels["Extra Legs"] if levels.get("Extra Legs", 0) > 2 else fighter.body.legs)
    return 2


def _halves(fighter: Fighter, place: Place) -> int:
    """Injury over HP/n cripples the part. Returns 2n, so that HP/4.5 stays whole; 0 if it cannot be crippled."""
    if place.role in LIMBS:
        return 2 * max(2, limb_count(fighter, place.role))
    if place.role in EXTREMITIES:
        return 3 * max(2, limb_count(fighter, place.role))
    return 20 if place.role == "eye" else 0


def cap(fighter: Fighter, place: Place) -> int | None:
    halves = _halves(fighter, place)
    return 2 * fighter.hp_max // halves + 1 if halves and place.role != "eye" and not fighter.traits.diffuse else None


def judge(fighter: Fighter, place: Place, uncapped: int, threat: Threat) -> tuple[int, Harm | None]:
    """The injury after the cap, and what becomes of the part."""
    kind, lost = threat.type, threat.blow.lost
    halves = _halves(fighter, place) if threat.blow.location_wounding else 0
    most = cap(fighter, place) if halves else None
    injury = min(uncapped, most) if most else uncapped
    if injury < uncapped:
        fighter.step("cripple.cap", f"Injury to the {place.label} stops at {injury}, the least that cripples it.")
    if lost is not None and lost != injury:
        fighter.warn(f"The rules give {injury} injury, but {lost} HP were taken off. That stands.", "injury_differs")
        fighter.step("wound.lost", f"The tabletop took off {lost} HP, not {injury}.")
        injury, uncapped = lost, lost if lost < injury else max(lost, uncapped)
    if uncapped * halves <= 2 * fighter.hp_max or fighter.traits.diffuse or (place.role == "eye" and kind == "tox"):
        return injury, None
    if fighter.traits.durable and fighter.state.hp >= 0:
        fighter.step("trait.supernatural-durability", "Supernatural Durability: nothing cripples at 0 HP or more.")
        return injury, None
    extra = halves > (4 if place.role in LIMBS else 6)
    rule = "eye" if not most else "extra-limbs" if extra else "limb" if place.role in LIMBS else "extremity"
    fighter.step(f"cripple.{rule}", f"{uncapped} is over HP/{halves / 2:g}: the {place.label} is crippled.")
    return injury, "dismembered" if most and _severs(fighter, place, uncapped, most, halves) else "crippled"


def _severs(fighter: Fighter, place: Place, uncapped: int, least: int, halves: int) -> bool:
    if (
        uncapped >= 2 * least
        if fighter.options.dismember_at == "twice_minimum"
        else uncapped * halves > 4 * fighter.hp_max
    ):
        fighter.step("cripple.dismember", f"That is twice what it takes: the {place.label} is destroyed.")
    elif "Fragile (Brittle)" in fighter.traits.levels:
        fighter.step("trait.fragile-brittle", f"Brittle: the {place.label} breaks off.")
    else:
        return False
    return True


def cripple(fighter: Fighter, place: Place, harm: Harm) -> None:
    part = f"{place.side} {place.role}" if place.side else place.role
    article = "the" if place.side else "an" if part[0] in "ae" else "a"
    seen = f"loses {article} {part}" if harm == "dismembered" else f"is crippled in {article} {part}"
    fighter.tell(seen, seen)
    _disable(fighter, place, Crippling(place.id, place.role, "permanent" if harm == "dismembered" else "unrolled"))


def numb(fighter: Fighter, place: Place) -> None:
    if cap(fighter, place) and not (fighter.traits.durable and fighter.state.hp >= 0):
        seconds = max(2, 16 - fighter.sheet.ht)
        fighter.step("critical.hit", f"The {place.label} is crippled for {seconds} seconds.")
        fighter.tell(f"'s {place.label} is crippled for {seconds} seconds")
        _disable(fighter, place, Crippling(place.id, place.role, "brief", seconds))


def strain(fighter: Fighter, place: Place, seconds: int) -> None:
    """The limb is useless for a time, but drops nothing."""
    _record(fighter, Crippling(place.id, place.role, "lasting", seconds), 1)
    if place.role == "leg" and cannot_stand(fighter):
        fighter.add("prone")


def deafen(fighter: Fighter) -> None:
    fighter.tell("is deafened", "is deafened")
    _record(fighter, Crippling("hearing", "hearing"), 1)


def corrode_eyes(fighter: Fighter, injury: int) -> None:
    if fighter.traits.no_eyes or fighter.traits.diffuse or (fighter.traits.durable and fighter.state.hp + injury >= 0):
        return
    both = injury > fighter.hp_max
    fighter.step("location.face-corrosion", f"Corrosion in the face blinds {'both eyes' if both else 'one eye'}.")
    for _ in range(1 + both):
        cripple(fighter, PLACES["eye"], "crippled")


def _disable(fighter: Fighter, place: Place, crippling: Crippling) -> None:
    # A blow that names no side is taken to find a sound part, while there is one.
    many = max(2, limb_count(fighter, place.role)) if place.id.removeprefix(f"{place.side}_") == place.role else 2
    _record(fighter, crippling, 1 if place.role == "tail" else many // 2 if place.side else many)
    if place.role in ("arm", "hand"):
        items.lose_grip(fighter, place)
    elif place.role in ("leg", "foot") and cannot_stand(fighter):
        fighter.step("cripple.fall", f"With that {place.role} crippled: falls, and cannot stand unaided.")
        fighter.add("prone")


_SEVERITY = ("brief", "temporary", "unrolled", "lasting", "permanent")


def _record(fighter: Fighter, new: Crippling, room: int) -> None:
    crippled = list(fighter.state.crippled)
    alike = [old for old in crippled if old.part == new.part]
    if len(alike) >= room:
        mildest = min(alike, key=lambda old: _SEVERITY.index(old.duration))
        if _SEVERITY.index(mildest.duration) > _SEVERITY.index(new.duration):
            return
        crippled.remove(mildest)
    keep(fighter, [*crippled, new][-MAX_LIST:])


def keep(fighter: Fighter, crippled: list[Crippling]) -> None:
    was_blind = _is_blind(fighter)
    fighter.state.crippled = tuple(crippled)
    fighter.switch("crippled", bool(crippled))
    if was_blind != _is_blind(fighter):  # blindness from other causes is the GM's
        fighter.switch("blind", not was_blind)


def show(fighter: Fighter) -> None:
    """Someone brought back from the dead is as crippled as they were."""
    fighter.switch("crippled", bool(fighter.state.crippled))
    if _is_blind(fighter):
        fighter.add("blind")


def _is_blind(fighter: Fighter) -> bool:
    return len(fighter.state.crippled) > 1 and sum(each.role == "eye" for each in fighter.state.crippled) > 1


def cannot_stand(fighter: Fighter) -> bool:
    legs = limb_count(fighter, "leg")
    lost = sum(each.role in ("leg", "foot") for each in fighter.state.crippled)
    return lost >= 1 if legs <= FALLS_AT_ONCE else legs - lost < 3


def _duration_check(fighter: Fighter) -> Check:
    return ht_check(fighter, "crippling", *fighter.traits.healing)


def _duration(result: Verdict) -> Literal["temporary", "lasting", "permanent"]:
    return "temporary" if result.success else "permanent" if result.critical else "lasting"


def settle(fighter: Fighter, physician_tl: int | None) -> None:
    """After the fight: how long each part stays crippled."""
    settled = []
    for each in fighter.state.crippled:
        if each.duration == "unrolled":
            each = replace(each, duration=_duration(roll(fighter, _duration_check(fighter), _duration)))
            if each.duration == "lasting":
                care = min(3, max(0, (physician_tl or 0) - 4))
                each = replace(each, seconds=max(1, fighter.roll("months", ONE_DIE) - care) * MONTH)
            fighter.step("cripple.duration", describe(each))
            fighter.tell(f"'s {_name(each)} is crippled {_outlook(each)}")
        if each.duration != "brief":
            settled.append(each)
        else:
            fighter.tell(f"'s {_name(each)} works again")
    if fighter.state.crippled:
        keep(fighter, settled)
        mend(fighter)


def mend(fighter: Fighter, seconds: int = 0) -> None:
    """Time mends brief and lasting cripplings; full HP mend temporary ones, and pulled muscles."""
    if fighter.state.gear and fighter.state.gear.pulled and fighter.state.hp >= fighter.hp_max:
        gear.set_gear(fighter, pulled=())
    left = []
    for each in fighter.state.crippled:
        timed = each.duration in ("brief", "lasting")
        if (timed and each.seconds <= seconds) or (each.duration == "temporary" and fighter.state.hp >= fighter.hp_max):
            fighter.step("cripple.duration", f"The {_name(each)} works again.")
            fighter.tell(f"'s {_name(each)} works again")
        else:
            left.append(replace(each, seconds=each.seconds - seconds) if timed else each)
    if fighter.state.crippled:
        keep(fighter, left)


def is_mending(fighter: Fighter) -> bool:
    return any(each.seconds for each in fighter.state.crippled)


def due(fighter: Fighter) -> Iterator[Due]:
    if any(each.duration == "unrolled" for each in fighter.state.crippled):
        yield owed(fighter, _duration_check(fighter), "combat_end")


_HOW_LONG = {
    "unrolled": "for how long is rolled after the fight",
    "temporary": "until back at full HP",
    "permanent": "for good",
}


def _name(each: Crippling) -> str:
    return each.part.replace("_", " ")


def _outlook(each: Crippling) -> str:
    return _HOW_LONG.get(each.duration) or f"for {counted(each.seconds // MONTH, 'month')}"


def as_data(each: Crippling) -> Crippled:
    label, seconds = _name(each).capitalize(), each.seconds or None
    if each.duration == "unrolled":
        return Crippled(each.part, label, "undecided")
    return Crippled(each.part, label, "temporary" if each.duration == "brief" else each.duration, seconds)


def describe(each: Crippling) -> str:
    how_long = _HOW_LONG.get(each.duration)
    if how_long is None:
        unit, size = (
            ("second", 1) if each.duration == "brief" else ("minute", 60) if each.seconds < HOUR else ("day", DAY)
        )
        left = counted(-(-each.seconds // size), unit)
        how_long = f"for {left} more"
    return f"Crippled {_name(each)}: {how_long}."
