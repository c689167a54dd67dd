"""One run of a simulation, played again through `fight.play` so that it can be told."""

from msgspec import to_builtins

from knockdown.cli.show import as_json, say
from knockdown.engine.names import counted, listed
from knockdown.engine.ruleset import finish
from knockdown.fight.play import Umpire
from knockdown.fight.simulation.report import side_labels
from knockdown.fight.simulation.runs import Simulation
from knockdown.fight.state import Fight
from knockdown.fight.wire import Dicing


def retell(simulation: Simulation, number: int, seed: str, json_out: bool) -> None:
    script, ending = finish(simulation.script(number, seed))
    if json_out:
        as_json(to_builtins(script))
        return
    umpire, fight, shown_round = Umpire(simulation.game, Dicing(), script.seed), script.fight, 0
    for command in script.commands:
        outcome = umpire.run(fight, [command], command["id"])
        fight, rounds_news = outcome.fight, outcome.line.split(f"Round {outcome.fight.round}.", 1)
        if command["kind"] == "start" or len(rounds_news) > 1:
            _tell(fight, rounds_news.pop(0))
        if fight.round != shown_round:
            say(f"Round {(shown_round := fight.round)}", bold=True)
        _tell(fight, "".join(rounds_news))
    took = counted(ending.rounds, "round")
    say(
        f"Won by {side_labels(simulation)[ending.winner]} in {took}." if ending.winner else f"A draw after {took}.",
        bold=True,
    )
    labels = {each.id: each.label.lower() for each in simulation.game.description.conditions}
    for fighter in fight.fighters.values():
        say(f"  {fighter.name}: {listed([labels[each] for each in fighter.combatant.get('conditions', ())]) or 'up'}")
    say(f"Seed: {seed}")


def _tell(fight: Fight, line: str) -> None:
    """Each move names who makes it, so whose turn it is goes without saying."""
    if fight.acting:
        line = line.replace(f"{fight.fighters[fight.acting].name}'s turn.", "", 1)
    if line.strip():
        say(f"  {' '.join(line.split())}")
