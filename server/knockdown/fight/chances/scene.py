"""A fight on one path through the dice of some commands.

No fighter's rules read another's state, so on a path each fighter is a `Lot` of states by themselves. The path forks
only where the fight needs to know: what one sent to another, or a field of a state that is looked at.
"""

from collections.abc import Callable, Hashable, Sequence
from copy import copy
from typing import Any

from msgspec import json

from knockdown.engine.bout import Bout
from knockdown.engine.budget import Budget
from knockdown.engine.errors import invalid
from knockdown.engine.limits import MAX_ADVICE_WORK, MAX_ODDS_WORK
from knockdown.engine.ruleset import Job
from knockdown.engine.stages import in_order, then
from knockdown.engine.throws import EveryThrow
from knockdown.engine.walk import Walk
from knockdown.engine.wire import Event, Sent
from knockdown.engine.worlds import INJURY, INJURY_BITS, LANDED, Spread
from knockdown.fight.chances.lots import CERTAIN, FightThrows, Lot, OpenDice, Part
from knockdown.fight.dice import FighterDice
from knockdown.fight.scene import FightScene, plain
from knockdown.fight.state import Fight

HARM = ("blow", "attacked")  # kinds of event that are often the last thing to happen to a fighter
REPEATS_OF_A_LATER_BLOW = 3  # at the least: it is followed again for each way that the first blow may have gone


class Paused(Exception):  # noqa: N818 (a pause, not an error)
    """A command cannot wait, so it is run again once `job` is done."""

    def __init__(self, job: Job[None]) -> None:
        self.job = job


class BlurredTooSoon(Exception):  # noqa: N818 (a change of plan, not an error)
    """More happens to this fighter after all, so every path must be followed again with their whole state."""

    def __init__(self, who: str) -> None:
        self.who = who


class Findings:
    """What all paths share, and all questions about one fight. With `many` of those, more is worth keeping."""

    def __init__(self, opening: FightScene, given: Any, many: bool = False) -> None:
        self.opening, self.many = opening, many
        self.throws = FightThrows(given)
        self.budget = Budget(self.throws, MAX_ADVICE_WORK if many else MAX_ODDS_WORK)
        self.lots: dict[Hashable, Lot] = {}  # as each fighter was at first
        self.whole: set[str] = set()  # those whose states must not be blurred


class _Undecided:
    """Stands in for a fighter's state. To read a field is to fork the path by its values."""

    def __init__(self, scene: "OpenScene", who: str) -> None:
        self._scene, self._who = scene, who

    def __getattr__(self, name: str) -> Any:
        if name != "conditions":
            self._scene.need_whole(self._who)
        return self._scene.ask(self._who, name)

    def among(self, conditions: frozenset[str]) -> Any:
        return self._scene.ask(self._who, "conditions", frozenset.intersection, conditions)


class OpenScene(FightScene):
    def __init__(self, findings: Findings, fight: Fight, path: EveryThrow) -> None:
        opening = findings.opening
        super().__init__(opening.game, fight, opening.options, OpenDice(opening.game, path, 0))
        self.findings, self.path = findings, path
        self.lots: dict[str, Lot] = {}
        self.injured: dict[str, int] = {}  # before they were last settled
        self.struck: set[str] = set()
        self.has_acted = False  # some event of this command has been applied
        self.chance, self.hits = CERTAIN, 0
        self.dice: OpenDice

    def _is_as_at_first(self, who: str) -> bool:
        first = self.findings.opening.fight.fighters.get(who)
        return first is not None and first.combatant is self[who].combatant

    def _written(self, who: str) -> Bout[Any]:
        """As the fight has them written down, which is before their lot."""
        if not self._is_as_at_first(who):
            return super().look(who)
        bout = self.findings.opening.look(who)
        if self.findings.many and bout.answers is None:
            bout.answers = {}
        return bout

    def fresh(self, who: str) -> Bout[Any]:
        """The same, as a copy that may be changed."""
        bout = copy(self._written(who))
        bout.state, bout.warnings = copy(bout.state), list(bout.warnings)
        bout.news, bout.wounds, bout.repeats = [], [], {}
        return bout

    def look(self, who: str) -> Bout[Any]:
        if who not in self.lots:
            return self._written(who)
        bout = copy(self._written(who))
        bout.state, bout.answers = _Undecided(self, who), None  # to look one up might fork the path for nothing
        return bout

    def sheet(self, who: str) -> Any:
        return self.findings.opening.sheet(who) if self._is_as_at_first(who) else super().sheet(who)

    def conditions(self, who: str) -> Sequence[str]:
        conditions: Sequence[str] = self.ask(who, "conditions") if who in self.lots else super().conditions(who)
        return conditions

    def all_who_are(self, condition: str) -> Sequence[str]:
        return [who for who in self.order if not self._is_free_of(who, frozenset((condition,)))]

    def can_act(self, who: str) -> bool:
        return self[who].status == "fighting" and self._is_free_of(who, self.game.tactics.DOWN)

    def _is_free_of(self, who: str, conditions: frozenset[str]) -> bool:
        if who in self.lots:
            return bool(self.ask(who, "conditions", frozenset.isdisjoint, conditions))
        return conditions.isdisjoint(self.conditions(who))

    def ask(self, who: str, name: str, compare: Callable[..., Hashable] | None = None, to: Hashable = None) -> Any:
        """A field's value on this path, or only what `compare(to, value)` says of it."""
        lot, question = self.lots[who], (name, compare, to)
        if question not in lot.known:
            read = lot.walk.fields[name].of
            lot.known[question] = lot.split((lambda world: compare(to, read(world))) if compare else read)
        return self._take(who, lot.known[question])

    def _take(self, who: str, parts: list[Part]) -> Any:
        part = parts[self.path.pick(len(parts))] if len(parts) > 1 else parts[0]
        if part.chance is not CERTAIN:
            self.chance *= part.chance
        self.lots[who] = part.lot
        return part.value

    def check_sheet(self, who: str, before: Bout[Any] | None = None, typed: bool = False) -> None:
        if who in self.lots:
            raise invalid("who", "this fighter cannot be changed while the dice before it are left open.")
        super().check_sheet(who, before, typed)

    def need_whole(self, who: str) -> None:
        if self.lots[who].walk.fields.blurs:
            raise BlurredTooSoon(who)

    def settle(self, who: str) -> None:
        """Forks by every state that they may be in, and writes that one into the fight."""
        self.need_whole(who)
        lot = self.lots[who]
        world, bout = self._take(who, lot.split(int)), copy(lot.walk.bout)
        del self.lots[who]
        bout.state = lot.walk.fields.state_of(world)
        self.injured[who] = self.injured.get(who, 0) + (world & INJURY)
        self.change(who, combatant=plain(bout.standing().combatant))

    def resolve(
        self,
        who: str,
        events: Sequence[Event],
        sender: str | None = None,
        modifiers: Any = None,
        time_told: bool = False,
    ) -> Bout[Any]:
        if not events and who not in self.lots:  # a newcomer or an edit, which the sheet alone settles
            self._looks[who] = self[who].combatant, self.fresh(who)
            return super().resolve(who, events)
        if who in self.lots:
            self.need_whole(who)
        lot, keyed = self.lots.get(who) or self._first_lot(who, events), None
        if modifiers or not self.fight.round or self.path.gives_under(self.dice.command):
            keyed = self.dice.command, sender, self.dice.counted(), json.encode(modifiers), bool(self.fight.round)
        self.has_acted = True
        question = tuple(events), keyed
        if question not in lot.known:
            job = self._follow(lot, who, question, sender, modifiers)
            for _ in job:
                raise Paused(job)
        sent, landed, rolled = self._take(who, lot.known[question])
        if landed:
            self.hits += landed
            self.struck.add(who)
        self.dice.met.update(rolled)
        self._deliver(who, [Sent(*each) for each in sent])
        return lot.walk.bout

    def _first_lot(self, who: str, events: Sequence[Event]) -> Lot:
        """In the hope that nothing more happens to them, a fighter who is hit is blurred as for these events alone.

        A lot is shared by all events that blur the same fields, so those must agree in all that `look_ahead` sets.
        """
        findings = self.findings
        may_blur = who not in findings.whole and all(event.__struct_config__.tag in HARM for event in events)
        bout = self.fresh(who) if may_blur else None
        blurs = bout.look_ahead(events) if bout else {}
        key = who, self._is_as_at_first(who) or json.encode(self[who].combatant), *blurs
        if key not in findings.lots:
            walk = Walk(bout or self.fresh(who), findings.budget, blurs)
            walk.counts_landings = True
            findings.lots[key] = Lot(walk, Spread({0: 1}))
        return findings.lots[key]

    def _follow(
        self, lot: Lot, who: str, question: tuple[tuple[Event, ...], Hashable], sender: str | None, modifiers: Any
    ) -> Job[None]:
        (events, keyed), walk, throws = question, lot.walk, self.findings.throws
        throws.dice, throws.earlier = OpenDice(self.game, throws, self.dice.command), self.dice.counted()
        bout, handlers = walk.bout, self.game.ruleset.handlers
        bout.source = FighterDice(throws.dice, who, sender) if keyed else throws  # keys serve only to find given rolls
        bout.event, bout.in_a_fight = self.dice.command, bool(self.fight.round)
        bout.situation = self.new_bout(who, modifiers=modifiers).situation if modifiers else {}
        stage = in_order(*(then(handlers[type(event)], event) for event in events if type(event) in handlers))
        repeats = min(1 + self.path.turns_not_taken(), REPEATS_OF_A_LATER_BLOW) if who in self.struck else 1
        with walk.budget.shared_by(repeats):
            spread = (yield from walk.through(lot.spread, stage, keyed, self.findings.many)) if stage else lot.spread
        sent, rolled = walk.fields["sent"], walk.fields["rolled"]  # with the hits, all that the fight learns at once
        lot.known[question] = [
            Part((sent.of(told), (told & LANDED) >> INJURY_BITS, rolled.of(told)), chance, rest)
            for told, chance, rest in Lot(walk, spread, lot.scale).part_with(sent.mask + LANDED + rolled.mask)
        ]
