"""A GURPS fighter's turn when nobody chooses for them: whom they face, and from how far. `weighing` picks the move.

There is no map, so the sides stand on a line: the gap between two foes is what it was at the start, less what each has
advanced.
"""

from collections.abc import Container, Iterator, Sequence

from msgspec import json
from msgspec.structs import replace

from knockdown.engine.styles import Styles, Trials
from knockdown.engine.tactics import Scene
from knockdown.rules.gurps.combat import field, gear, maneuvers
from knockdown.rules.gurps.combat.acts import GurpsAct
from knockdown.rules.gurps.combat.legal import USUAL_YARDS
from knockdown.rules.gurps.combat.weighing import Choice, Situation, Weighing, usable_modes
from knockdown.rules.gurps.combat.worth import guard_of
from knockdown.rules.gurps.fighter import Fighter
from knockdown.rules.gurps.injury import shock

MOST_KEPT = 10_000


class GurpsStyles(Styles):
    DYING = frozenset(("mortally_wounded",))

    def __init__(self, trials: Trials, distance: float | None) -> None:
        super().__init__(trials, distance)
        opening = trials.opening
        self._told = dict(_distances_told(opening)) if distance is None else {}
        if distance is None:
            shooting = any(map(self._would_rather_shoot, filter(opening.can_act, opening.order)))
            distance = min(self._told.values(), default=USUAL_YARDS if shooting else 1)
        self.distance = self._opening = max(1, distance)
        self._is_spread = self._opening > 1 or any(opening.marks(who).get("yards") for who in opening.order)
        firsts: dict[bytes, str] = {}
        self._first_like = {who: firsts.setdefault(_likeness(opening, who), who) for who in opening.order}
        self._advanced: dict[str, float] = {}
        self._chosen: dict[Situation, Choice] = {}

    def _would_rather_shoot(self, who: str) -> bool:
        """They have a gun or a bow in hand."""
        fighter: Fighter = self.trials.opening.look(who)
        shooters = [mode for mode in usable_modes(fighter) if mode.by in ("missile", "bullet")]
        return any(not gear.why_not_ready(fighter, mode) for mode in shooters)

    def begin_run(self, up: Container[str]) -> None:
        super().begin_run(up)
        self._advanced = dict.fromkeys(self.style, 0)

    def is_armed(self, who: str) -> bool:
        return bool(usable_modes(self.trials.opening.look(who)))

    def doubts(self, who: str) -> Iterator[str]:
        yield from super().doubts(who)
        if self.trials.opening.look(who).traits.durable:
            yield "has Supernatural Durability, and nobody here uses the weakness that could kill them"

    def health(self, bout: Fighter) -> float:
        return bout.state.hp / bout.hp_max

    def _gap(self, who: str, foe: str) -> float:
        return max(1, self._told.get((who, foe), self._opening) - self._advanced[who] - self._advanced[foe])

    def nearest(self, scene: Scene, who: str, foes: Sequence[str]) -> Sequence[str]:
        if not self._is_spread:
            return foes
        least = min(self._gap(who, foe) for foe in foes)
        return [foe for foe in foes if self._gap(who, foe) <= least + 1]

    def moves(self, scene: Scene, who: str) -> Iterator[GurpsAct]:
        fighter: Fighter = scene.look(who)
        while _has_a_move_left(fighter):
            state = fighter.state
            foe = state.hold.by if state.hold and state.hold.by in self.style else self.target(scene, who)
            situation = Situation(
                who,
                foe,
                self._gap(who, foe) if self._is_spread else None,
                state.conditions,
                shock.penalty(fighter),
                state.held,
                state.gear,
                state.crippled,
                state.focus,
                state.hold,
                state.stance,
                guard_of(scene.look(foe)),
            )
            choice = self._chosen.get(situation) or self._choose(situation)
            if choice.move is None:
                return
            self._advanced[who] += choice.advance
            yield choice.move

    def _choose(self, situation: Situation) -> Choice:
        """Five goblins of one sheet weigh things alike, unless an aim, a grip or an earlier attack names someone."""
        who, foe = self._first_like[situation.who], self._first_like[situation.foe]
        if (who, foe) == (situation.who, situation.foe) or situation.focus or situation.hold or situation.stance:
            choice = Weighing(self.trials, self.style[situation.who], situation).choice()
        else:
            alike = replace(situation, who=who, foe=foe)
            choice = _aimed_at(self._chosen.get(alike) or self._choose(alike), situation.foe)
        if len(self._chosen) >= MOST_KEPT:
            self._chosen.clear()
        self._chosen[situation] = choice
        return choice


def _distances_told(scene: Scene) -> Iterator[tuple[tuple[str, str], float]]:
    for who in (who for who in scene.order if scene.marks(who).get("yards") and scene.can_act(who)):
        for foe in scene.foes(who):
            if (yards := field.distance(scene, who, foe)) is not None:
                yield from (((who, foe), yards), ((foe, who), yards))


def _aimed_at(choice: Choice, foe: str) -> Choice:
    if (move := choice.move) is None:
        return choice
    attacks = tuple([replace(attack, target=foe) for attack in move.attacks])
    return replace(choice, move=replace(move, attacks=attacks, target=move.target and foe))


def _likeness(scene: Scene, who: str) -> bytes:
    return json.encode([replace(scene.sheet(who), name=""), scene.side(who) or [who]])


def _has_a_move_left(fighter: Fighter) -> bool:
    """Extra Attacks are made one at a time, so that none is spent on a foe who has just fallen."""
    stance = fighter.state.stance
    if stance and stance.maneuver and not 0 < stance.attacks < maneuvers.attacks_allowed(fighter, stance.option):
        return False
    return not maneuvers.must_do_nothing(fighter)
