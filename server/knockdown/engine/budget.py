"""What one question may cost. Work is counted and never timed, so a question is refused on every machine or on none."""

from collections.abc import Iterator
from contextlib import contextmanager

from knockdown.engine.throws import EveryThrow, TooMuchWorkError

STEPS_PER_PAUSE = 300
STEPS_BEFORE_GUESSING = 50_000
MOVES_PER_STEP = 20  # making a known change to a world takes about this much less time than a step of the rules


class Budget:
    """`source` counts the steps of the rules. The rest is counted in `moves`."""

    def __init__(self, source: EveryThrow, most: int) -> None:
        self.source, self.most = source, most
        self.moves, self._pause_at, self._stop_at = 0, STEPS_PER_PAUSE, most
        self.encores = 0  # how often the work at hand is still to be repeated, as for the later hits of a burst

    @property
    def spent(self) -> int:
        return self.source.work + self.moves // MOVES_PER_STEP

    def is_time_to_pause(self) -> bool:
        if self.source.work + self.moves // MOVES_PER_STEP < self._pause_at:
            return False
        self.note_pause()
        return True

    def note_pause(self) -> None:
        self.expect(0)
        self._pause_at = self.spent + STEPS_PER_PAUSE

    def expect(self, steps: int) -> None:
        """Gives up now if so many more would pass the budget."""
        if self.spent + steps > self._stop_at:
            raise TooMuchWorkError

    @contextmanager
    def shared_by(self, parts: int) -> Iterator[None]:
        """For work that is one of so many like `parts`: it gives up when it has spent its share."""
        self._stop_at = min(self.most, self.spent + self.most // parts)
        try:
            yield
        finally:
            self._stop_at = self.most

    def foresee(self, so_far: int, rest: int) -> None:
        """Gives up early if the `rest` of the work at hand, and its encores, look too many steps to fit.

        It counts half the estimate, since the dead cost nothing later, and none before `STEPS_BEFORE_GUESSING`.
        """
        if self.spent > STEPS_BEFORE_GUESSING:
            self.expect((rest + self.encores * (so_far + rest)) // 2)


class Countdown:
    """Judges one event by its pace, when it makes a roll again and again, as a long wait does for bleeding or fire.

    Death can end a wait long before its time, and version 0.1.0 answered such waits. So it judges late, and not at all
    when the pace has been gentle.
    """

    STEPS_FIRST = 75_000
    GENTLE = 400  # steps for each time that the roll comes round

    def __init__(self, budget: Budget) -> None:
        self.budget, self.began = budget, budget.spent
        self.most = 0

    def note(self, left: int) -> None:
        self.most, cost = max(self.most, left), self.budget.spent - self.began
        if cost > self.STEPS_FIRST and 0 < (done := self.most - left) < cost // self.GENTLE:
            self.budget.foresee(cost, cost * left // done)
