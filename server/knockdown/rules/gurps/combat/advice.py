"""The attacks on one foe that are worth comparing: each weapon and maneuver, at each part, at each Deceptive level."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from knockdown.engine.names import fold
from knockdown.engine.tactics import Json, Move, Scene
from knockdown.rules.gurps.combat import field, gear
from knockdown.rules.gurps.combat.choosing import weapon_for
from knockdown.rules.gurps.combat.figure import figure
from knockdown.rules.gurps.combat.legal import attacks_on
from knockdown.rules.gurps.combat.maneuvers import attacks_allowed
from knockdown.rules.gurps.combat.planning import LEAST_SKILL, LEAST_WHEN_DECEPTIVE
from knockdown.rules.gurps.combat.shooting import fewest_shots
from knockdown.rules.gurps.fighter import Fighter
from knockdown.rules.gurps.injury.location import known_place

MOST_DECEPTIVE = 10


class Part(NamedTuple):
    id: str
    label: str
    penalty: int


def _with_weapons(scene: Scene, target: str) -> list[Move]:
    """Move and Attack is never better than Attack, so it counts only for a weapon that has no other."""
    fighter: Fighter = scene.look(str(scene.acting))
    unskilled = {(fold(each.name), each.mode or "") for each in fighter.sheet.weapons or () if not each.skill}
    moves = [
        move
        for move in attacks_on(scene, str(scene.acting), target)
        for entry in move.command.get("attacks", ())[:1]
        if move.form in ("melee", "ranged") and not move.minor and move.group not in ("feint", "again")
        if move.command["maneuver"] in ("attack", "all_out_attack", "move_and_attack")
        if (fold(entry["weapon"]), entry.get("mode", "")) not in unskilled
    ]
    in_reach = [move.command["attacks"] for move in moves if move.group == "attack"]
    return [move for move in moves if move.group != "move_and_attack" or move.command["attacks"] not in in_reach]


def _parts(foe: Fighter) -> list[Part]:
    """Of a pair that are alike, one stands for both."""
    body, parts = figure(foe), dict[object, Part]()
    for part in sorted(body.parts, key=lambda part: part.id != body.usual):
        place = known_place(foe, part.id)
        if place and place.role not in ("random", "large_area"):
            likeness = place.role, part.cost, part.armor, part.crippled
            parts.setdefault(likeness, Part(part.id, part.label.lower(), int(part.cost or 0)))
    return list(parts.values())


def _aimed(move: Move, part: Part, level: int) -> Move:
    entries = move.command["attacks"]
    entry = {**entries[0], "location": part.id, **({"deceptive": level} if level else {})}
    return replace(
        move,
        label=f"{move.label}, at the {part.label}" + f", Deceptive {level}" * bool(level),
        command={**move.command, "attacks": [entry] * len(entries)},
        score=int(move.score or 0) + part.penalty - 2 * level,
    )


def attacks_to_weigh(scene: Scene, target: str, yards: object) -> Iterator[Move]:
    if isinstance(yards, int | float):  # which decides what is in reach
        field.set_distance(scene, str(scene.acting), target, yards)
    moves = [move for move in _with_weapons(scene, target) if len(move.command["attacks"]) == 1]
    for part in _parts(scene.look(target)):
        for move in moves:
            score = int(move.score or 0) + part.penalty
            levels = min(MOST_DECEPTIVE, max(0, score - LEAST_WHEN_DECEPTIVE) // 2) if move.form == "melee" else 0
            if score >= LEAST_SKILL:
                yield from (_aimed(move, part, level) for level in range(levels + 1))


def dearer_attacks(scene: Scene, ranked: Sequence[Json]) -> Iterator[Move]:
    """The best plain Attack, made several times or as a burst. That is far more work than one blow, so no other is."""
    for (entry,) in [command["attacks"] for command in ranked if command["maneuver"] == "attack"][:1]:
        part = next(part for part in _parts(scene.look(entry["target"])) if part.id == entry["location"])
        for move in _with_weapons(scene, entry["target"]):
            if not _is_made_with(move, entry):
                continue
            aimed = _aimed(move, part, entry.get("deceptive", 0))
            if len(move.command["attacks"]) > 1:
                yield aimed
            elif move.command["maneuver"] == "attack":
                more = _at_full_rate if move.form == "ranged" else _with_extra_attacks
                yield from more(scene.look(str(scene.acting)), aimed)


def _is_made_with(move: Move, entry: Json) -> bool:
    return all(move.command["attacks"][0].get(name) == entry.get(name) for name in ("weapon", "mode"))


def _with_extra_attacks(fighter: Fighter, blow: Move) -> Iterator[Move]:
    """Only a natural weapon may repeat."""
    (entry,), times = blow.command["attacks"], attacks_allowed(fighter, "") - gear.stance_of(fighter).attacks
    if times > 1 and weapon_for(fighter, entry["weapon"], entry.get("mode"), shooting=False).limb:
        yield replace(blow, label=f"{blow.label}, {times} times", command={**blow.command, "attacks": [entry] * times})


def _at_full_rate(fighter: Fighter, shot: Move) -> Iterator[Move]:
    (entry,) = shot.command["attacks"]
    mode = weapon_for(fighter, entry["weapon"], entry.get("mode"), shooting=True)
    shots = min(mode.rate.most, gear.shots_left(fighter, mode) or mode.rate.most)
    if shots > fewest_shots(fighter, mode):
        command = {**shot.command, "attacks": [{**entry, "shots": shots}]}
        yield replace(shot, label=f"{shot.label}, {shots} shots", command=command, score=None)
