"""Reads the saved fights of format 1, which the table page wrote. Their results stand as they were stored.

Each move held a request to `resolve` for each fighter, or to the game's own order of turns. It also gets the commands
and roll keys that would make it today, so that it can be corrected like any other.
"""

from typing import Any, Literal

from msgspec import Struct, to_builtins
from msgspec.structs import replace

from knockdown.engine.reading import read
from knockdown.engine.tactics import Json
from knockdown.engine.wire import Answer, Due, Notice, Roll, Step
from knockdown.fight import changes
from knockdown.fight.dice import CommandDice
from knockdown.fight.entries import Earlier, Entry
from knockdown.fight.game import Game, game_called
from knockdown.fight.state import Fight, Fighter, read_fight
from knockdown.fight.wire import Dicing

LONGEST_ID = 100


class Order(Struct):
    slots: list[Json]
    turn: int
    round: int


class Result(Struct):
    status: Literal["done", "waiting"]
    rolls: list[Roll]
    steps: list[Step]
    warnings: list[str]
    combatant: Json = {}  # only the fields that changed
    effects: Json = {}
    wounds: list[Json] = []
    added: list[str] = []
    removed: list[str] = []
    notes: list[str] = []
    due: list[Due] = []
    summary: str = ""
    order: Order | None = None
    acting: str | None = None


class Part(Struct):
    who: str | None  # null for the order of turns
    events: list[Json]
    given: dict[str, Answer]
    seed: str = ""
    set: Json | None = None
    condition: tuple[str, bool] | None = None
    result: Result | None = None


class Turn(Struct):
    acting: str | None
    round: int


class Retyped(Struct):
    """A roll of the part with that seed was typed over."""

    seed: str
    key: str
    old: Answer | None = None


class Move(Struct):
    parts: list[Part]
    options: Json = {}
    text: str = ""
    leaves: str | None = None
    earlier: str | None = None
    turn: Turn | None = None
    ends: bool = False
    retyped: Retyped | None = None


class PageFight(Struct):
    game: str
    options: Json
    moves: list[Move]
    earlier: Earlier | None = None  # a long one is read a part at a time


def from_the_page(stored: Json) -> Json:
    old = read(stored, PageFight)
    reader = _Reader(game_called(old.game, "game"), old.earlier)
    for move in old.moves:
        reader.take(move)
    new = {"knockdown": "fight", "game": old.game, "options": old.options, "entries": to_builtins(reader.entries)}
    return {**new, "earlier": stored["earlier"]} if old.earlier else new


def _options_of(move: Move, game: Game) -> Json:
    """A blow from before anyone could catch fire must start none when it is corrected.

    Results of that time are known by their `effects`, which held shock and defense alone.
    """
    is_old_blow = any(
        part.result and set(part.result.effects) == {"defense", "shock"} and event.get("kind") == "blow"
        for part in move.parts
        for event in part.events
    )
    has_fire = any(option.id == "catch_fire" for option in game.description.options)
    return {"catch_fire": False, **move.options} if is_old_blow and has_fire else move.options


class _Reader:
    def __init__(self, game: Game, earlier: Earlier | None) -> None:
        self.game, self.first = game, earlier.entries + 1 if earlier else 1
        self.fight = read_fight(earlier.fight, "earlier.fight") if earlier else Fight(game.ruleset.id)
        self.entries: list[Entry] = []
        self.ids = {fighter.name: who for who, fighter in self.fight.fighters.items()}
        self.listed = list(self.fight.order)  # as the page listed them, which was also the order of turns in most games
        self.joined: dict[str, Entry] = {}
        self.keys: dict[tuple[str, str], list[str]] = {}  # today's, by a part's seed and its own key
        self.finished = True

    def id_of(self, name: str) -> str:
        fits = 0 < len(name) <= LONGEST_ID
        return self.ids.setdefault(name, name if fits else f"{name[: LONGEST_ID - 10]}#{len(self.ids)}")

    def take(self, move: Move) -> None:
        before = self.fight
        seed = move.parts[0].seed if move.parts else ""
        entry = Entry(
            id=self.first + len(self.entries), commands=[], round=before.round, acting=before.acting, seed=seed
        )
        entry.options, entry.commands = _options_of(move, self.game), self._commands(move)
        self.entries.append(entry)
        if (retyped := move.retyped) and retyped.old is not None:
            entry.typed_over = dict.fromkeys(self.keys.get((retyped.seed, retyped.key), ()), retyped.old)
        self.joined |= {each["who"]: entry for each in entry.commands if each["kind"] == "join"}
        self.finished &= all(part.result and part.result.status == "done" for part in move.parts)
        self.fight = replace(
            before, revision=before.revision + 1, order=list(before.order), fighters=dict(before.fighters)
        )
        keys = CommandDice(self.game, Dicing(), "", entry.id)
        lines = [move.text or ("A roll was typed over." if move.retyped else "")]
        for part in move.parts:
            self._keep_dice(entry, part, keys)
            if self.finished and part.result:
                lines.append(self._take_result(entry, part, part.result))
        self._take_turns(move)
        if self.fight.acting and (self.fight.acting, self.fight.round) != (before.acting, before.round):
            lines.append(f"{self._fighter(self.fight.acting).name}'s turn.")
        entry.line = entry.summary = " ".join(filter(None, lines)) or "Nothing changes."
        if self.finished:
            entry.change = changes.between(before, self.fight)
        else:
            entry.line = entry.summary = move.text or "This move was not finished."

    def _fighter(self, who: str) -> Fighter:
        return self.fight.fighters.get(who) or Fighter(who, "", {}, {})

    def _commands(self, move: Move) -> list[Json]:
        started = self.fight.round > 0
        if move.leaves:
            who = self.id_of(move.leaves)
            self.listed = [each for each in self.listed if each != who]
            return [{"kind": "leave", "who": who}]
        if move.earlier:
            at = self.listed.index(who) if (who := self.id_of(move.earlier)) in self.listed else 0
            self.listed[max(0, at - 1) : at + 1] = reversed(self.listed[max(0, at - 1) : at + 1])
            moves_turns = at and not self.game.description.turn_order
            return [{"kind": "reorder", "who": who, "before": self.listed[at]}] if moves_turns else []
        if move.ends or move.turn:
            start = {"kind": "start", "order": list(self.listed)}
            return [{"kind": "end"}] * started if move.ends else [{"kind": "next"} if started else start]
        if move.parts and move.parts[0].who is None:
            last = move.parts[0].events[-1] if move.parts[0].events else {"kind": "next"}
            if last.get("kind") in ("join", "leave", "next"):
                return [{"kind": "next" if started else "start"}]
            return [{**last, "kind": "act", "action": last.get("kind")}]
        return [command for part in move.parts for command in self._part_commands(part)]

    def _part_commands(self, part: Part) -> list[Json]:
        who, commands = self.id_of(str(part.who)), list[Json]()
        if who not in self.listed:
            self.listed.append(who)
            sheet = {name: value for name, value in (part.set or {}).items() if value is not None}
            commands.append({"kind": "join", "who": who, "combatant": sheet})
        elif part.set or part.condition:
            switched = {"add" if part.condition[1] else "remove": [part.condition[0]]} if part.condition else {}
            commands.append({"kind": "edit", "who": who, "combatant": part.set or {}, **switched})
        return commands + [{"kind": "apply", "who": who, "events": part.events}] * bool(part.events)

    def _keep_dice(self, entry: Entry, part: Part, keys: CommandDice) -> None:
        """A roll for the order of turns says whose it is only in its label."""
        rolls = {roll.key: roll for roll in part.result.rolls} if part.result else {}
        for old_key in {**rolls, **part.given}:
            purpose, _, number = old_key.partition(".")[2].partition(".")
            roll = rolls.get(old_key)
            name = part.who if part.who is not None else roll.label.partition(" for ")[2] if roll else ""
            who, known = self.id_of(name), self.game.purposes.get(purpose)
            key = keys.key_for(who, f"{purpose}.{number}" if known and known.numbered else purpose)
            keys.met.add(key)
            if roll:
                roll.key, roll.who = key, who
            if old_key not in part.given:
                continue
            entry.given[key] = part.given[old_key]
            self.keys[part.seed, old_key] = [key]
            if purpose == "initiative" and entry.round and (late := self.joined.get(who)):
                on_joining = f"{late.id}.{who}.initiative"  # which is when a latecomer rolls today
                late.given[on_joining] = part.given[old_key]
                self.keys[part.seed, old_key].append(on_joining)

    def _take_result(self, entry: Entry, part: Part, result: Result) -> str:
        who = None if part.who is None else self.id_of(part.who)
        entry.rolls += result.rolls
        entry.steps += [replace(step, event=entry.id, who=who) for step in result.steps]
        entry.wounds += [{**wound, "event": entry.id, "who": who} for wound in result.wounds]
        entry.notices += [Notice("note", text) for text in result.warnings]
        if who is None:
            self._take_order(result)
            return " ".join(step.text for step in result.steps)
        old = self.fight.fighters.get(who) or Fighter(str(part.who), "", {}, {})
        sheet: dict[str, Any] = {**old.combatant, **(part.set or {})}
        if part.condition:
            others = [each for each in sheet.get("conditions", ()) if each != part.condition[0]]
            sheet["conditions"] = others + [part.condition[0]] * part.condition[1]
        sheet = {name: value for name, value in {**sheet, **result.combatant}.items() if value is not None}
        self.fight.fighters[who] = replace(
            old, combatant=sheet, effects=result.effects, notes=result.notes, due=result.due
        )
        return result.summary if result.wounds or result.added or result.removed or result.rolls else ""

    def _take_order(self, result: Result) -> None:
        fight, slots = self.fight, result.order.slots if result.order else []
        fight.order = [self.id_of(str(slot.get("name"))) for slot in slots]
        fight.acting = None if result.acting is None else self.id_of(result.acting)
        fight.round = result.order.round if result.order and fight.acting else 0
        for who, slot in zip(fight.order, slots, strict=True):
            if who in fight.fighters:
                marks = {name: value for name, value in slot.items() if value and isinstance(value, int)}
                fight.fighters[who] = replace(fight.fighters[who], rank=(marks.pop("total", 0),), marks=marks)

    def _take_turns(self, move: Move) -> None:
        fight, own_order = self.fight, self.game.description.turn_order
        if move.turn:
            fight.acting = None if move.turn.acting is None else self.id_of(move.turn.acting)
            fight.round = move.turn.round
        elif own_order and not self.finished and move.parts and move.parts[0].who is None:
            fight.round = fight.round or 1
        if move.ends:
            fight.acting, fight.round = None, 0
        if move.leaves:
            fight.fighters.pop(self.id_of(move.leaves), None)
        slotted = fight.order if own_order and fight.round else []
        fight.order = [who for who in dict.fromkeys([*slotted, *self.listed]) if who in fight.fighters]
        fight.arranged = not own_order and (
            fight.round > 0 or (not move.ends and (fight.arranged or bool(move.earlier)))
        )
        gone = fight.order[: fight.order.index(fight.acting) + 1] if fight.acting in fight.order else []
        for who, fighter in fight.fighters.items():
            went = fight.round if who in gone else max(0, min(fighter.went, fight.round - 1))
            if went != fighter.went or (not fight.round and (fighter.rank or fighter.marks)):
                fight.fighters[who] = replace(fighter, went=went, **({} if fight.round else {"rank": (), "marks": {}}))
