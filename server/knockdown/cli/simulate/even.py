"""How many of a foe make an even fight."""

from collections.abc import Callable

from knockdown.fight.simulation.wire import Simulated

MOST_COPIES = 50


def lead(found: Simulated) -> float:
    """How much more often the first side wins than the rest."""
    ours, *theirs = (side.wins.share for side in found.report.sides)
    return ours - sum(theirs)


def bracket(attempt: Callable[[int], Simulated]) -> tuple[dict[int, Simulated], list[int]]:
    """Every number tried, and the one or two at which the lead changes sides. It grows by half, and then closes in."""
    tried: dict[int, Simulated] = {}
    ahead, behind = 0, MOST_COPIES + 1
    while behind - ahead > 1:
        growing = min(MOST_COPIES, ahead + max(1, ahead // 2))
        copies = growing if behind > MOST_COPIES else (ahead + behind) // 2
        tried[copies] = attempt(copies)
        ahead, behind = (copies, behind) if lead(tried[copies]) > 0 else (ahead, copies)
    return tried, [copies for copies in (ahead, behind) if copies in tried]
