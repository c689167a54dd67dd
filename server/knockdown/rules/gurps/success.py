"""Success rolls (B343-348)."""

from collections.abc import Callable, Hashable, Sequence
from functools import lru_cache

from msgspec import Struct

from knockdown.engine.dice import THREE_DICE
from knockdown.engine.wire import Due, Modifier
from knockdown.engine.working import Sort, sum_text
from knockdown.rules.gurps.fighter import Fighter


class Verdict(Struct, frozen=True, gc=False):
    success: bool
    critical: bool
    margin: int  # of success or of failure
    narrow: bool = False  # a success that needed the cushion


class Check(Struct, frozen=True, gc=False):
    """A roll that may be made now, or only listed as owed."""

    purpose: str
    attribute: str
    base: int
    modifiers: list[Modifier]


Reading = Callable[[Verdict], Hashable]
"""All that a rule takes from a verdict. The odds follow one total for each reading."""


@lru_cache(maxsize=4096)
def verdict(total: int, target: int, lenient: bool, cushion: int = 0) -> Verdict:
    """`lenient`: 3 and 4 succeed even against less than 3."""
    if total >= 17 or (target < 3 and not lenient) or total > max(target, 4):
        critical = total == 18 or (total == 17 and target <= 15) or total - target >= 10
        return Verdict(False, critical, max(1, total - target))
    critical = total <= 4 or (total == 5 and target >= 15) or (total == 6 and target >= 16)
    narrow = cushion > 0 and not verdict(total, target - cushion, lenient).success
    return Verdict(True, critical, max(0, target - total), narrow)


def passed(result: Verdict) -> bool:
    return result.success


def with_criticals(result: Verdict) -> tuple[bool, bool]:
    return result.success, result.critical


@lru_cache(maxsize=1024)
def _sort(reading: Reading, target: int, lenient: bool, cushion: int) -> Sort:
    return lambda total: reading(verdict(total, target, lenient, cushion))


def ht_check(fighter: Fighter, purpose: str, *modifiers: Modifier) -> Check:
    """Fitness counts on every HT roll."""
    return Check(purpose, "HT", fighter.sheet.ht, [*fighter.traits.fitness, *modifiers])


def _target(fighter: Fighter, check: Check) -> tuple[int, list[Modifier]]:
    modifiers = check.modifiers + fighter.situation.get(check.purpose, []) if fighter.situation else check.modifiers
    target = check.base
    for modifier in modifiers:
        target += modifier.value
    return target, modifiers


def owed(fighter: Fighter, check: Check, when: str, seconds: int | None = None, deadly_after: int | None = None) -> Due:
    text, target = fighter.PURPOSES[check.purpose].label, _target(fighter, check)[0]
    return Due(check.purpose, when, text, target, seconds, deadly_after)


def attempt(
    fighter: Fighter,
    check: Check,
    reading: Reading = passed,
    *,
    number: int | None = None,
    cushion: int = 0,
    choices: Sequence[str] = (),
) -> Verdict | None:
    """None if the player took one of the `choices` instead of rolling."""
    roll = fighter.prepare(check.purpose, number)
    roll.base = check.base
    target, modifiers = roll.target, roll.modifiers = _target(fighter, check)
    lenient = fighter.options.below_three == "three_four_succeed"
    sort = None if fighter.explaining else _sort(reading, target, lenient, cushion)
    total = fighter.throw(roll, THREE_DICE, sort, choices)
    if roll.choice:
        return None
    result = verdict(total, target, lenient, cushion)
    if fighter.explaining:
        roll.success, fighter.latest = result.success, roll
        rule, remark = remark_on(total, target, result)
        summed = sum_text(check.attribute, check.base, tuple(modifiers))
        fighter.step(rule, f"{roll.label}: {summed}. Rolled {total}{remark}.")
    return result


def roll(
    fighter: Fighter, check: Check, reading: Reading = passed, number: int | None = None, cushion: int = 0
) -> Verdict:
    result = attempt(fighter, check, reading, number=number, cushion=cushion)
    assert result is not None  # no choice was offered
    return result


def remark_on(total: int, target: int, result: Verdict) -> tuple[str, str]:
    if result.success:
        if total > target:
            return "roll.auto", ", which always succeeds"
        return ("roll.critical-success", ", a critical success") if result.critical else ("roll.basic", "")
    if result.critical:
        return "roll.critical-failure", ", a critical failure"
    if target < 3:
        return "roll.below-three", ", but nothing succeeds against less than 3"
    return ("roll.high-target", ", which always fails") if total <= target else ("roll.basic", "")
