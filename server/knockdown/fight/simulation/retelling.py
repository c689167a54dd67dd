"""One run of a simulation, played again through `fight.play` so that it can be told."""

from msgspec import Struct

from knockdown.engine.limits import Name, Tally
from knockdown.engine.names import counted, listed
from knockdown.engine.ruleset import Job
from knockdown.fight.play import Umpire
from knockdown.fight.simulation.report import side_labels
from knockdown.fight.simulation.runs import Simulation
from knockdown.fight.simulation.setups import SetUp
from knockdown.fight.state import Fight
from knockdown.fight.wire import Dicing


class Retell(SetUp, frozen=True):
    """`run` counts from 0, as in `fight.simulate` with the same `seed`."""

    seed: Name | None = None
    run: Tally = 0


class Round(Struct):
    """Round 0 is what comes before the first."""

    round: int
    lines: list[str]


class Retold(Struct):
    """`fates` has a line for each fighter."""

    rounds: list[Round]
    ending: str
    fates: list[str]
    seed: str


def retold(simulation: Simulation, number: int, seed: str) -> Job[Retold]:
    script, ending = yield from simulation.script(number, seed)
    umpire, fight = Umpire(simulation.game, Dicing(), script.seed), script.fight
    rounds = [Round(fight.round, [])]
    for command in script.commands:
        outcome = umpire.run(fight, [command], command["id"])
        fight, rounds_news = outcome.fight, outcome.line.split(f"Round {outcome.fight.round}.", 1)
        if command["kind"] == "start" or len(rounds_news) > 1:
            rounds[-1].lines += _told(fight, rounds_news.pop(0))
        if fight.round != rounds[-1].round:
            rounds.append(Round(fight.round, []))
        rounds[-1].lines += _told(fight, "".join(rounds_news))
        yield
    took = counted(ending.rounds, "round")
    end = f"Won by {side_labels(simulation)[ending.winner]} in {took}." if ending.winner else f"A draw after {took}."
    labels = {each.id: each.label.lower() for each in simulation.game.description.conditions}
    fates = [
        f"{fighter.name}: {listed([labels[each] for each in fighter.combatant.get('conditions', ())]) or 'up'}"
        for fighter in map(fight.fighters.__getitem__, simulation.sides)
    ]
    return Retold(rounds, end, fates, seed)


def _told(fight: Fight, line: str) -> list[str]:
    """Each move names who makes it, so whose turn it is goes without saying."""
    if fight.acting:
        line = line.replace(f"{fight.fighters[fight.acting].name}'s turn.", "", 1)
    return [" ".join(line.split())] if line.strip() else []
