"""Attack, defense and contest rolls. Each modifier is a step of its own, so that it cites its page."""

from collections.abc import Iterable
from functools import lru_cache
from operator import attrgetter

from msgspec import Struct

from knockdown.engine.dice import THREE_DICE
from knockdown.engine.wire import Modifier
from knockdown.engine.working import Sort, sum_text
from knockdown.rules.gurps.fighter import Fighter
from knockdown.rules.gurps.success import Reading, Verdict, remark_on, verdict


class Factor(Struct, frozen=True, gc=False):
    rule: str
    reason: str
    value: int


_value = attrgetter("value")


class Trial(Struct, frozen=True, gc=False):
    """A roll, with all that bears on it."""

    purpose: str
    label: str
    skill: str
    base: int
    factors: tuple[Factor, ...] = ()

    @property
    def target(self) -> int:
        return sum(map(_value, self.factors), self.base) if self.factors else self.base


class Thrown(Struct, frozen=True, gc=False):
    total: int
    target: int
    verdict: Verdict

    @property
    def shown(self) -> str:
        return f"({self.total} against {self.target})"

    @property
    def margin(self) -> int:
        """Negative for a failure, as a Quick Contest compares them."""
        return self.verdict.margin if self.verdict.success else -self.verdict.margin


def counting(factors: Iterable[Factor]) -> tuple[Factor, ...]:
    return tuple(filter(_value, factors))


@lru_cache(maxsize=1024)
def _sort(reading: Reading, target: int) -> Sort:
    return lambda total: reading(verdict(total, target, True))


def throw(
    fighter: Fighter, trial: Trial, reading: Reading | None = None, no_criticals_from: int = 0, shot: bool = False
) -> Thrown:
    """3 and 4 succeed against any target. A `shot` that merely fails by 10 is no critical miss."""
    roll = fighter.prepare(trial.purpose)
    modifiers = [Modifier(each.reason, each.value) for each in trial.factors] if trial.factors else []
    if fighter.situation:
        modifiers += fighter.situation.get(trial.purpose, ())
    target = trial.base
    for modifier in modifiers:
        target += modifier.value
    roll.label, roll.base, roll.target, roll.modifiers = trial.label, trial.base, target, modifiers
    for factor in trial.factors if fighter.explaining else ():
        fighter.step(factor.rule, f"{factor.reason[:1].upper()}{factor.reason[1:]}: {factor.value:+}.")
    total = fighter.throw(roll, THREE_DICE, None if fighter.explaining or not reading else _sort(reading, target))
    result = verdict(total, target, True)
    if result.critical and result.success and no_criticals_from:
        unaided = verdict(total, target - no_criticals_from, True)
        result = Verdict(True, unaided.success and unaided.critical, result.margin)
    elif result.critical and not result.success and shot and total < 17:
        result = Verdict(False, False, result.margin)
    if fighter.explaining:
        roll.success = result.success
        rule, remark = remark_on(total, max(target, 3), result)
        summed = sum_text(trial.skill, trial.base, tuple(modifiers))
        fighter.step(rule, f"{trial.label}: {summed}. Rolled {total}{remark}.")
    return Thrown(total, target, result)
