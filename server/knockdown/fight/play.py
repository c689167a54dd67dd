"""play(fight, commands, dice) -> the next fight, why, and the legal moves, or the roll it is waiting for."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from knockdown.engine.errors import OVER_LIMIT, KnockdownError, invalid, quoted
from knockdown.engine.limits import MAX_FIGHT_WORK
from knockdown.engine.names import listed, span
from knockdown.engine.reading import read
from knockdown.engine.ruleset import Job
from knockdown.engine.source import NeedsAnswer, unused_warnings
from knockdown.engine.tactics import Act, Json, Move
from knockdown.engine.wire import Answer, Ask, NewTurn, Notice, Roll, Step, Time, Waiting
from knockdown.fight import roster, turns
from knockdown.fight.dice import CommandDice, check_ask
from knockdown.fight.faults import blamed
from knockdown.fight.game import Game, game_called
from knockdown.fight.scene import FightScene
from knockdown.fight.state import Fight, read_fight
from knockdown.fight.typed import read_line
from knockdown.fight.wire import Apply, Dicing, Edit, End, Join, Leave, NextTurn, Play, Played, Reorder, Say, Start

UNUSED = Notice("unused_roll", "A roll that was given was not needed.")


LEAD_IN = 3  # sentences: enough for a first attack, what it did, and the second


class Outcome(Struct):
    """What came of one command. `commands` are as it was read: a typed line may stand for several."""

    fight: Fight
    commands: list[Json]
    line: str
    summary: str
    wounds: list[Json]
    rolls: list[Roll]
    steps: list[Step]
    notices: dict[str, Notice]
    given: dict[str, Answer]
    events: int = 0
    ask: Ask | None = None  # it stopped for this, and `fight` is as it was


def _apply(scene: FightScene, command: Apply) -> None:
    events = read(command.events, scene.game.events, "events")
    if isinstance(command.who, list):
        targets = [scene.known(who, f"who[{index}]") for index, who in enumerate(command.who)]
    else:
        everyone = [] if command.each else list(scene.order)
        targets = everyone if command.who is None else [scene.known(command.who, "who")]
    targets += [scene.known(who, "each") for who in command.each]
    targets = list(dict.fromkeys(targets))
    time_told = len(targets) > 1 and not command.each and [type(event) for event in events] == [Time]
    if time_told:
        company = "Everyone" if len(targets) == len(scene.order) else listed([scene.name(who) for who in targets])
        verb = ("rest{} for" if events[0].rest else "wait{}").format("s" * (company == "Everyone"))
        scene.tell(f"{company} {verb} {span(events[0].seconds)}.")
    told = len(scene.lines)
    for who in targets:
        own = [event | command.each[who] for event in command.events] if who in command.each else None
        theirs = events if own is None else read(own, scene.game.events, "events")
        scene.resolve(who, theirs, modifiers=command.modifiers, time_told=time_told)
    if len(scene.lines) == told:
        scene.tell(f"Nothing changes for {scene.name(targets[0]) if len(targets) == 1 else 'anyone'}.")


def _act(scene: FightScene, command: Act) -> None:
    turns.must_have_started(scene)
    if command.who:
        scene.known(command.who, "who")
    scene.game.tactics.act(scene, command)


HANDLERS: dict[type, Callable[[FightScene, Any], None]] = {
    Join: roster.join,
    Leave: roster.leave,
    Edit: roster.edit,
    Reorder: turns.reorder,
    Start: turns.start,
    NextTurn: turns.next_turn,
    End: turns.end,
    Apply: _apply,
}


class Umpire:
    """Runs one request's commands, each by itself."""

    def __init__(self, game: Game, dicing: Dicing, seed: str, checks_sheets: bool = True) -> None:
        self.game, self.dicing, self.seed, self.checks_sheets = game, dicing, seed, checks_sheets
        self._options: tuple[Json, Any] | None = None
        self._last: FightScene | None = None
        check_ask(game, dicing)

    def scene(self, fight: Fight, command_id: str | int = 0) -> FightScene:
        if self._options is None or self._options[0] != fight.options:
            self._options = fight.options, self.game.read_options(fight.options)
        return FightScene(
            self.game, fight, self._options[1], CommandDice(self.game, self.dicing, self.seed, command_id)
        )

    def run(
        self,
        fight: Fight,
        commands: Sequence[Json],
        command_id: str | int,
        index: int = 0,
        first: Callable[[FightScene], None] | None = None,
    ) -> Outcome:
        """All under one id and one revision. `index` is for errors, and `first` prepares the scene."""
        scene, ask = self.scene(fight, command_id), None
        scene.checks_sheets = self.checks_sheets
        done: list[Json] = []
        try:
            if first:
                first(scene)
            for sent in commands:
                done += self._carry_out(scene, sent, index)
            scene.fight.revision += 1
            scene.close()
            self._last = scene
        except NeedsAnswer as pause:
            ask, name = pause.ask, scene.name(str(pause.ask.who))
            ask.text = ask.text.replace(ask.label, f"{ask.label} for {name}", 1) if ask.dice else f"{name}: {ask.text}"
            ask.lead_in = ask.lead_in or " ".join(scene.summaries[-LEAD_IN:])
            ask.wounds = [wound for wound in scene.wounds if wound["who"] == ask.who] or ()
            if scene.acting and (scene.fight.round, scene.acting) != (fight.round, fight.acting):
                ask.new_turn = NewTurn(scene.fight.round, scene.acting)
        line = " ".join(scene.lines) or "Nothing changes."
        return Outcome(
            fight=fight if ask else scene.fight,
            commands=done,
            line=line,
            summary=" ".join(scene.summaries),
            wounds=scene.wounds,
            rolls=scene.dice.rolls,
            steps=scene.steps,
            notices=scene.notices,
            given=scene.dice.used,
            events=scene.events,
            ask=ask,
        )

    def _carry_out(self, scene: FightScene, sent: Json, index: int, typed: bool = False) -> list[Json]:
        try:
            command = self.game.read_command(sent)
            if isinstance(command, Say):
                lines = read_line(scene, command.text)
                return [done for each in lines for done in self._carry_out(scene, each, index, typed=True)]
            HANDLERS.get(type(command), _act)(scene, command)
            self.game.tactics.tidy(scene)
        except KnockdownError as error:
            raise blamed(error, scene, sent, index, typed) from None
        if isinstance(command, Join):  # with the ids that it made, so that a replay makes the same
            newcomers = list(scene.fight.fighters)[-command.copies :]
            side = {"side": command.side} if command.side else {}
            return [{"kind": "join", "who": who, **side, "combatant": scene.joined[who]} for who in newcomers]
        return [sent]

    def legal(self, fight: Fight) -> list[Move]:
        scene = self._last if self._last and self._last.fight is fight else self.scene(fight)
        if not fight.round:
            return [Move("Start the fight", {"kind": "start"})] if any(map(scene.can_act, fight.order)) else []
        own = self.game.tactics.legal(scene) if fight.acting else []
        return [*own, Move("Next turn", {"kind": "next"}), Move("End the fight", {"kind": "end"})]

    def result(self, fight: Fight, outcomes: Sequence[Outcome]) -> Played | Waiting:
        whole = outcomes[0] if len(outcomes) == 1 else _together(fight, outcomes)
        rolls, steps, notices, used, given = whole.rolls, whole.steps, whole.notices, whole.given, self.dicing.given
        if ask := whole.ask:
            return Waiting(ask, rolls, steps, list(notices), {**given, **used}, self.seed, list(notices.values()))
        if not given.keys() <= used.keys():
            notices = notices | dict.fromkeys(unused_warnings(given, list(used)), UNUSED)
        return Played(
            fight=fight,
            legal=self.legal(fight),
            line=whole.line,
            summary=whole.summary,
            wounds=whole.wounds,
            rolls=rolls,
            steps=steps,
            warnings=list(notices),
            notices=list(notices.values()),
            given=used,
            seed=self.seed,
        )

    def run_all(
        self, fight: Fight, commands: Sequence[Json], ids: Callable[[int], int], one_turn: bool = False
    ) -> Job[list[Outcome]]:
        """Up to the first that waits, or with `one_turn` that passes the turn. `ids` gives the default id of each."""
        outcomes: list[Outcome] = []
        work, acting = 0, fight.acting
        for index, (sent, command_id) in enumerate(zip(commands, ids_of(commands, ids), strict=True)):
            if index:
                yield
            outcomes.append(outcome := self.run(fight, [sent], command_id, index))
            fight, work = outcome.fight, work + outcome.events + len(outcome.rolls)
            if outcome.ask or (one_turn and fight.acting != acting):
                break
            if work > MAX_FIGHT_WORK:
                problem = f"these make over {MAX_FIGHT_WORK:,} events and rolls. Send fewer at once."
                raise invalid("commands", problem, OVER_LIMIT)
        return outcomes


def _together(fight: Fight, outcomes: Sequence[Outcome]) -> Outcome:
    return Outcome(
        fight=fight,
        commands=[command for outcome in outcomes for command in outcome.commands],
        line=" ".join(outcome.line for outcome in outcomes),
        summary=" ".join(outcome.summary for outcome in outcomes if outcome.summary),
        wounds=[wound for outcome in outcomes for wound in outcome.wounds],
        rolls=[roll for outcome in outcomes for roll in outcome.rolls],
        steps=[step for outcome in outcomes for step in outcome.steps],
        notices={text: notice for outcome in outcomes for text, notice in outcome.notices.items()},
        given={key: answer for outcome in outcomes for key, answer in outcome.given.items()},
        ask=outcomes[-1].ask if outcomes else None,
    )


def ids_of(commands: Sequence[Json], default: Callable[[int], int]) -> Iterator[Any]:
    named: set[str] = set()
    for index, sent in enumerate(commands):
        command_id = default(index) if sent.get("id") is None else sent["id"]
        if str(command_id) in named:
            raise invalid(f"commands[{index}].id", f"{quoted(command_id)} already names another command.")
        named.add(str(command_id))
        yield command_id


def fight_of(request: Play) -> tuple[Game, Fight]:
    if request.fight is None and request.ruleset is None:
        raise invalid("ruleset", "missing. Give `ruleset` for a new fight, or `fight` from the last result.")
    fight = Fight(str(request.ruleset)) if request.fight is None else read_fight(request.fight)
    game = game_called(fight.ruleset)
    if request.ruleset not in (None, fight.ruleset):
        raise invalid("ruleset", f"this is a {game.description.label} fight.")
    return game, fight if request.options is None else replace(fight, options=request.options)


def play(request: Play, seed: str) -> Job[Played | Waiting]:
    game, fight = fight_of(request)
    umpire, revision = Umpire(game, request, seed), fight.revision
    outcomes = yield from umpire.run_all(fight, request.commands, lambda index: revision + index + 1)
    return umpire.result(outcomes[-1].fight if outcomes else fight, outcomes)
