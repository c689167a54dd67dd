"""A GURPS combatant in the middle of a request, whether hurt or hurting.

`sheet`, `traits`, `body` and `options` are only read, and `state` is what the rules change. The rules themselves are
functions in the other files, and none is a method here.
"""

from collections.abc import Collection, Mapping

from knockdown.engine.bout import Bout
from knockdown.engine.errors import unknown
from knockdown.engine.memory import recall
from knockdown.engine.telling import against
from knockdown.engine.wire import Event, Roll
from knockdown.engine.working import Source
from knockdown.rules.gurps.body import LOCATIONS, Place, find_place, read_body
from knockdown.rules.gurps.citations import RULES
from knockdown.rules.gurps.combat.weapons import Mode
from knockdown.rules.gurps.conditions import CONDITIONS
from knockdown.rules.gurps.purposes import PURPOSES
from knockdown.rules.gurps.state import State
from knockdown.rules.gurps.traits import traits_of
from knockdown.rules.gurps.wire import Request

STUNS = ("stunned", "mentally_stunned")
HALF_UP = frozenset(("crawling", "sitting", "kneeling", "crouching"))


class Fighter(Bout[State]):
    RULES = RULES
    PURPOSES = PURPOSES
    CONDITIONS = CONDITIONS
    PAINLESS = frozenset(("drops what they hold", "drops a weapon", "is knocked back")).union(
        CONDITIONS[name].gained for name in ("prone", "berserk", "on_fire", "ablaze")
    )
    ends_with_a_wait = False  # for the odds: the last event is a `time`, and no other is
    opener: Event | None = None  # for the odds: a blow that comes first and never again, so it meets only one state
    unread: Collection[str] = ()  # for the odds: fields of the state that make no difference to the events to come
    limbs_alike: Mapping[str, Place] = {}  # for the odds: by role, a part whose crippling does all that this one's does
    caught_fire = False  # for the odds: on any path so far
    reels_by_the_rules = False  # for the odds: the GM has not overruled it, so only crossing the line changes it

    def __init__(self, request: Request, source: Source) -> None:
        sheet = self.sheet = request.combatant
        super().__init__(request, source, recall(sheet.memory, State))
        self.name = sheet.name or self.name
        self.options = options = request.options
        self.traits = traits_of(sheet, options)
        self.body = read_body(sheet.body)
        for text, code in self.traits.warnings.items() if self.traits.warnings else ():
            self.warn(text, code)
        for alias, target in options.location_aliases.items() if options.location_aliases else ():
            if not find_place(target):
                raise unknown(f"options.location_aliases.{alias}", "location", target, LOCATIONS.names)
        self.hp_max = sheet.hp_max
        self.fp_max = sheet.fp_max or sheet.ht
        self.modes: tuple[Mode, ...] | None = None  # see `scores.modes_of`
        self.latest: Roll | None = None  # success roll
        self.fatigued = False  # so the result must state FP
        self._told: dict[tuple[str | int, str], str] = {}
        self._runs: dict[tuple[str | int, str], tuple[int, int]] = {}
        self._totals: dict[tuple[str | int, str], tuple[int, int, int | None]] = {}

    def outcome(self) -> str:
        if "dead" in self.state.conditions:
            return "dead"
        return "unconscious" if self.is_out() else "stunned" if self.is_stunned() else "up"

    def looks(self) -> str | None:
        conditions = self.state.conditions
        return "is dead" if "dead" in conditions else "seems dead" if "apparently_dead" in conditions else None

    def is_out(self) -> bool:
        """Alive, but past acting."""
        conditions = self.state.conditions
        return "unconscious" in conditions or "mortally_wounded" in conditions or "collapsed" in conditions

    def is_stunned(self) -> bool:
        return "stunned" in self.state.conditions or "mentally_stunned" in self.state.conditions

    def score(self, name: str, value: int | None) -> int:
        """An attribute that the sheet may have left out."""
        if value is None:
            self.warn(f"{name} is not known, so 10 was used.", "assumed_score")
            return 10
        return value

    def will(self) -> int:
        return self.score("Will", self.sheet.iq if self.sheet.will is None else self.sheet.will)

    @property
    def last_roll(self) -> str:
        """To follow a fact: `(9 against 13)`."""
        return against(self.latest) if self.latest else ""

    @property
    def is_tireless(self) -> bool:
        return self.sheet.fp_max == 0 or "Machine" in self.traits.levels

    def add(self, *conditions: str) -> None:
        if "dead" not in self.state.conditions:
            super().add(*conditions)
            if "prone" in conditions and not HALF_UP.isdisjoint(self.state.conditions):
                self.remove(*HALF_UP)

    def retell(self, topic: str, fact: str = "") -> None:
        """Tell `fact` in place of what this event last told on the topic, so that a day of bleeding is one phrase."""
        if self.explaining:
            earlier = self._told.pop((self.event, topic), None)
            if earlier and earlier in self.facts:
                del self.facts[-1 - self.facts[::-1].index(earlier)]
            if fact:
                self._told[self.event, topic] = fact
                self.tell(fact)

    def tell_change(self, fact: str, before: int, after: int) -> None:
        """`fact` has `{amount}` and `{change}` in it. Changes that follow on from each other are told as one."""
        if self.explaining:
            first, last = self._runs.get((self.event, fact), (before, before))
            first = first if last == before else before
            self._runs[self.event, fact] = first, after
            self.retell(f"{fact} {first}", fact.format(amount=abs(after - first), change=f"{first} to {after}"))

    def tell_total(self, fact: str, before: int, after: int) -> None:
        """As `tell_change` for HP, but one phrase for the whole event, whatever else changes them in between."""
        if self.explaining:
            total, first, last = self._totals.get((self.event, fact), (0, before, before))
            if not total:
                first = last = before
            elif before == after:
                return
            total += abs(after - before)
            self._totals[self.event, fact] = total, first, after if last == before else None
            change = f" (HP {first} to {after})" if last == before else f" in all (last: HP {before} to {after})"
            self.retell(fact, fact.format(amount=total or "no") + change * bool(total))
