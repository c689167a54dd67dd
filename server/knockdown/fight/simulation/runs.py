"""One fight, made ready once and then played out any number of times."""

from collections.abc import Mapping
from copy import copy
from typing import Any

from msgspec import Struct, to_builtins
from msgspec.structs import replace

from knockdown.engine.bout import Bout
from knockdown.engine.errors import illegal, unknown
from knockdown.engine.limits import MAX_NAME
from knockdown.engine.ruleset import Job
from knockdown.engine.tactics import Command, Json
from knockdown.engine.wire import Event
from knockdown.fight import turns
from knockdown.fight.dice import CommandDice
from knockdown.fight.game import game_called
from knockdown.fight.play import Umpire
from knockdown.fight.scene import FightScene
from knockdown.fight.simulation.scene import QuickDice, QuickScene, silenced
from knockdown.fight.state import Fight
from knockdown.fight.wire import Dicing, NextTurn, Start

THROWS_OF_A_TRIAL = 12
OUTCOME_WORTH = {"up": 0, "stunned": 0.5, "unconscious": 1, "dead": 1}
LEAST_HARM = 0.001  # a critical hit may get through anything
LONGEST_LABEL = 80  # so that a command's id is within its limit
_START, _NEXT = Start(), NextTurn()


class Trials:
    """Lets the styles try things out. Its dice are its own, and the same for every blow, so that blows compare well."""

    def __init__(self, opening: FightScene) -> None:
        self.opening = opening
        self._dice = CommandDice(opening.game, Dicing(), "trial", 0)
        self._answers: dict[str, dict[Any, Any]] = {who: {} for who in opening.order}
        self._harms: dict[tuple[str, Event], float] = {}

    def stand_in(self, who: str) -> Bout[Any]:
        twin = copy(self.opening.look(who))
        twin.state, twin.news, twin.wounds, twin.warnings = copy(twin.state), [], [], []
        return silenced(twin, QuickDice(self._dice, ""), self._answers[who])

    def harm(self, who: str, blow: Event, toughness: int) -> float:
        if (who, blow) not in self._harms:
            total = sum(self._harm_once(who, blow, toughness, throw) for throw in range(THROWS_OF_A_TRIAL))
            self._harms[who, blow] = max(LEAST_HARM, total / THROWS_OF_A_TRIAL)
        return self._harms[who, blow]

    def _harm_once(self, who: str, blow: Event, toughness: int, throw: int) -> float:
        bout, self._dice.command = self.stand_in(who), throw
        self._dice.met.clear()
        rest = self.opening.game.ruleset.handlers[type(blow)](bout, blow)
        while rest is not None:
            rest = rest.run(bout)
        return min(2, bout.injury / toughness) + OUTCOME_WORTH[bout.outcome()]


class Ending(Struct):
    """`winner` is a side, or None for a draw."""

    winner: str | None
    rounds: int
    turns: int


class Script(Struct):
    """What to send to `fight.play` for one run, with all its working."""

    fight: Fight
    commands: list[Json]
    seed: str


class Simulation:
    """`prepare` makes one."""

    def __init__(self, opening: FightScene, distance: float | None, max_rounds: int) -> None:
        self.game, self.opening, self.max_rounds = opening.game, opening, max_rounds
        self.fight = fight = opening.fight
        self.sides = sides_of(fight)
        self.styles = self.game.ruleset.styles(Trials(self.opening), distance)
        self.out = self.game.tactics.DOWN | self.styles.also_out()
        self._labels = {who: who if len(who) <= LONGEST_LABEL else f"#{n}" for n, who in enumerate(fight.fighters)}
        self.scene = QuickScene(self.opening, self.out)
        if len({self.sides[who] for who in self.scene.up}) < 2:
            raise illegal("A simulation needs two sides with someone who can fight.")

    def _fight_of(self, number: int) -> Fight:
        """A tie for the order goes to whoever joined first, so every other run has them join the other way round."""
        fight = self.fight
        if number % 2 == 0 or fight.round or fight.arranged:
            return fight
        return replace(fight, fighters=dict(reversed(fight.fighters.items())), order=fight.order[::-1])

    def warnings(self) -> list[str]:
        """What the rules have had to assume in the runs so far."""
        return [f"{bout.name}: {text}" for bout in self.scene.bouts.values() for text in bout.warnings]

    def script(self, number: int, seed: str) -> Job[tuple[Script, Ending]]:
        commands: list[Json] = []
        ending = yield from self.run(number, seed, commands)
        return Script(self._fight_of(number), commands, self.scene.dice.seed), ending

    def run(self, number: int, seed: str, record: list[Json] | None = None) -> Job[Ending]:
        """A command's id names its round and its fighter, so two set-ups meet the same dice wherever they can."""
        scene, tactics, styles = self.scene, self.game.tactics, self.styles
        scene.begin_run(self._fight_of(number), f"{number}:{seed}"[:MAX_NAME])
        fight, played = scene.fight, 0
        before = max(0, fight.round - 1)
        styles.begin_run(scene.up)

        def send(command: Command, command_id: str, handler: Any) -> bool:
            """Returns whether the fight goes on."""
            if record is not None:
                record.append(to_builtins(replace(command, id=command_id)))
            scene.dice.command = command_id
            scene.dice.met.clear()
            handler(scene, command)
            tactics.tidy(scene)
            if not scene.up_changed:
                return True
            scene.up_changed = False
            return len({self.sides[who] for who in scene.up}) > 1

        goes_on = bool(fight.round) or send(_START, "start", turns.start)
        while goes_on:
            who, played = fight.acting, played + 1
            label = f"{fight.round}:{self._labels[who] if who else ''}"
            for count, move in enumerate(styles.moves(scene, who) if who in scene.up else (), 1):
                if not (goes_on := send(move, f"{count}:{label}", tactics.act)):
                    break
            if not goes_on or (fight.round - before >= self.max_rounds and not scene.still_to_act()):
                break
            goes_on = send(_NEXT, f"0:{label}", turns.next_turn)
            yield
        left = {self.sides[who] for who in scene.up}
        return Ending(left.pop() if len(left) == 1 else None, min(self.max_rounds, fight.round - before), played)


def prepare(fight: Fight, styles: Mapping[str, str], distance: float | None, max_rounds: int) -> Job[Simulation]:
    opening = Umpire(game_called(fight.ruleset), Dicing(), "").scene(_with_styles(fight, styles))
    for who in opening.order:
        opening.look(who)
        yield
    return Simulation(opening, distance, max_rounds)


def sides_of(fight: Fight) -> dict[str, str]:
    """By id. A fighter with no side is one, under their id."""
    named = {fighter.side for fighter in fight.fighters.values()}
    return {who: each.side or (f"{who} (alone)" if who in named else who) for who, each in fight.fighters.items()}


def _with_styles(fight: Fight, styles: Mapping[str, str]) -> Fight:
    known = style_labels(fight.ruleset)
    names = dict.fromkeys([*filter(None, (each.side for each in fight.fighters.values())), *fight.fighters])
    for name, style in styles.items():
        if name not in names:
            raise unknown("styles", "fighter", name, names)
        if style not in known:
            raise unknown(f"styles.{name}", "style", style, known)
    fighters = dict(fight.fighters)
    for who, fighter in fighters.items():
        if style := styles.get(who) or styles.get(fighter.side, ""):
            fighters[who] = replace(fighter, combatant={**fighter.combatant, "style": style})
    return replace(fight, fighters=fighters)


def style_labels(ruleset: str) -> dict[str, str]:
    field = next(each for each in game_called(ruleset).description.combatant if each.id == "style")
    return {str(each.id): each.label for each in field.choices or ()}
