"""Follows every path through some commands, and adds up where they end."""

from collections import defaultdict
from collections.abc import Sequence
from fractions import Fraction
from math import lcm
from typing import NamedTuple

from msgspec.structs import replace

from knockdown.engine.budget import MOVES_PER_STEP
from knockdown.engine.errors import OVER_LIMIT, KnockdownError
from knockdown.engine.odds import endings, tally
from knockdown.engine.ruleset import Job
from knockdown.engine.tactics import Json
from knockdown.engine.throws import EveryThrow
from knockdown.engine.walk import Walk
from knockdown.engine.wire import Notice, Odds
from knockdown.fight.chances.lots import CERTAIN, Lot, OpenDice
from knockdown.fight.chances.scene import BlurredTooSoon, Findings, OpenScene, Paused
from knockdown.fight.play import Umpire
from knockdown.fight.scene import FightScene
from knockdown.fight.state import Fight

STEPS_PER_COMMAND = 40  # what one run of a command costs, in steps of the budget


class Order(NamedTuple):
    """A command, with its place in the request and its id."""

    sent: Json
    place: int
    id: str | int


class Forecaster(Umpire):
    def carry_out(self, scene: FightScene, order: Order) -> KnockdownError | None:
        """Returns the refusal of a move that the dice have made illegal. It is then passed over, as at a table."""
        try:
            self._carry_out(scene, order.sent, order.place)
        except KnockdownError as error:
            if error.code == OVER_LIMIT or order.sent.get("kind") not in ("act", "say"):
                raise
            return error
        scene.fight.revision += 1
        return None


class Ends:
    """Where the paths end."""

    def __init__(self) -> None:
        self.hits: dict[int, Fraction] = defaultdict(Fraction)
        # By fighter: their lot, or their conditions if they have none, with any injury from before it.
        self.lots: dict[str, dict[tuple[Lot | tuple[str, ...], int], Fraction]] = {}
        self.notices: dict[str, Notice] = {}
        self.refused: dict[int, KnockdownError] = {}
        self.made: set[int] = set()
        self.met: dict[str, None] = {}
        self.last: OpenScene

    def add(self, scene: OpenScene, only: Sequence[str]) -> None:
        chance = scene.chance * Fraction(scene.path.ways, 6**scene.path.power) if scene.path.power else scene.chance
        self.hits[scene.hits] += chance
        for who in only or scene.order:
            lot = scene.lots.get(who) or scene.look(who).state.conditions
            self.lots.setdefault(who, defaultdict(Fraction))[lot, scene.injured.get(who, 0)] += chance
        self.notices |= scene.notices
        self.last = scene

    def summary_for(self, who: str) -> tuple[dict[str, Fraction], Fraction]:
        """The outcomes and the mean injury, which is quicker than the whole of `odds_for`."""
        bout, outcomes, injury = self.last.fresh(who), defaultdict[str, Fraction](Fraction), Fraction()
        for (lot, injured), chance in self.lots[who].items():
            if isinstance(lot, Lot):
                shares, mean = lot.summary(bout)
            else:
                bout.state.conditions = lot
                shares, mean = {bout.outcome(): CERTAIN}, Fraction()
            injury += chance * (mean + injured)
            for name, share in shares.items():
                outcomes[name] += chance * share
        return outcomes, injury

    def usual(self, who: str) -> tuple[Walk, int] | None:
        """How they end if nothing goes wrong, which is where they can end in the fewest ways. None if untouched."""
        lots = [(lot, chance) for (lot, _), chance in self.lots[who].items() if isinstance(lot, Lot)]
        if not lots:
            return None
        lot, _ = min(lots, key=lambda each: (len(each[0].spread.worlds), -each[1]))
        return lot.walk, max(lot.spread.worlds, key=lot.spread.worlds.__getitem__)

    def odds_for(self, who: str) -> Odds:
        parts, bout = [], self.last.fresh(who)
        for (lot, injured), chance in self.lots[who].items():
            if isinstance(lot, Lot):
                parts.append((endings(lot.walk.fields, lot.spread), injured, chance * lot.scale / 6**lot.spread.power))
                for text, notice in zip(lot.walk.bout.warnings, lot.walk.bout.notices(), strict=True):
                    bout.warn(text, notice.code, notice.plain)
            else:
                parts.append(([(lot, 0, 1)], injured, chance))
        whole = lcm(*(each.denominator for _, _, each in parts))
        ended = (
            (conditions, injured + injury, ways * scale)
            for found, injured, each in parts
            for scale in [each.numerator * (whole // each.denominator)]
            for conditions, injury, ways in found
        )
        return tally(bout, ended, whole)


def follow(
    umpire: Forecaster, findings: Findings, fight: Fight, orders: Sequence[Order], only: Sequence[str] = ()
) -> Job[Ends]:
    """With `only`, the others' ends are not kept. A move that is refused on every path is an error."""
    while True:
        try:
            ends = yield from _every_path(umpire, findings, fight, orders, only)
            break
        except BlurredTooSoon as change:
            findings.whole.add(change.who)
    for place, error in ends.refused.items():
        if place not in ends.made:
            raise error
    return ends


def _every_path(
    umpire: Forecaster, findings: Findings, fight: Fight, orders: Sequence[Order], only: Sequence[str]
) -> Job[Ends]:
    ends, path, budget = Ends(), EveryThrow(findings.throws.given), findings.budget
    done = 0  # commands that left nothing to chance, which `fight` has taken in
    while True:
        scene = OpenScene(findings, fight, path)
        try:
            for order in orders[done:]:
                budget.moves += STEPS_PER_COMMAND * MOVES_PER_STEP
                _step(umpire, scene, order, ends)
                if order is orders[done] and order is not orders[-1] and _settled(scene):
                    fight, done = scene.fight, done + 1
                    ends.notices |= scene.notices
                    findings.opening = umpire.scene(fight)
                    scene = OpenScene(findings, fight, path)
                if budget.is_time_to_pause():
                    yield
        except Paused as pause:
            yield
            yield from pause.job
            path.rewind()
            continue
        ends.add(scene, only)
        if not path.next_path():
            ends.met = path.met | findings.throws.met
            return ends


def _step(umpire: Forecaster, scene: OpenScene, order: Order, ends: Ends) -> None:
    scene.dice = OpenDice(scene.game, scene.path, order.id)
    if order.sent.get("kind") == "edit" and (who := order.sent.get("who")) in list(scene.lots):
        scene.settle(who)
    before = scene.fight
    scene.fight = replace(before, order=list(before.order), fighters=dict(before.fighters))
    scene.has_acted = False
    if refusal := umpire.carry_out(scene, order):
        if scene.has_acted:  # too late to pass it over
            raise refusal
        ends.refused.setdefault(order.place, refusal)
        scene.fight = before
    else:
        ends.made.add(order.place)


def _settled(scene: OpenScene) -> bool:
    """If nothing is in doubt and nobody was hit, writes every state into the fight."""
    lots = scene.lots.values()
    if scene.path.depth or scene.hits or not all(lot.is_certain() for lot in lots):
        return False
    for who in list(scene.lots):
        scene.settle(who)
    return True
