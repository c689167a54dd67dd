"""A saved fight: a log of commands, rolls and outcomes. Opening reads the outcomes; only correcting replays."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import Any, Self
from unicodedata import normalize

from msgspec import DecodeError, json
from msgspec.structs import replace

from knockdown.engine.errors import BAD_FILE, NEWER_MEMORY, OVER_LIMIT, KnockdownError, illegal, invalid, unknown
from knockdown.engine.formats import Format
from knockdown.engine.limits import MAX_LOG
from knockdown.engine.names import counted
from knockdown.engine.reading import read
from knockdown.engine.ruleset import Job, finish
from knockdown.engine.tactics import Json
from knockdown.engine.wire import Answer, Waiting
from knockdown.fight import changes
from knockdown.fight.entries import Entry, Saved, Splice
from knockdown.fight.format1 import from_the_page
from knockdown.fight.game import game_called
from knockdown.fight.play import Outcome, Umpire
from knockdown.fight.replay import Replay, following_the_blow, recorded, struck_out
from knockdown.fight.roster import changed_figures, changed_sheet
from knockdown.fight.state import Fight, read_fight
from knockdown.fight.wire import Dicing, Played

FORMAT = Format([from_the_page], key="format")
CORRECTIONS_KEPT = 10  # each holds all the entries that it replaced
TOO_FAR_BACK = "That is too far back in a long fight to be corrected. Edit the fighter as they are now instead."
Result = Played | Waiting


class Log:
    """Its methods change it only when they are done: a refusal, or a wait for a roll, leaves it as it was."""

    def __init__(self, saved: Saved) -> None:
        self.saved, self.game = saved, game_called(saved.game, "game")
        self._earlier = saved.earlier.entries if saved.earlier else 0  # entries that are kept elsewhere
        self.fight = self._fight_before(len(saved.entries))
        self._ids = {entry.id for entry in saved.entries}

    @classmethod
    def new(cls, ruleset: str, options: Json | None = None) -> Self:
        read(options or {}, game_called(ruleset).options, "options")
        return cls(Saved(knockdown="fight", format=FORMAT.version, game=ruleset, options=options or {}))

    @classmethod
    def after(cls, fight: Fight, earlier: int, ids: Iterable[str] = ()) -> Self:
        """To `play` on from a log that is kept elsewhere, and has `earlier` entries and these texts for ids.

        It holds only the new entries, so it cannot undo or correct.
        """
        log = cls(Saved(knockdown="fight", format=FORMAT.version, game=fight.ruleset, options=fight.options))
        log.fight, log._earlier, log._ids = fight, earlier, set(ids)
        return log

    @property
    def _next_number(self) -> int:
        return self._earlier + len(self.saved.entries) + 1

    @classmethod
    def open(cls, stored: Any, whole: bool = True) -> Self:
        """Unless it must be `whole`, its first entries may be left out and summed up in `earlier`."""
        if whole and isinstance(stored, dict) and "earlier" in stored:
            raise KnockdownError(BAD_FILE, "That is only the end of a saved fight. Export the whole of it.")
        try:
            return cls._read(stored)
        except KnockdownError:
            # Some programs rewrite é as e and an accent. An id then outgrows its limit, or no longer matches its key.
            with suppress(KnockdownError, DecodeError, RecursionError):
                text = json.encode(stored).decode()
                if (composed := normalize("NFC", text)) != text:
                    return cls._read(json.decode(composed))
            raise

    @classmethod
    def _read(cls, stored: Any) -> Self:
        if not isinstance(stored, dict) or stored.get("knockdown") != "fight":
            raise KnockdownError(BAD_FILE, "That is not a saved fight.")
        try:
            log = cls(read(FORMAT.brought_up_to_date(stored, "format"), Saved))
            for who in log.fight.order:
                Umpire(log.game, Dicing(), "").scene(log.fight).sheet(who)
        except KnockdownError as error:
            if error.code == NEWER_MEMORY:
                raise KnockdownError(
                    NEWER_MEMORY, "That fight was saved by a newer Knockdown. Update this one."
                ) from None
            plain: dict[str, object] = {"plain": "That saved fight is damaged."}
            raise KnockdownError(BAD_FILE, f"That saved fight is damaged, at {error.message}", plain) from None
        return log

    def _fight_before(self, index: int, entries: Sequence[Entry] | None = None) -> Fight:
        counting = [each.change for each in (self.saved.entries if entries is None else entries)[:index] if each.change]
        if earlier := self.saved.earlier:
            counting.insert(0, changes.between(Fight(self.saved.game), read_fight(earlier.fight, "earlier.fight")))
        return replace(changes.added_up(self.saved.game, counting, "entries"), options=self.saved.options)

    def _told(self, line: str, dicing: Dicing | None = None, seed: str = "", *outcomes: Outcome) -> Played:
        result = Umpire(self.game, dicing or Dicing(), seed).result(self.fight, outcomes)
        assert isinstance(result, Played)
        result.line = line
        return result

    def view(self) -> Played:
        return self._told(next((entry.line for entry in reversed(self.saved.entries) if entry.change), ""))

    def play(
        self, commands: Sequence[Json], dicing: Dicing, seed: str, options: Json | None = None, one_turn: bool = False
    ) -> Job[Result]:
        """An entry for each command. Moves that were left unfinished when the page saved them come first.

        With `one_turn`, commands that come after the turn has passed are left out.
        """
        entries, umpire = self.saved.entries, Umpire(self.game, dicing, seed)
        at = len(entries)
        while at and entries[at - 1].unfinished:
            at -= 1
        replay = Replay(self.game, dicing)
        fight, added = yield from replay.of(self.fight, entries[at:], strict=False)
        if replay.outcomes and replay.outcomes[-1].ask:
            return umpire.result(self.fight, replay.outcomes)

        fight = replace(fight, options=self.saved.options if options is None else options)
        self._check_ids(commands)
        outcomes = yield from umpire.run_all(fight, commands, lambda index: self._next_number + index, one_turn)
        result = umpire.result(outcomes[-1].fight if outcomes else fight, replay.outcomes + outcomes)
        if isinstance(result, Waiting):
            return result
        for number, (sent, outcome) in enumerate(zip(commands, outcomes, strict=not one_turn), self._next_number):
            entry = Entry(
                id=number if sent.get("id") is None else sent["id"],
                commands=[],
                said=sent.get("text", ""),
                round=fight.round,
                acting=fight.acting,
                options=fight.options,
                seed=seed,
            )
            added.append(recorded(entry, fight, outcome))
            fight = outcome.fight
        if added and self._earlier + at + len(added) - added[-1].only_ends > MAX_LOG:
            problem = f"a log holds {MAX_LOG:,} moves. End the fight, and carry the fighters into a new one."
            raise invalid("commands", problem, OVER_LIMIT)
        entries[at:], self.fight, self.saved.options = added, fight, fight.options
        self._ids.update(entry.id for entry in added)
        self.saved.undone = [] if added else self.saved.undone
        return result

    def _check_ids(self, commands: Sequence[Json]) -> None:
        """Two entries with one id would share their dice, and numbers are kept for the entries that have no id."""
        for index, own in ((index, sent["id"]) for index, sent in enumerate(commands) if sent.get("id") is not None):
            in_its_place = str(own) == str(self._next_number + index)
            if not in_its_place and (str(own).isdecimal() or (isinstance(own, str) and own in self._ids)):
                raise invalid(f"commands[{index}].id", "in a log, an id is the entry's number or a text not yet used.")

    def _last_change(self) -> Splice | None:
        entries, last = self.saved.entries, self.saved.corrections[-1] if self.saved.corrections else None
        if last and last.at + len(last.entries) == len(entries):
            return last
        return Splice(len(entries) - 1, [], entries[-1].line or entries[-1].said) if entries else None

    @property
    def undo_text(self) -> str | None:
        """What `undo` would take back."""
        return splice.text if (splice := self._last_change()) else None

    @property
    def redo_text(self) -> str | None:
        return self.saved.undone[-1].text if self.saved.undone else None

    def undo(self) -> Job[Played]:
        saved, splice = self.saved, self._last_change()
        if splice is None:
            raise illegal("There is nothing to undo.")
        if not splice.correction and saved.entries[-1].typed_over:
            splice = yield from self._before_typing_over(splice)
        saved.undone.append(self._swap(splice))
        saved.corrections = [each for each in saved.corrections if each is not splice]
        return self._told(f"Undone: {splice.text}")

    def _before_typing_over(self, last: Splice) -> Job[Splice]:
        """Format 1 kept only the old number of a roll that was typed over, so what came of it is worked out again."""
        *entries, typing = self.saved.entries
        for at, entry in enumerate(entries):
            if not typing.typed_over.keys().isdisjoint(entry.given):
                old = [replace(each, given=_overlaid(each.given, typing.typed_over)) for each in entries[at:]]
                _, replayed = yield from Replay(self.game, Dicing()).of(self._fight_before(at), old, strict=False)
                return replace(last, at=at, entries=replayed)
        return last

    def redo(self) -> Played:
        if not self.saved.undone:
            raise illegal("There is nothing to redo.")
        replaced = self._swap(self.saved.undone[-1])
        self.saved.undone.pop()
        self.saved.corrections += [replaced] * replaced.correction
        return self._told(f"Redone: {replaced.text}")

    def _swap(self, splice: Splice) -> Splice:
        """Returns the splice that swaps them back."""
        old = self.saved.entries
        new = old[: splice.at] + splice.entries
        self.fight, self.saved.entries = self._fight_before(len(new), new), new
        self._ids = {entry.id for entry in new}
        return replace(splice, entries=old[splice.at :])

    def _entry(self, number: int) -> Entry:
        if not 1 <= number < self._next_number:
            raise invalid("entry", f"there is no entry {number}. The log has {self._next_number - 1}.")
        if number <= self._earlier:
            raise illegal(TOO_FAR_BACK)
        return self.saved.entries[number - self._earlier - 1]

    def _numbered(self) -> Iterable[tuple[int, Entry]]:
        return enumerate(self.saved.entries, self._earlier + 1)

    def amend(self, number: int, commands: Sequence[Json] | None, dicing: Dicing) -> Job[Result]:
        """Other commands for an entry, or in `dicing` other rolls, or both. It brings back one that was removed."""
        entry = replace(self._entry(number), removed=False)
        if commands is not None:
            said = " ".join(str(each.get("text", "")) for each in commands).strip()
            scene = Umpire(self.game, Dicing(), "").scene(self._fight_before(number - self._earlier - 1))
            given = entry.given | following_the_blow(entry, commands, scene)
            entry = replace(entry, commands=list(commands), said=said, given=given)
        return self._correct(number, entry, dicing, "Amended")

    def reroll(self, key: str, dicing: Dicing, seed: str) -> Job[Result]:
        """For Luck. Every other roll of that entry is on record, so a new seed throws only this one afresh."""
        rolls = {roll.key: number for number, entry in self._numbered() for roll in entry.rolls}
        if key not in rolls:
            raise unknown("key", "roll", key, list(rolls)[-200:])
        entry = self._entry(rolls[key])
        entry = replace(entry, seed=seed, given={name: answer for name, answer in entry.given.items() if name != key})
        return self._correct(rolls[key], entry, dicing, "Rolled again in", seed)

    def remove(self, number: int, dicing: Dicing) -> Job[Result]:
        entry = self._entry(number)
        if entry.removed:
            raise illegal(f"Entry {number} has been removed already.")
        return self._correct(number, replace(struck_out(entry, "Removed."), removed=True), dicing, "Removed")

    def correct(self, who: str, fields: Json, dicing: Dicing) -> Job[Result]:
        """The sheet was mistyped, so it is changed where the fighter joined, and every roll is judged again."""
        joins = [
            (number, index)
            for number, entry in self._numbered()
            for index, command in enumerate(entry.commands)
            if entry.change and command.get("kind") == "join" and command.get("who") == who
        ]
        if not joins and self._earlier and who in self.fight.fighters:
            raise illegal(TOO_FAR_BACK)
        if not joins:
            raise unknown("who", "fighter", who, self.fight.fighters)
        number, index = joins[-1]
        commands = list(self._entry(number).commands)
        joined = read(
            commands[index].get("combatant", {}), Json, f"log.entries[{number - 1}].commands[{index}].combatant"
        )
        sheet = changed_sheet(self.game, joined, fields, same_wounds=True)
        commands[index] = {**commands[index], "combatant": sheet}
        figures = ", ".join(changed_figures(self.game, joined, sheet, fields))
        name = self.fight.fighters[who].name if who in self.fight.fighters else joined.get("name") or who
        entry = replace(self._entry(number), commands=commands)
        return self._correct(number, entry, dicing, "Corrected the sheet in", what=figures and f"{name}, {figures}.")

    def _correct(
        self, number: int, entry: Entry, dicing: Dicing, verb: str, seed: str = "", what: str = ""
    ) -> Job[Result]:
        """`what` is told in place of the entry's new line."""
        saved, at = self.saved, number - self._earlier - 1
        old = saved.entries[at:]
        # Without the `next` that it had, the log's later turns are meant to fall on other fighters.
        kinds, were = ([each.get("kind") for each in one.commands if not one.removed] for one in (entry, old[0]))
        replay = Replay(self.game, dicing, keeps_turns=("next" in kinds) == ("next" in were))
        fight, new = yield from replay.of(self._fight_before(at), [entry, *old[1:]], strict=True)
        if replay.outcomes and replay.outcomes[-1].ask:
            return Umpire(self.game, dicing, seed).result(self.fight, replay.outcomes[-1:])
        text = f"{verb} entry {number}: {what or new[0].line}"
        saved.entries, self.fight = saved.entries[:at] + new, replace(fight, options=saved.options)
        saved.corrections = [*saved.corrections, Splice(at, old, text, correction=True)][-CORRECTIONS_KEPT:]
        saved.undone = []
        own = [] if entry.removed else replay.outcomes[:1]
        used = {key for outcome in replay.outcomes for key in outcome.given}
        spare = Dicing(given={key: answer for key, answer in dicing.given.items() if key not in used})
        return self._told(" ".join([text, *_knock_ons(number, old, new)]), spare, seed, *own)

    def carry(self, who: Sequence[str] | None = None) -> "Log":
        """A new log, with these fighters as they are now. By default, all who live."""
        if self.fight.round:
            raise illegal("End the fight first, so that only what outlasts it is carried over.")
        scene, log = Umpire(self.game, Dicing(), "").scene(self.fight), Log.new(self.saved.game, self.saved.options)
        living = [each for each in self.fight.fighters if "dead" not in scene.conditions(each)]
        carried = living if who is None else [scene.known(each, f"who[{index}]") for index, each in enumerate(who)]
        joins = [
            {
                "kind": "join",
                "who": each,
                "side": scene[each].side,
                "combatant": {**scene[each].combatant, "name": scene.name(each)},
            }
            for each in dict.fromkeys(carried)
        ]
        finish(log.play(joins, Dicing(), ""))
        return log


def _overlaid(given: dict[str, Answer], others: dict[str, Answer]) -> dict[str, Answer]:
    return {key: others.get(key, answer) for key, answer in given.items()}


MOST_KNOCK_ONS = 5


def _knock_ons(first: int, old: Sequence[Entry], new: Sequence[Entry]) -> list[str]:
    """What the correction did to later entries."""
    changed = [
        f"Entry {number} is struck out: {now.struck}" if now.struck else f"Entry {number} is now: {now.line}"
        for number, (was, now) in enumerate(zip(old, new, strict=True), first)
        if number > first and (was.line, bool(was.struck)) != (now.line, bool(now.struck))
    ]
    more = len(changed) - MOST_KNOCK_ONS
    return changed[:MOST_KNOCK_ONS] + [f"{counted(more, 'more move')} changed."] * (more > 0)
