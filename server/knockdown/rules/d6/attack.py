"""d6.attack: difficulty, defense and aiming."""

from collections.abc import Callable
from typing import Annotated, Literal

from msgspec import Meta

from knockdown.engine.errors import invalid
from knockdown.engine.limits import MAX_NUMBER, Name, Score
from knockdown.engine.names import label_of
from knockdown.engine.wire import Input
from knockdown.rules.d6.codes import PIPS, code, read_code
from knockdown.rules.d6.locations import LOCATIONS, PAIRED, SLIT_AIM, Location
from knockdown.rules.d6.referee import Call, Referee, Ruling
from knockdown.rules.d6.wire import Distance, Ranges
from knockdown.rules.d6.wounds import label
from knockdown.rules.d6.written import read_damage, read_location

BANDS = {"point_blank": 5, "short": 10, "medium": 15, "long": 20, "extreme": 25}
Band = Literal["point_blank", "short", "medium", "long", "extreme"]
Actions = Annotated[int, Meta(ge=1, le=100)]


class Defense(Input, frozen=True):
    """A parry or dodge. `actions` counts this one; `penalty` is in dice."""

    skill: Name
    actions: Actions = 1
    penalty: Score = 0
    use: Literal["higher", "roll"] = "higher"


class Attack(Call, frozen=True):
    """Give `difficulty` (melee), a `range` band, or a `distance` with the weapon's `ranges`."""

    skill: Name
    actions: Actions = 1
    penalty: Score = 0
    aim: Name | None = None
    slit: bool = False
    difficulty: Score | None = None
    range: Band | None = None
    distance: Distance | None = None
    ranges: Ranges | None = None
    extreme: bool = False
    keeps_damage: bool = False
    damage: Name | None = None
    defense: Defense | None = None


class Outcome(Ruling, kw_only=True):
    """Unless `possible`, no attack can be made. After a `hit`, a null `location` is to be rolled."""

    possible: bool = False
    hit: bool = False
    location: str | None = None
    range: str | None = None
    difficulty: int | None = None
    pool: str | None = None
    total: int | None = None
    damage: str | None = None


def attack(referee: Referee, call: Attack, defend: Callable[[], Defense | None] | None = None) -> Outcome:
    """`defend` has the target choose a defense, once it is known that the attack can be made."""
    aim, side = read_location(call.aim, "aim")
    spot, lost = _spot(aim), aim_cost(aim, call.slit)
    if side and aim in ("eye", "hand", "foot", *PAIRED):
        aim = f"{side}_{aim}"
    band = _band(call)
    if band == "beyond" or (band == "extreme" and call.distance is not None and not call.extreme):
        referee.step("D6-A3", "The target is out of range.")
        return Outcome()
    outcome = Outcome(range=band, damage=_damage(referee, call, band))
    difficulty = BANDS[str(band)] if call.difficulty is None else call.difficulty
    referee.step(
        "D6-R7" if band else "D6-A1", f"{label_of(band) + ' range' if band else 'The weapon'}: difficulty {difficulty}."
    )
    pips = _pool(referee, "Attack", read_code(call.skill, "skill"), call.actions, call.penalty)
    if spot:
        pips -= PIPS * lost
        referee.step("D6-R9", f"Aiming at the {label(aim)} costs {lost}D.")
    if pips < PIPS:
        referee.step("D6-R9", "Less than 1D is left: the attack cannot be tried.")
        outcome.difficulty = difficulty
        return outcome
    outcome.possible, outcome.pool = True, code(pips)
    outcome.difficulty = difficulty = _defended(referee, defend() if defend else call.defense, difficulty)
    best_miss = difficulty - (2 if spot and spot.near_miss else 1)
    outcome.total = total = referee.skill_roll("attack", pips, against=difficulty, span=(best_miss, difficulty))
    grazed = spot.near_miss if spot and total == difficulty - 1 else None
    outcome.hit = total >= difficulty or bool(grazed)
    outcome.location = grazed or (aim if outcome.hit and aim != "random" else None)
    verdict = f"a miss by 1, which hits the {grazed}" if grazed else "a hit" if outcome.hit else "a miss"
    referee.step(
        "D6-R9" if grazed else "D6-A2" if band else "D6-A1",
        f"{outcome.pool} makes {total} against {difficulty}: {verdict}.",
    )
    return outcome


def _spot(aim: str) -> Location | None:
    return LOCATIONS.get(f"near_{aim}" if aim in PAIRED else aim)  # either limb is as hard to hit


def aim_cost(aim: str, slit: bool = False) -> int:
    """In dice."""
    spot = _spot(aim)
    return 0 if spot is None else SLIT_AIM if slit and aim == "eye" else spot.aim


def _band(call: Attack) -> str | None:
    if call.distance is None:
        if call.range is None and call.difficulty is None:
            raise invalid("difficulty", "missing. Give `difficulty`, `range`, or `distance` with `ranges`.")
        return call.range
    if call.range or not call.ranges:
        raise invalid("distance", "it needs the weapon's `ranges`, and no `range`.")
    edges = band_edges(call.ranges, "ranges")
    return next((band for band, edge in edges.items() if call.distance <= edge), "beyond")


def band_edges(ranges: Ranges, field: str) -> dict[str, float]:
    every = {band: 2 * ranges.long if band == "extreme" else getattr(ranges, band) for band in BANDS}
    edges = {band: edge for band, edge in every.items() if edge is not None}
    if list(edges.values()) != sorted(edges.values()):
        raise invalid(field, "each band must reach at least as far as the one before.")
    return edges


def weapon_damage(written: str, field: str) -> tuple[int, dict[str, str]]:
    """Its pips and its words. A weapon's damage is a code, so a total is refused."""
    pips, _, words = read_damage(written, field)
    return read_code(written, field) if pips is None else pips, words


def _damage(referee: Referee, call: Attack, band: str | None) -> str | None:
    if call.damage is None:
        return None
    pips, words = weapon_damage(call.damage, "damage")
    if band == "extreme" and not call.keeps_damage:
        pips = max(PIPS, pips - PIPS)
        referee.step("D6-A3", f"At Extreme range the damage falls to {code(pips)}.")
    return " ".join([code(pips), *words.values()])


def _pool(referee: Referee, name: str, pips: int, actions: int, penalty: int) -> int:
    if actions > 1 or penalty:
        referee.step(
            "D6-B4", f"{name} {code(pips)}, less {actions - 1}D for other actions and {penalty}D in penalties."
        )
    return pips - PIPS * (actions - 1 + penalty)


def _defended(referee: Referee, defense: Defense | None, difficulty: int) -> int:
    if defense is None:
        return difficulty
    pips = _pool(referee, "Defense", read_code(defense.skill, "defense.skill"), defense.actions, defense.penalty)
    if pips < PIPS:
        referee.step("D6-R8", "Less than 1D is left to defend with.")
        return difficulty
    total = referee.skill_roll("defense", pips, span=None if defense.use == "roll" else (difficulty, MAX_NUMBER))
    faced = total if defense.use == "roll" else max(total, difficulty)
    referee.step(
        "D6-A1" if defense.use == "roll" else "D6-R8", f"The defense makes {total}: the attacker faces {faced}."
    )
    return faced
