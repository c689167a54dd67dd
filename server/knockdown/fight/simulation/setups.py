"""What the questions that build on `fight.simulate` are all asked."""

from typing import Annotated

from msgspec import Meta

from knockdown.engine.limits import MAX_FIGHTERS, MAX_NUMBER, Name
from knockdown.engine.ruleset import Job
from knockdown.engine.tactics import Json
from knockdown.engine.wire import Input
from knockdown.fight.simulation.runs import Simulation, prepare
from knockdown.fight.simulation.wire import USUAL_ROUNDS, Rounds
from knockdown.fight.state import Fight, read_fight

Runs = Annotated[int, Meta(ge=1, le=1_000)]


class SetUp(Input, frozen=True):
    """As for `fight.simulate`."""

    fight: Json
    styles: Annotated[dict[Name, Name], Meta(max_length=2 * MAX_FIGHTERS)] = {}
    distance: Annotated[float, Meta(ge=0, le=MAX_NUMBER)] | None = None
    max_rounds: Rounds = USUAL_ROUNDS


def simulation_of(set_up: SetUp, fight: Fight | None = None) -> Job[Simulation]:
    return prepare(fight or read_fight(set_up.fight), set_up.styles, set_up.distance, set_up.max_rounds)
