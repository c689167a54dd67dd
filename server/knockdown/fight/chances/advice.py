"""`fight.advise`: the acting fighter's attacks on one foe, best first. Each has the odds that `fight.odds` gives it."""

from collections.abc import Iterable
from fractions import Fraction
from typing import Any

from msgspec import Struct

from knockdown.engine.errors import ILLEGAL, KnockdownError, illegal, invalid
from knockdown.engine.names import listed
from knockdown.engine.ruleset import Job
from knockdown.engine.tactics import Id, Json, Move
from knockdown.engine.throws import TooMuchWorkError
from knockdown.engine.wire import Input
from knockdown.fight import turns
from knockdown.fight.chances.paths import Ends, Forecaster, Order, follow
from knockdown.fight.chances.scene import Findings
from knockdown.fight.chances.situation import heeded, situated
from knockdown.fight.game import game_called
from knockdown.fight.preview import first_roll
from knockdown.fight.scene import FightScene
from knockdown.fight.state import read_fight
from knockdown.fight.wire import Dicing

PUT_OUT = ("stunned", "unconscious", "dead")


class Advise(Input, frozen=True):
    """`target` may be left out if there is only one foe. With `thorough`, a Double or a burst counts too.

    `situation` has fields of an attack, such as its `distance` or a modifier, that hold for all of them.
    """

    fight: Json
    target: Id | None = None
    thorough: bool = False
    situation: Json = {}


class Choice(Struct):
    """`lands` is the chance that a blow does, `out` that the foe ends stunned or worse, and `injury` the mean.

    `defenses` are the attacker's own afterwards, if nothing is fumbled; `cost` says how they are worse than now.
    """

    label: str
    command: Json
    score: int | str | None
    lands: str
    out: str
    injury: float
    defenses: dict[str, Any]
    cost: str


class Advice(Struct):
    """`left_out` are the labels of attacks that were not weighed, for want of `thorough` or of budget.

    `situation` is the part of the request's that was heeded.
    """

    who: str
    target: str
    options: list[Choice]
    left_out: list[str]
    situation: Json


def advise(request: Advise) -> Job[Advice]:
    fight = read_fight(request.fight)
    umpire = Forecaster(game_called(fight.ruleset), Dicing(), "")
    scene, tactics = umpire.scene(fight), umpire.game.tactics
    turns.must_have_started(scene)
    if scene.acting is None:
        raise illegal("Nobody can act.")
    target, situation = _foe(scene, scene.acting, request.target), heeded(umpire.game, request.situation)
    adviser = _Adviser(umpire, scene, Advice(scene.acting, target, [], [], situation))
    yield from adviser.weigh(tactics.attacks_to_weigh(scene, target, situation))
    adviser.is_spent |= not request.thorough
    yield from adviser.weigh(tactics.dearer_attacks(scene, [each.command for each in adviser.advice.options]))
    return adviser.advice


def _foe(scene: FightScene, who: str, target: str | None) -> str:
    foes = scene.foes(who)
    if target is None and len(foes) != 1:
        raise invalid("target", "missing. Say which foe.", choices=foes) if foes else illegal("No foe is left.")
    foe = foes[0] if target is None else scene.known(target, "target")
    if foe not in foes:
        raise illegal(f"{scene.name(foe)} is not a foe who is still in the fight.")
    return foe


class _Adviser:
    """All the attacks share one `Findings`, so a wound that several can make is worked out once."""

    def __init__(self, umpire: Forecaster, scene: FightScene, advice: Advice) -> None:
        self.umpire, self.scene, self.advice = umpire, scene, advice
        self.findings, self.is_spent = Findings(scene, {}, many=True), False
        self.names = {str(name): str(label).lower() for label, name in scene.game.description.scores}
        self.names.pop("move", None)
        self._defenses: dict[object, dict[str, Any]] = {}

    def weigh(self, moves: Iterable[Move]) -> Job[None]:
        fight, advice = self.scene.fight, self.advice
        for move in (situated(self.scene.game, each, advice.situation) for each in moves):
            if not self.is_spent:
                try:
                    self.findings.budget.note_pause()
                    order = Order(move.command, 0, fight.revision + 1)
                    ends = yield from follow(self.umpire, self.findings, fight, [order], [advice.who, advice.target])
                    advice.options.append(self._choice(move, ends))
                except TooMuchWorkError:
                    self.is_spent = True
                except KnockdownError as error:
                    if error.code != ILLEGAL:  # such as a cut at the eye, which is simply no option
                        raise
            advice.left_out += [move.label] * self.is_spent
            yield
        advice.options.sort(key=lambda each: (-Fraction(each.out), -each.injury, bool(each.cost)))

    def _choice(self, move: Move, ends: Ends) -> Choice:
        outcomes, injury = ends.summary_for(self.advice.target)
        after, now = self._defenses_after(ends), self.scene.effects(self.advice.who)
        lost = [label for name, label in self.names.items() if after[name] is None and now.get(name) is not None]
        cost = [f"no {listed(lost, 'or')}"] * bool(lost) + [
            f"{label} {after[name]}, not {now[name]}"
            for name, label in self.names.items()
            if after[name] is not None and after[name] < (now.get(name) or 0)
        ]
        return Choice(
            label=move.label,
            command=move.command,
            score=move.score or first_roll(self.scene.game, self.scene.fight, move.command).score,
            lands=str(sum(chance for count, chance in ends.hits.items() if count)),
            out=str(sum(outcomes[name] for name in PUT_OUT)),
            injury=round(float(injury), 2),
            defenses=after,
            cost="; ".join(cost).capitalize(),
        )

    def _defenses_after(self, ends: Ends) -> dict[str, Any]:
        usual = ends.usual(self.advice.who) if self.names else None
        if usual not in self._defenses:
            bout = ends.last.fresh(self.advice.who)
            bout.state = usual[0].fields.state_of(usual[1]) if usual else bout.state
            effects = bout.standing().effects
            self._defenses[usual] = {name: effects.get(name) for name in self.names}
        return self._defenses[usual]
