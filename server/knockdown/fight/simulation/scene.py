"""A fight that is played for its outcome alone: each fighter's bout lives on between commands, and nothing is told."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from copy import copy
from typing import Any

from msgspec.structs import force_setattr, replace

from knockdown.engine.bout import Bout
from knockdown.engine.dice import Dice, seeded_faces
from knockdown.engine.tactics import Json, W
from knockdown.engine.wire import Event, Roll
from knockdown.engine.working import Sort, Source
from knockdown.fight.dice import CommandDice, FighterDice
from knockdown.fight.scene import FightScene
from knockdown.fight.state import Fight
from knockdown.fight.wire import Dicing


class QuickDice(FighterDice):
    """The same throws as `fight.play` makes from that seed, with none given, asked for or recorded."""

    def has(self, key: str) -> bool:
        return False

    def asks(self, purpose: str) -> bool:
        return False

    def answer(self, roll: Roll, dice: Dice | None, choices: Sequence[str], sort: Sort | None, by_faces: bool) -> None:
        if dice is None:
            roll.choice = choices[0]
            return
        self.claim(roll)
        roll.faces = faces = dice.take(seeded_faces(self.dice.seed, roll.key, dice.count))
        roll.total = dice.total(faces)


def silenced(bout: Bout[Any], source: Source, answers: dict[Any, Any]) -> Bout[Any]:
    bout.source, bout.explaining, bout.in_a_fight, bout.answers = source, False, True, answers
    return bout


class QuickScene(FightScene):
    """`out` are the conditions that put a fighter out of the fight. `up` are those who are still in it."""

    def __init__(self, opening: FightScene, out: frozenset[str]) -> None:
        super().__init__(opening.game, opening.fight, opening.options, CommandDice(opening.game, Dicing(), "", 0))
        self.opening, self.out, self._handlers = opening, out, opening.game.ruleset.handlers
        self.bouts = {
            who: silenced(opening.new_bout(who), QuickDice(self.dice, who), {}) for who in opening.fight.fighters
        }
        self.up: set[str] = set()
        self.up_changed = True
        self._able: set[str] = set()
        self._marks: dict[str, Json] = {}
        self._having: dict[str, Sequence[str]] = {}
        self.begin_run(opening.fight, "")

    def begin_run(self, fight: Fight, seed: str) -> None:
        fighters = {who: copy(fighter) for who, fighter in fight.fighters.items()}
        self.fight = replace(fight, order=list(fight.order), fighters=fighters)
        self.dice.seed, self.up_changed = seed, True
        for who, bout in self.bouts.items():
            bout.state, bout.news, bout.wounds = copy(self.opening.look(who).state), [], []
            self._marks[who] = dict(fight.fighters[who].marks)
            self._take_stock(who, bout.state.conditions)

    def change(self, who: str, **fields: Any) -> None:
        for name, value in fields.items():
            force_setattr(self.fight.fighters[who], name, value)  # each run has its own copies

    def look(self, who: str) -> Bout[Any]:
        return self.bouts[who]

    def sheet(self, who: str) -> Any:
        return self.bouts[who].sheet  # type: ignore[attr-defined]

    def conditions(self, who: str) -> Sequence[str]:
        conditions: Sequence[str] = self.bouts[who].state.conditions
        return conditions

    def all_who_are(self, condition: str) -> Sequence[str]:
        if condition not in self._having:
            self._having[condition] = [who for who in self.fight.order if condition in self.bouts[who].state.conditions]
        return self._having[condition]

    def effects(self, who: str) -> Mapping[str, Any]:
        return self.bouts[who].standing().effects

    def can_act(self, who: str) -> bool:
        return who in self._able

    def marks(self, who: str) -> Mapping[str, Any]:
        return self._marks[who]

    def mark(self, who: str, **marks: Any) -> None:
        own = self._marks[who]
        for name, value in marks.items():
            if value:
                own[name] = value
            elif name in own:
                del own[name]

    def tell(self, line: str, summary: str | None = None) -> None:
        pass

    @contextmanager
    def ruling(self, who: str, begin: Callable[[Source], W]) -> Iterator[W]:
        working = begin(QuickDice(self.dice, who))
        working.explaining = False
        yield working
        self._deliver(who, working.sends)

    def resolve(
        self,
        who: str,
        events: Sequence[Event],
        sender: str | None = None,
        modifiers: Any = None,
        time_told: bool = False,
    ) -> Bout[Any]:
        bout = self.bouts[who]
        before, bout.source.sender = bout.state.conditions, sender  # type: ignore[attr-defined]
        for event in events:  # `apply_at_once`, written out because this is a simulation's innermost loop
            handler = self._handlers.get(type(event))
            rest = handler(bout, event) if handler else None
            while rest is not None:
                rest = rest.run(bout) if rest.named else rest.function(bout, *rest.arguments)
        if bout.state.conditions is not before:
            self._take_stock(who, bout.state.conditions)
        if bout.sends:
            sends, bout.sends = bout.sends, ()
            self._deliver(who, sends)
        return bout

    def _take_stock(self, who: str, conditions: Sequence[str]) -> None:
        self._having.clear()
        is_there = self.fight.fighters[who].status == "fighting"
        is_able = is_there and self.game.tactics.DOWN.isdisjoint(conditions)
        is_up = is_able and self.out.isdisjoint(conditions)
        (self._able.add if is_able else self._able.discard)(who)
        if is_up != (who in self.up):
            self.up ^= {who}
            self.up_changed = True
