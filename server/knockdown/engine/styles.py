"""How fighters fight when nobody chooses for them. A style only picks moves, which the rules judge as any other."""

from abc import ABC, abstractmethod
from collections.abc import Container, Iterable, Iterator, Sequence
from functools import lru_cache
from typing import Any, ClassVar, Protocol

from knockdown.engine.dice import Dice
from knockdown.engine.tactics import Act, Scene
from knockdown.engine.wire import Event

USUAL_STYLE = "stands_ground"
STYLE_HELP = "How they fight when nobody chooses for them."


@lru_cache(maxsize=1024)
def at_least(dice: Dice, total: int) -> float:
    """The chance of throwing that or more."""
    ways, count = dice.chances()
    return 1 - sum(number for made, number in ways.items() if made < total) / float(6**count)


class Trials(Protocol):
    """The fight as every run of a simulation finds it."""

    @property
    def opening(self) -> Scene: ...

    def stand_in(self, who: str) -> Any:
        """A copy of the game's own `Bout`, to try things on."""

    def harm(self, who: str, blow: Event, toughness: int) -> float:
        """Roughly what a blow that lands is worth, where 1 is `toughness` points of injury."""


class Styles(ABC):
    """One serves all the runs of a simulation. What it keeps between runs must be true of them all."""

    DYING: ClassVar[frozenset[str]] = frozenset()  # conditions that will kill the fallen unless help comes

    def __init__(self, trials: Trials, distance: float | None) -> None:
        self.trials = trials
        self.distance: float | None = None  # between the sides at the start, in a game where that counts
        self.style = {who: trials.opening.sheet(who).style or USUAL_STYLE for who in trials.opening.order}
        self.targets: dict[str, str] = {}
        self.up: Container[str] = ()

    def begin_run(self, up: Container[str]) -> None:
        """`up` is kept up to date with who is still in the fight."""
        self.targets, self.up = {}, up

    def also_out(self) -> frozenset[str]:
        """Conditions that put a fighter out of the fight, though their turn still comes."""
        return frozenset()

    @abstractmethod
    def moves(self, scene: Scene, who: str) -> Iterable[Act]:
        """The acting fighter's turn. Each move is made before the next is asked for."""

    @abstractmethod
    def is_armed(self, who: str) -> bool: ...

    def doubts(self, who: str) -> Iterator[str]:
        """Why the figures may mislead, each to follow their name."""
        if not self.is_armed(who):
            yield "has no weapon with a skill and a damage, and so never attacks"

    @abstractmethod
    def health(self, bout: Any) -> float:
        """The share that is left, from 1."""

    def target(self, scene: Scene, who: str) -> str:
        """The cunning go for the worst hurt. Others stay with a foe, and then take the least beset."""
        last, is_cunning = self.targets.get(who), self.style[who] == "cunning"
        if last is not None and not is_cunning and last in self.up:
            return last
        foes = self.nearest(scene, who, [foe for foe in scene.foes(who) if foe in self.up])
        facing = [foe for other, foe in self.targets.items() if other != who and other in self.up]

        def appeal(foe: str) -> tuple[float, ...]:
            health = self.health(scene.look(foe)) if is_cunning else 1
            return -health, foe == last, -facing.count(foe), self.targets.get(foe) == who

        self.targets[who] = chosen = max(foes, key=appeal)
        return chosen

    def nearest(self, scene: Scene, who: str, foes: Sequence[str]) -> Sequence[str]:
        return foes
