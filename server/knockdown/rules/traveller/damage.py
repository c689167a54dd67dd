"""Armor, the damage dice, and which stats take them."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import NamedTuple

from knockdown.engine.dice import ONE_DIE, Dice
from knockdown.engine.errors import invalid
from knockdown.engine.names import counted
from knockdown.engine.working import DieByDie, Sort
from knockdown.rules.traveller.blurs import Reorder
from knockdown.rules.traveller.stats import DEX, END, STATS, STR, Triple
from knockdown.rules.traveller.table import ROWS
from knockdown.rules.traveller.victim import Victim
from knockdown.rules.traveller.wire import Armor, Blow
from knockdown.rules.traveller.written import Attack

TIES = (END, STR, DEX)
_RULE_OF_ALLOCATION = {"in_order": "TR-R27", "player": "TR-B2", "highest": "TR-R6"}


class KeptDice(Dice):
    """The dice that get past armor. Faces that were thrown before it was counted may come too: the first are kept."""

    def __init__(self, count: int, add: int, thrown: int) -> None:
        super().__init__(count, add)
        self.thrown = thrown

    def total(self, faces: Sequence[int]) -> int:
        return super().total(faces[: self.count] if len(faces) <= self.thrown else faces)


kept_dice = lru_cache(maxsize=256)(KeptDice)


class Threat(NamedTuple):
    """What is left of an attack after armor."""

    dice: Dice | None
    flat: int  # may be negative
    least: int = 0


class Damage(NamedTuple):
    blocks: tuple[int, ...]  # each goes whole onto one stat
    points: int
    critical: bool = False

    @property
    def total(self) -> int:
        return sum(self.blocks) + self.points


def armor_worn(v: Victim) -> tuple[Armor, ...]:
    worn = v.sheet.armor or ()
    pieces = (worn,) if isinstance(worn, Armor) else worn
    if stray := [each for piece in pieces for each in piece.covers or () if each not in ROWS]:
        raise invalid("combatant.armor", f"it covers {stray[0]}, which is not a d66 row.")
    return pieces


def worn_at(v: Victim, row: int) -> list[Armor]:
    return [piece for piece in armor_worn(v) if piece.covers is None or row in piece.covers]


def _armor_at(v: Victim, blow: Blow, laser: bool, row: int) -> tuple[int, int]:
    layers = worn_at(v, row)
    rigid = sum(each.rigid for each in layers) if blow.rigid is None else blow.rigid
    if blow.rigid is None and (reflec := sum(each.laser for each in layers)):
        verdict = "counts" if laser else "does not count: this is no laser"
        v.step("TR-B9" if v.cepheus else "TR-R25", f"Armor {reflec} against lasers {verdict}.")
        rigid += reflec * laser
    return rigid, sum(each.flexible for each in layers) if blow.flexible is None else blow.flexible


def _pierced(v: Victim, piercing: int, rigid: int, flexible: int) -> tuple[int, int]:
    if not piercing or not rigid + flexible:
        return rigid, flexible
    left = max(0, rigid - piercing), max(0, flexible - max(0, piercing - rigid))
    v.step("TR-R26", f"AP {piercing} against armor {rigid + flexible} leaves {sum(left)}.")
    return left


def past_armor(v: Victim, blow: Blow, attack: Attack, row: int) -> Threat:
    written = attack.damage
    rigid, flexible = _pierced(v, attack.piercing, *_armor_at(v, blow, attack.laser, row))
    count, add = (0, written) if isinstance(written, int) else (written.count, written.add)
    if v.cepheus:
        v.step("TR-B6", f"Effect {blow.effect:+}, less armor {rigid + flexible}.")
        flat = blow.effect - rigid - flexible
        return (
            Threat(kept_dice(count, add, count), flat, int(blow.effect >= 6))
            if count
            else Threat(None, add + flat, int(blow.effect >= 6))
        )
    if blow.effect:
        v.warn("The attack's Effect adds damage only under Cepheus.", "effect_ignored")
    if not count:
        if rigid or flexible:
            text = "Armor removes dice, so it does nothing against flat points. Give the damage as dice, such as 3D."
            v.warn(text, "armor_ignored")
        return Threat(None, add)
    softened = min(flexible, max(0, count - rigid))
    left = max(0, count - rigid - softened)
    kept = left if blow.uncapped else min(left, v.options.max_dice)
    if kept != count:
        limit = f", of which {kept} can reach a person" if kept < left else ""
        points = f" and {counted(softened, 'point')}" if softened else ""
        v.step("TR-B5", f"{count}D against rigid armor {rigid} and flexible {flexible} leaves {left}D{limit}{points}.")
    if kept:
        return Threat(kept_dice(kept, add, count), softened)
    return Threat(None, softened + add if softened else 0)


def _cut(faces: Sequence[int], owed: int) -> tuple[int, ...]:
    """A negative adjustment comes off the last dice."""
    blocks = list(faces)
    while owed > 0 and blocks:
        cut = min(owed, blocks[-1])
        blocks[-1], owed = blocks[-1] - cut, owed - cut
        if not blocks[-1]:
            blocks.pop()
    return tuple(blocks)


def _from_faces(faces: Sequence[int], flat: int, least: int) -> Damage:
    blocks, points = (_cut(faces, -flat), 0) if flat < 0 else (tuple(faces), flat)
    return Damage(blocks, points if blocks or points else least, faces.count(6) >= 2)


SoFar = tuple[Triple | None, tuple[int, ...], int, int, int]
"""The stats that some dice leave but for the last few, which may yet be cut; those; the total; sixes; dice to come."""


@lru_cache(maxsize=8192)
def _whole_and_in_doubt(last: tuple[int, ...], owed: int, to_come: int) -> tuple[tuple[int, ...], tuple[int, ...]]:
    """What the dice to come could not pay, even as sixes, is cut now. What they will spare, even as ones, is whole."""
    still = min(owed, 6 * to_come)
    last, whole = _cut(last, min(owed, 6 * to_come + 6) - still), 0
    while whole < len(last) and sum(last[whole + 1 :]) + to_come >= still:
        whole += 1
    return last[:whole], last[whole:]


@lru_cache(maxsize=8192)
def _left_by(stats: Triple, blocks: tuple[int, ...], points: int, reorder: Reorder | None) -> Triple:
    left = onto_highest(stats, Damage(blocks, points))
    return reorder(left) if reorder else left


@lru_cache(maxsize=512)
def _by_effect(stats: Triple | None, count: int, flat: int, least: int, reorder: Reorder | None = None) -> Sort:
    """Throws are alike if they leave the same stats; for damage that goes on whole, if they have the same total."""
    owed = max(0, -flat)

    def add(so_far: SoFar, face: int) -> SoFar:
        left, last, total, sixes, to_come = so_far
        if left:
            whole, last = _whole_and_in_doubt((*last, face), owed, to_come - 1)
            left = _left_by(left, whole, 0, reorder) if whole else left
        return left, last, total + face, sixes + (face == 6 and sixes < 2), to_come - 1

    def effect(thrown: SoFar) -> object:
        left, _, total, sixes, _ = thrown
        points = max(0, flat) if total + flat > 0 else least
        return max(total + flat, 0) or least, sixes == 2, left and _left_by(left, (), points, reorder)

    return DieByDie((stats, (), 0, 0, count), add, effect)


def _alike(v: Victim, count: int, flat: int, least: int) -> Sort | None:
    how = v.options.allocation
    if how == "in_order" or (how == "player" and v.cepheus) or v.state.stats == v.full:
        return _by_effect(None, count, flat, least)
    if how == "highest" or "allocation" in v.unanswered:  # a player's default is the highest stat
        return _by_effect(v.state.stats, count, flat, least, v.reorder)
    return None


def roll_damage(v: Victim, threat: Threat) -> Damage:
    dice, flat, least = threat
    if dice is None:
        return Damage((), max(flat, least))
    roll, flat = v.prepare("damage"), flat + dice.add
    total = v.throw(roll, dice, _alike(v, dice.count, flat, least), by_faces=True) - dice.add
    if roll.faces:
        return _from_faces(roll.faces, flat, least)
    if dice.count > 1:
        v.warn(
            "Only a total was given for the damage, so there is no critical, and its dice count as even.",
            "faces_unknown",
        )
    share, spare = divmod(total, dice.count)
    return _from_faces([share + (index < spare) for index in range(dice.count)], flat, least)._replace(critical=False)


def _highest(stats: Sequence[int]) -> int:
    """In the order of `TIES`."""
    strength, dexterity, endurance = stats
    return END if strength <= endurance >= dexterity else STR if strength >= dexterity else DEX


def onto_highest(before: Triple, damage: Damage) -> Triple:
    stats = list(before)
    for block in (*damage.blocks, *[1] * min(damage.points, sum(before))) if damage.points else damage.blocks:
        while block and (value := stats[index := _highest(stats)]):
            stats[index], block = (value - block, 0) if value > block else (0, block - value)
    return stats[STR], stats[DEX], stats[END]


def allocate(v: Victim, damage: Damage) -> None:
    state, how, before = v.state, v.options.allocation, v.shown() if v.explaining else ""
    first_blood = state.stats == v.full and how != "in_order"
    if how == "in_order":
        _place(v, damage.total, "in_order")
    elif first_blood:
        _place(v, damage.total, "end" if v.cepheus else "pick")
    elif how == "player":
        for block in (damage.total,) if v.cepheus else damage.blocks:
            _place(v, block, "choose")
        state.stats = onto_highest(state.stats, Damage((), 0 if v.cepheus else damage.points))
    else:
        state.stats = onto_highest(state.stats, damage)
    if v.explaining:
        rule = ("TR-B6" if v.cepheus else "TR-B2") if first_blood else _RULE_OF_ALLOCATION[how]
        v.step(rule, f"{damage.total} damage{', first blood' * first_blood}: {before} to {v.shown()}.")


def _place(v: Victim, amount: int, how: str) -> None:
    """One block onto one stat, and any excess onto the next."""
    while amount and (left := [index for index, value in enumerate(v.state.stats) if value]):
        stats = list(v.state.stats)
        if len(left) == 1 or (how == "end" and END in left):
            index = left[-1]
        elif how == "in_order":
            index = next(each for each in TIES if each in left)
        elif how == "pick":
            picked = _PICKS[len(left)]
            index = left[picked(v.roll("pick", ONE_DIE, picked))]
        elif v.options.allocation == "player":
            choices = [STATS[each] for each in sorted(TIES, key=lambda each: -stats[each]) if each in left]
            index = STATS.index(v.question("allocation", choices, f"Which stat takes {counted(amount, 'point')}"))
        else:
            index = _highest(stats)
        stats[index], amount = max(0, stats[index] - amount), max(0, amount - stats[index])
        v.state.stats = (stats[STR], stats[DEX], stats[END])


_PICKS: dict[int, Callable[[int], int]] = {3: lambda die: (die - 1) // 2, 2: lambda die: (die - 1) // 3}
