"""`fight.odds`: the exact chances of some commands, from the same rules that `fight.play` runs."""

from collections import Counter
from collections.abc import Sequence
from copy import copy
from fractions import Fraction
from typing import Any

from msgspec import Struct

from knockdown.engine.bout import Bout
from knockdown.engine.odds import tally, too_much
from knockdown.engine.ruleset import Job
from knockdown.engine.sampling import Sample
from knockdown.engine.source import unused_warnings
from knockdown.engine.throws import TooMuchWorkError
from knockdown.engine.wire import Event, Notice, Odds, Sampled
from knockdown.fight.chances.paths import Forecaster, Order, follow
from knockdown.fight.chances.scene import Findings
from knockdown.fight.dice import CommandDice
from knockdown.fight.play import UNUSED, fight_of, ids_of
from knockdown.fight.scene import FightScene
from knockdown.fight.state import Fight
from knockdown.fight.wire import Dicing, Play

WORK_PER_COMMAND = 50  # a command in a sampled run is explained in full, so it costs about this many rolls


class AskOdds(Play, frozen=True):
    """As `fight.play`. Past the budget, `sample` allows an estimate."""

    sample: bool = False


class FightOdds(Struct):
    """`hits` is from each number of blows that land to its chance. With `unresolved`, they sum to 1."""

    hits: dict[str, str]
    unresolved: str
    fighters: dict[str, Odds]
    warnings: list[str]
    notices: list[Notice]
    sampled: Sampled | None = None


def fight_odds(request: AskOdds) -> Job[FightOdds]:
    game, fight = fight_of(request)
    ids = ids_of(request.commands, lambda index: fight.revision + index + 1)
    orders = [Order(sent, *each) for sent, each in zip(request.commands, enumerate(ids), strict=True)]
    umpire = Forecaster(game, Dicing(given=request.given), "")
    findings = Findings(umpire.scene(fight), request.given)
    try:
        ends = yield from follow(umpire, findings, fight, orders)
    except TooMuchWorkError as error:
        if not request.sample:
            raise too_much("commands", error, findings.budget.most) from None
        return (yield from _sampled(umpire, fight, orders, Sample(request.given, request.seed)))
    fighters = {}
    for who in ends.last.order:
        fighters[who] = ends.odds_for(who)
        yield
    unused = dict.fromkeys(unused_warnings(findings.throws.given, list(ends.met)), UNUSED)
    return _result(ends.hits, fighters, ends.notices | unused, sorted(ends.refused))


def _result(
    hits: dict[int, Fraction],
    fighters: dict[str, Odds],
    notices: dict[str, Notice],
    refused: Sequence[int],
    sampled: Sampled | None = None,
) -> FightOdds:
    for place in refused:
        text = f"Command {place + 1} is passed over where the dice have made it impossible."
        notices[text] = Notice("sometimes_illegal", text)
    shares = {str(count): str(chance) for count, chance in sorted(hits.items())}
    return FightOdds(shares, str(1 - sum(hits.values())), fighters, list(notices), list(notices.values()), sampled)


class _CountingScene(FightScene):
    injuries: Counter[str]
    hits = 0

    def resolve(self, who: str, events: Sequence[Event], *more: Any, **named: Any) -> Bout[Any]:
        bout = super().resolve(who, events, *more, **named)
        self.injuries[who] += bout.injury
        self.hits += bout.landed
        return bout


def _sampled(umpire: Forecaster, fight: Fight, orders: Sequence[Order], sample: Sample) -> Job[FightOdds]:
    opening = scene = umpire.scene(fight)
    hits: Counter[int] = Counter()
    seen: dict[str, Counter[tuple[tuple[str, ...], int]]] = {}
    notices: dict[str, Notice] = {}
    refusals, made = {}, set()
    while sample.next_run():
        now, landed, injuries = fight, 0, Counter[str]()
        for order in orders:
            dice = CommandDice(umpire.game, umpire.dicing, f"{sample.seed}.{sample.runs}", order.id)
            trial = _CountingScene(umpire.game, now, opening.options, dice)
            trial.injuries = Counter(injuries)
            if refusal := umpire.carry_out(trial, order):
                refusals[order.place] = refusal
            else:
                scene, now, landed, injuries = trial, trial.fight, landed + trial.hits, trial.injuries
                notices |= trial.notices
                made.add(order.place)
            sample.work += WORK_PER_COMMAND + 10 * (trial.events + trial.hits) + len(dice.rolls)
            yield
        hits[landed] += 1
        for who, fighter in now.fighters.items():
            ending = tuple(fighter.combatant.get("conditions", ())), injuries[who]
            seen.setdefault(who, Counter())[ending] += 1
    for place in sorted(refusals.keys() - made):
        raise refusals[place]
    told, fighters = sample.as_told(), {}
    for who in scene.order:
        bout = copy(scene.look(who))
        fighters[who] = tally(bout, [(*ending, runs) for ending, runs in seen[who].items()], sample.runs, told)
    shares = {count: Fraction(runs, sample.runs) for count, runs in hits.items()}
    return _result(shares, fighters, notices, sorted(refusals), told)
