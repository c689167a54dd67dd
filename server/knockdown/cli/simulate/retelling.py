"""One run of a simulation on a terminal."""

from msgspec import to_builtins

from knockdown.cli.show import as_json, say
from knockdown.engine.ruleset import finish
from knockdown.fight.simulation.retelling import retold
from knockdown.fight.simulation.runs import Simulation


def retell(simulation: Simulation, number: int, seed: str, json_out: bool) -> None:
    if json_out:
        as_json(to_builtins(finish(simulation.script(number, seed))[0]))
        return
    story = finish(retold(simulation, number, seed))
    for each in story.rounds:
        if each.round:
            say(f"Round {each.round}", bold=True)
        for line in each.lines:
            say(f"  {line}")
    say(story.ending, bold=True)
    for fate in story.fates:
        say(f"  {fate}")
    say(f"Seed: {seed}")
