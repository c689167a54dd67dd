"""A fight in the middle of one command: its fighters, and the events that pass between them."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from operator import itemgetter
from typing import Any

from msgspec import Struct, json
from msgspec.structs import replace

from knockdown.engine.bout import Bout
from knockdown.engine.errors import OVER_LIMIT, KnockdownError, invalid, unknown
from knockdown.engine.limits import MAX_COMMAND_EVENTS, MAX_RELAYS
from knockdown.engine.reading import read
from knockdown.engine.resolve import apply_at_once
from knockdown.engine.tactics import Json, Rank, W
from knockdown.engine.telling import tell
from knockdown.engine.wire import Event, Notice, Sent, Step
from knockdown.engine.words import Words
from knockdown.engine.working import Source, Working
from knockdown.fight import turns
from knockdown.fight.cards import refuse_new_faults
from knockdown.fight.dice import CommandDice, FighterDice
from knockdown.fight.game import Game
from knockdown.fight.naming import find_fighter
from knockdown.fight.state import Fight, Fighter

_encode, _decode = json.Encoder().encode, json.Decoder().decode
_ONLY_TEXT = frozenset([str])
_value = itemgetter(1)


def plain(value: object) -> Any:
    """Just as a client would get it, so that a fight kept in process never differs from one sent back."""
    return _decode(_encode(value))


class _About(Struct):
    """An error raised inside says which fighter it is about."""

    who: str

    def __enter__(self) -> None:
        pass

    def __exit__(self, _kind: object, error: BaseException | None, _traceback: object) -> None:
        if isinstance(error, KnockdownError):
            error.data.setdefault("who", self.who)


class FightScene:
    """Works on its own copy of the fight, so a command that fails has changed nothing."""

    def __init__(self, game: Game, fight: Fight, options: Any, dice: CommandDice) -> None:
        self.game, self.options, self.dice = game, options, dice
        self.fight = replace(fight, order=list(fight.order), fighters=dict(fight.fighters))
        self.lines: list[str] = []
        self.summaries: list[str] = []
        self.steps: list[Step] = []
        self.wounds: list[Json] = []
        self.notices: dict[str, Notice] = {}  # by warning
        self.events = 0
        self.joined: dict[str, Json] = {}  # the sheet that each newcomer came with
        self._sheets: dict[str, tuple[Json, Any]] = {}
        self._looks: dict[str, tuple[Json, Bout[Any]]] = {}
        self._finished: dict[str, tuple[Json, Bout[Any]]] = {}
        self._relays = 0
        self._at_first = fight.fighters
        self.checks_sheets = True

    @property
    def acting(self) -> str | None:
        return self.fight.acting

    @property
    def order(self) -> Sequence[str]:
        return self.fight.order

    def __getitem__(self, who: str) -> Fighter:
        return self.fight.fighters[who]

    def change(self, who: str, **fields: Any) -> None:
        self.fight.fighters[who] = replace(self.fight.fighters[who], **fields)

    def name(self, who: str) -> str:
        return self.fight.fighters[who].name

    def side(self, who: str) -> str:
        return self.fight.fighters[who].side

    def sheet(self, who: str) -> Any:
        combatant, known = self.fight.fighters[who].combatant, self._sheets.get(who)
        if known is None or known[0] is not combatant:
            with _About(who):
                known = self._sheets[who] = combatant, read(combatant, self.game.ruleset.combatant, "combatant")
        return known[1]

    def look(self, who: str) -> Bout[Any]:
        combatant, known = self.fight.fighters[who].combatant, self._looks.get(who)
        if known is None or known[0] is not combatant:
            with _About(who):
                known = self._looks[who] = combatant, self.new_bout(who)
        return known[1]

    def close(self) -> None:
        """From now on it is only looked at, for which the bouts that have finished will do."""
        self._looks |= self._finished
        for who, fighter in self.fight.fighters.items():
            if (
                fighter is not self._at_first.get(who)
                and (tags := self.game.ruleset.cards.tags(self, who)) != fighter.tags
            ):
                self.change(who, tags=tags)

    def _taken_over(self, who: str, sender: str | None) -> Bout[Any]:
        """The bout that was only looked at goes on to take the events, which spares reading the sheet again."""
        bout = self.look(who)
        del self._looks[who]
        bout.source = FighterDice(self.dice, who, sender)
        return bout

    def new_bout(
        self, who: str, events: Sequence[Event] = (), sender: str | None = None, modifiers: Any = None
    ) -> Bout[Any]:
        ruleset = self.game.ruleset
        request = ruleset.request(combatant=self.sheet(who), events=events, options=self.options, modifiers=modifiers)
        bout = ruleset.begin(request, FighterDice(self.dice, who, sender))
        bout.name, bout.in_a_fight = self.name(who), bool(self.fight.round)
        return bout

    def effects(self, who: str) -> Mapping[str, Any]:
        return self[who].effects

    def rank(self, who: str) -> Rank:
        return self[who].rank

    def known(self, who: str, field: str) -> str:
        if who not in self.fight.fighters:
            raise unknown(field, "fighter", who, self.fight.fighters)
        return who

    def conditions(self, who: str) -> Sequence[str]:
        conditions: list[str] = self.fight.fighters[who].combatant.get("conditions", [])
        is_plain = conditions == [] or (type(conditions) is list and _ONLY_TEXT.issuperset(map(type, conditions)))
        return conditions if is_plain else list(self.sheet(who).conditions)  # which names the fault

    def all_who_are(self, condition: str) -> Sequence[str]:
        return [who for who in self.order if condition in self.conditions(who)]

    def can_act(self, who: str) -> bool:
        return self.fight.fighters[who].status == "fighting" and self.game.tactics.DOWN.isdisjoint(self.conditions(who))

    def foes(self, who: str) -> list[str]:
        fighters = self.fight.fighters
        side = fighters[who].side
        return [
            other
            for other in self.fight.order
            if other != who and not (side and fighters[other].side == side) and self.can_act(other)
        ]

    def still_to_act(self) -> list[str]:
        return [who for who in self.order if self[who].went < self.fight.round and self.can_act(who)]

    def marks(self, who: str) -> Mapping[str, Any]:
        return self.fight.fighters[who].marks

    def mark(self, who: str, **marks: Any) -> None:
        before = self.marks(who)
        kept = dict(filter(_value, {**before, **marks}.items()))
        if kept != before:
            self.change(who, marks=kept)

    def tell(self, line: str, summary: str | None = None) -> None:
        if line:
            self.lines.append(line)
        if seen := line if summary is None else summary:
            self.summaries.append(seen)

    def end_turn(self) -> None:
        turns.next_turn(self)

    def put_before(self, who: str, other: str) -> None:
        turns.put_before(self, who, other)

    def find(self, words: Words) -> str | None:
        return find_fighter(self.fight, words)

    @contextmanager
    def ruling(self, who: str, begin: Callable[[Source], W]) -> Iterator[W]:
        working = begin(FighterDice(self.dice, who))
        working.event = self.dice.command
        try:
            with _About(who):
                yield working
        finally:
            self._hear(who, working)
        self._deliver(who, working.sends)

    def check_sheet(self, who: str, before: Bout[Any] | None = None, typed: bool = False) -> None:
        if self.checks_sheets:
            with _About(who):
                refuse_new_faults(self.game, self.look(who), before, typed)

    def resolve(
        self,
        who: str,
        events: Sequence[Event],
        sender: str | None = None,
        modifiers: Any = None,
        time_told: bool = False,
    ) -> Bout[Any]:
        self.events += len(events)
        if self.events > MAX_COMMAND_EVENTS:
            raise invalid("events", f"that makes over {MAX_COMMAND_EVENTS:,} for one command. Send fewer.", OVER_LIMIT)
        ruleset, sheet, rolls = self.game.ruleset, self.sheet(who), len(self.dice.rolls)
        with _About(who):
            bout = self.new_bout(who, events, sender, modifiers) if modifiers else self._taken_over(who, sender)
            bout.event, bout.time_told = self.dice.command, time_told
            try:
                apply_at_once(ruleset, bout, events)
                now = bout.standing()
            finally:
                self._hear(who, bout)
                self.wounds += [{**wound, "who": who} for wound in plain(bout.wounds)] if bout.wounds else ()
        combatant, fighters = plain(now.combatant), self.fight.fighters
        fighters[who] = replace(
            fighters[who], combatant=combatant, effects=now.effects, notes=now.notes, due=now.due, crippled=now.crippled
        )
        self._finished[who] = combatant, bout
        self.tell(*tell(bout, self.name(who), sheet.conditions, self.dice.rolls[rolls:]))
        if bout.sends:
            self._deliver(who, bout.sends)
        return bout

    def _hear(self, who: str, working: Working) -> None:
        """Keeps its steps and warnings, also when it has stopped to ask for a roll."""
        for step in working.steps:
            step.who = step.who or who
        self.steps += working.steps
        for text, notice in zip(working.warnings, working.notices(), strict=True) if working.warnings else ():
            name = self.name(who)
            self.notices[f"{name}: {text}"] = Notice(notice.code, f"{name}: {notice.plain}")

    def _deliver(self, sender: str, sends: Sequence[Sent]) -> None:
        self._relays += 1
        if sends and self._relays > MAX_RELAYS:
            raise invalid("events", f"fighters have passed one back and forth {MAX_RELAYS} times.", OVER_LIMIT)
        for sent in sends:
            if sent.to in self.fight.fighters:  # an event may name an attacker who is not in this fight
                self.resolve(sent.to, [sent.event], sender)
        self._relays -= 1
