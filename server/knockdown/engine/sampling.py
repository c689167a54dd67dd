"""Seeded runs, for a question whose exact odds are past the budget."""

from collections.abc import Mapping, Sequence
from math import ceil, sqrt

from knockdown.engine.dice import Dice, seeded_faces
from knockdown.engine.errors import OVER_LIMIT, invalid
from knockdown.engine.limits import MAX_SAMPLE_RUNS, MAX_SAMPLE_WORK
from knockdown.engine.resolve import STAGES_PER_PAUSE
from knockdown.engine.source import THROW, fill
from knockdown.engine.wire import Answer, Roll, Sampled
from knockdown.engine.working import Sort

FEWEST_RUNS = 100  # a margin of a tenth; any wider says nothing
NINETY_FIVE = 1.96  # standard errors


class Sample:
    """A source of dice for one run after another. With no seed it has one of its own, so an answer never changes."""

    def __init__(self, given: Mapping[str, Answer], seed: str | None) -> None:
        self.given = {key: answer for key, answer in given.items() if answer != THROW}
        self.seed = "odds" if seed is None else seed
        self.met: dict[str, None] = {}
        self.runs = self.work = 0

    def asks(self, purpose: str) -> bool:
        return False

    def has(self, key: str) -> bool:
        return key in self.given

    def answer(self, roll: Roll, dice: Dice | None, choices: Sequence[str], sort: Sort | None, by_faces: bool) -> None:
        self.work += 1
        if self.given:
            self.met[roll.key] = None
        if roll.key in self.given:
            fill(roll, self.given[roll.key], dice, choices)
        elif dice is None:
            roll.choice = choices[0]
        else:
            roll.faces = dice.take(seeded_faces(self.seed, f"{self.runs}.{roll.key}", dice.count))
            roll.total = dice.total(roll.faces)

    def pause(self) -> None:
        """A run has paused, as it does after so many stages."""
        self.work += STAGES_PER_PAUSE
        self._check()

    def next_run(self) -> bool:
        self._check()
        if self.runs == MAX_SAMPLE_RUNS or self.work > MAX_SAMPLE_WORK:
            return False
        self.runs += 1
        return True

    def _check(self) -> None:
        if self.runs < FEWEST_RUNS and self.work > MAX_SAMPLE_WORK:
            problem = f"even {FEWEST_RUNS} runs of this would take too long. Send fewer events or shots, or less time."
            raise invalid("sample", problem, OVER_LIMIT)

    def as_told(self) -> Sampled:
        widest = NINETY_FIVE * sqrt(0.25 / self.runs)  # for an even chance
        return Sampled(self.runs, ceil(1000 * widest) / 1000, self.seed)
