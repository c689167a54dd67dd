"""Works out a log's entries again after a correction, with the dice that they had."""

import re
from collections.abc import Sequence
from functools import partial

from msgspec.structs import replace

from knockdown.engine.errors import KnockdownError, illegal
from knockdown.engine.ruleset import Job
from knockdown.engine.tactics import Json
from knockdown.engine.wire import Answer
from knockdown.fight import changes, turns
from knockdown.fight.entries import Entry
from knockdown.fight.game import Game
from knockdown.fight.play import Outcome, Umpire
from knockdown.fight.scene import FightScene
from knockdown.fight.state import Fight
from knockdown.fight.typed import read_line
from knockdown.fight.wire import Dicing, Say

_NAMES_A_FIGHTER = re.compile(r"\.(who|target|before|after|order|give_way)(\[\d+\])?$")


def recorded(entry: Entry, before: Fight, outcome: Outcome) -> Entry:
    return replace(
        entry,
        commands=outcome.commands,
        given=entry.given | outcome.given,
        line=outcome.line,
        summary=outcome.summary,
        wounds=outcome.wounds,
        rolls=outcome.rolls,
        steps=outcome.steps,
        notices=list(outcome.notices.values()),
        change=changes.between(before, outcome.fight),
        struck="",
        removed=False,
    )


def struck_out(entry: Entry, why: str) -> Entry:
    """It keeps its line, so that the log shows what is struck out."""
    return replace(entry, wounds=[], rolls=[], steps=[], notices=[], change=None, struck=why)


def _victim(commands: Sequence[Json], scene: FightScene) -> str | None:
    """The one fighter that these apply events to, if that is all that they do."""
    try:
        if len(commands) == 1 and isinstance(typed := scene.game.read_command(commands[0]), Say):
            commands = read_line(scene, typed.text)
    except KnockdownError:
        return None  # the replay says what is wrong with it
    who = commands[0].get("who") if len(commands) == 1 and _has(commands, "apply") else None
    return who if isinstance(who, str) and who in scene.fight.fighters else None


def following_the_blow(entry: Entry, commands: Sequence[Json], scene: FightScene) -> dict[str, Answer]:
    """A blow from nobody has its dice under its victim's name. Turned on another, it must do the same damage."""
    was, now = _victim(entry.commands, scene), _victim(commands, scene)
    attackers = {name for name, purpose in scene.game.purposes.items() if purpose.attackers}
    keys = [roll.key for roll in entry.rolls if roll.purpose in attackers and roll.key in entry.given]
    old, new = f"{entry.id}.{was}.", f"{entry.id}.{now}."
    return {new + key.removeprefix(old): entry.given[key] for key in keys} if was and now else {}


def _has(commands: Sequence[Json], *kinds: str) -> bool:
    return any(command.get("kind") in kinds for command in commands)


def _why_not(error: KnockdownError) -> str:
    """The id was right when it was sent, so a guess at a misspelling would only mislead."""
    if error.data["code"] == "unknown_value" and _NAMES_A_FIGHTER.search(str(error.data.get("field"))):
        return "It names someone who is not in the fight."
    return str(error.data["plain"])


def _fitted(command: Json, fight: Fight) -> Json:
    """When a correction changes who is there, an order of turns or a blast still holds for the others."""
    field = "who" if command.get("kind") == "apply" else "order"
    if not isinstance(named := command.get(field), list):
        return command
    there = [who for who in named if who in fight.order]
    if field == "order":
        there += [who for who in fight.order if who not in named]
    return {**command, field: there or named}


def _catch_up(entry: Entry, scene: FightScene) -> None:
    """Someone who no longer fell has turns that the log never ended. They pass, so later moves keep their place."""
    fight = scene.fight

    def is_behind() -> bool:
        if fight.round != entry.round or fight.acting == entry.acting:
            return fight.round < entry.round
        return entry.acting in fight.fighters and scene[str(entry.acting)].went < fight.round

    def is_due() -> bool:
        """Short of a fighter who has since fallen, it stops at whoever would have followed."""
        if fight.round < entry.round or scene.can_act(str(entry.acting)) or fight.acting is None:
            return True
        return fight.order.index(fight.acting) < fight.order.index(str(entry.acting))

    while fight.round and is_behind() and is_due():
        turns.next_turn(scene)
    if (
        fight.round
        and _has(entry.commands, "next", "act")
        and (fight.round, fight.acting) != (entry.round, entry.acting)
    ):
        name = scene.name(entry.acting) if entry.acting in fight.fighters and entry.acting else "that fighter"
        raise illegal(f"It is no longer the turn of {name}.")


class Replay:
    """`dicing` has the rolls that were typed over, and says which newly needed ones to ask for."""

    def __init__(self, game: Game, dicing: Dicing, keeps_turns: bool = True) -> None:
        self.game, self.dicing, self.keeps_turns = game, dicing, keeps_turns
        self.outcomes: list[Outcome] = []

    def of(self, fight: Fight, entries: Sequence[Entry], strict: bool) -> Job[tuple[Fight, list[Entry]]]:
        """Stops at a roll that is asked for. If `strict`, the first entry's refusal is raised, and not struck out."""
        done: list[Entry] = []
        for entry in entries:
            is_new = strict and not done
            try:
                outcome = None if entry.removed else self._run(fight, entry, is_new)
            except KnockdownError as error:
                if is_new or error.data.get("key") in self.dicing.given:
                    raise
                outcome, entry = None, struck_out(entry, _why_not(error))
            if outcome:
                self.outcomes.append(outcome)
                if outcome.ask:
                    break
                fight, entry = outcome.fight, recorded(entry, fight, outcome)
            done.append(entry)
            yield
        return fight, done

    def _run(self, fight: Fight, entry: Entry, is_new: bool) -> Outcome:
        as_written = is_new or _has(entry.commands, "join", "leave")
        commands = entry.commands if as_written else [_fitted(command, fight) for command in entry.commands]
        given, fight = entry.given | self.dicing.given, replace(fight, options=entry.options)
        first = partial(_catch_up, entry) if self.keeps_turns or _has(entry.commands, "act") else None
        while True:
            # An old log may hold a sheet that would be refused today, and its fighter must not vanish for that.
            umpire = Umpire(self.game, Dicing(given=given, ask=self.dicing.ask), entry.seed, checks_sheets=is_new)
            try:
                outcome = umpire.run(fight, commands, entry.id, first=first)
                # The entry keeps its whole list, in case the missing fighter is brought back.
                return outcome if commands == entry.commands else replace(outcome, commands=entry.commands)
            except KnockdownError as error:
                # The correction changed the dice of this roll, or its choices, so the old answer no longer fits.
                key = error.data.get("key")
                if key not in given or key in self.dicing.given:
                    raise
                del given[str(key)]
