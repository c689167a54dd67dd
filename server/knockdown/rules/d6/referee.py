"""What `d6.attack` and `d6.initiative` share: keyed rolls and steps, with no combatant."""

from collections.abc import Callable, Mapping
from functools import lru_cache
from typing import Any, TypeVar

from msgspec import Struct

from knockdown.engine.resolve import unfinished
from knockdown.engine.source import NeedsAnswer, TableDice, warn_of_unused
from knockdown.engine.wire import Answer, Notice, Request, Roll, Step, Waiting
from knockdown.engine.working import Purpose, Sort, Source, Working
from knockdown.rules.d6.citations import RULES
from knockdown.rules.d6.codes import pool
from knockdown.rules.d6.victim import note_wild_one
from knockdown.rules.d6.wire import Options

Span = tuple[int, int]


class Call(Request, frozen=True, kw_only=True):
    options: Options = Options()


class Ruling(Struct, kw_only=True, tag_field="status", tag="done"):
    rolls: list[Roll] = []
    steps: list[Step] = []
    warnings: list[str] = []
    given: dict[str, Answer] = {}
    seed: str = ""
    notices: list[Notice] = []


class Referee(Working):
    RULES = RULES
    PURPOSES = {
        "attack": Purpose("Attack", modifiable=True),
        "defense": Purpose("Defense", modifiable=True),
        "initiative": Purpose("Initiative"),
        "challenge": Purpose("Challenge"),
        "opposition": Purpose("Opposition"),
        "defense_choice": Purpose("Which defense", own=True, question=True),
    }

    def __init__(
        self, call: Call, source: Source, ids: Mapping[str, str] | None = None, defender: str | None = None
    ) -> None:
        """In a fight, `ids` has each fighter's by name, so that every roll says who throws it."""
        super().__init__(call, source)
        self.wild_one, self.ids, self.defender = call.options.wild_one, ids, defender

    def skill_roll(
        self, purpose: str, pips: int, who: str = "", against: int | None = None, span: Span | None = None
    ) -> int:
        """The total, with any situational modifiers. To the odds, a total beyond an end of `span` is like that end."""
        roll = self.prepare(purpose)
        if self.ids is None:
            roll.label += f" for {who}" if who else ""
        else:
            roll.who = self.defender if purpose == "defense" else self.ids.get(who)
        roll.modifiers = self.situation.get(purpose)
        bonus = sum(modifier.value for modifier in roll.modifiers or ())
        roll.base, roll.target = against, None if against is None else against - bonus
        total = self.throw(roll, pool(pips, self.wild_one), span and _within(span[0] - bonus, span[1] - bonus)) + bonus
        roll.success = None if against is None else total >= against
        note_wild_one(self, roll, self.wild_one)
        return total


@lru_cache(maxsize=256)
def _within(least: int, most: int) -> Sort:
    return lambda total: min(max(total, least), most)


R = TypeVar("R", bound=Ruling)


def ruled_by(decide: Callable[[Referee, Any], R]) -> Callable[[Any, str], R | Waiting]:
    """Gives `decide` the same `given`, `ask` and `seed` as `resolve`."""

    def run(call: Call, seed: str) -> R | Waiting:
        source = TableDice(call, seed if call.seed is None else call.seed)
        referee = Referee(call, source)
        source.check_ask(referee.PURPOSES)
        try:
            ruling = decide(referee, call)
        except NeedsAnswer as pause:
            return unfinished(referee, source, pause)
        ruling.rolls, ruling.steps, ruling.given, ruling.seed = source.rolls, referee.steps, source.used, source.seed
        warn_of_unused(referee, call.given, list(source.used))
        ruling.warnings, ruling.notices = referee.warnings, referee.notices()
        return ruling

    return run
