"""What `fight.simulate` is asked, and what it answers."""

from typing import Annotated

from msgspec import Meta, Struct

from knockdown.engine.limits import MAX_FIGHTERS, MAX_NUMBER, MAX_ROUNDS, MAX_RUNS, Name, Tally
from knockdown.engine.tactics import Id, Json
from knockdown.engine.wire import Input

USUAL_RUNS, USUAL_ROUNDS = 1_000, 100
Rounds = Annotated[int, Meta(ge=1, le=MAX_ROUNDS)]
ByRounds = dict[Annotated[str, Meta(pattern="^([1-9][0-9]{0,2}|1000)$")], Tally]
Total = Annotated[int, Meta(ge=0, le=2**53)]


class Chance(Struct):
    """A `share` of the runs. The true chance lies from `low` to `high`, 19 times in 20. The rest is those in words."""

    share: float
    low: float
    high: float
    text: str
    interval: str


class SideReport(Struct):
    """`any_down` and `any_dead` are the chances of losing at least one. `median_rounds` is of the runs that it won."""

    side: str
    label: str
    wins: Chance
    any_down: Chance
    any_dead: Chance
    median_rounds: int | None


class FighterReport(Struct):
    """`down` includes `dying` and `dead`."""

    who: str
    name: str
    side: str
    style: str
    down: Chance
    dying: Chance
    dead: Chance


class RoundReport(Struct):
    """The share of all runs that ended in this round, and the part of it that each side won."""

    round: int
    share: float
    wins: dict[str, float]


class Report(Struct):
    """The counts, made ready to show. `verdict`, `length` and `setting` are sentences."""

    verdict: str
    length: str
    setting: str
    sides: list[SideReport]
    draws: Chance
    fighters: list[FighterReport]
    rounds: list[RoundReport]


class Fates(Struct):
    """How a fighter's runs ended. `unconscious` is alive but out of the fight."""

    up: Tally = 0
    unconscious: Tally = 0
    dead: Tally = 0


class Counts(Struct):
    """Of runs `first` to `first + runs - 1`. A fighter with no side is a side, under their id.

    `rounds` counts the runs by how many rounds they took, and `won_in` the wins of each side likewise. `dying` are
    those of a fighter's `unconscious` that need help to live. `any_down` and `any_dead` count runs by side.
    """

    seed: Name
    first: Tally
    runs: Tally
    turns: Total
    wins: dict[Name, Tally]
    draws: Tally
    rounds: ByRounds
    fighters: dict[Id, Fates]
    won_in: dict[Name, ByRounds]
    dying: dict[Id, Tally]
    any_down: dict[Name, Tally]
    any_dead: dict[Name, Tally]


class Simulated(Counts):
    """The counts, and a `report` of them for people."""

    report: Report
    warnings: list[str]


class Simulate(Input, frozen=True):
    """A `fight`, started or not. A run depends only on the `seed` and its number, which counts on from `first`.

    To work in batches, send the last result as `earlier`: the runs go on from there, and the answer is the total.
    `styles` replaces the sheets', by id or by side. `distance` is the yards between the sides at the start, in GURPS.
    """

    fight: Json
    runs: Annotated[int, Meta(ge=1, le=MAX_RUNS)] = USUAL_RUNS
    seed: Name | None = None
    max_rounds: Rounds = USUAL_ROUNDS
    first: Tally | None = None
    earlier: Counts | None = None
    styles: Annotated[dict[Name, Name], Meta(max_length=2 * MAX_FIGHTERS)] = {}
    distance: Annotated[float, Meta(ge=0, le=MAX_NUMBER)] | None = None
