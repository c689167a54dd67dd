"""GURPS in a whole fight."""

from collections.abc import Iterable, Sequence

from knockdown.engine.tactics import Figure, Json, Move, Rank, Scene, Tactics
from knockdown.engine.wire import TurnEnd
from knockdown.engine.words import Words
from knockdown.rules.gurps.combat import acting, advice, order, typed, typed_armor, typed_harm
from knockdown.rules.gurps.combat.acts import GurpsAct
from knockdown.rules.gurps.combat.figure import figure
from knockdown.rules.gurps.combat.legal import legal
from knockdown.rules.gurps.combat.players import PLAYERS
from knockdown.rules.gurps.combat.referee import Referee
from knockdown.rules.gurps.wire import CombatEnd, TurnStart


class GurpsTactics(Tactics):
    ACT = GurpsAct
    PURPOSES = Referee.PURPOSES
    PLAYERS = PLAYERS
    DOWN = Tactics.DOWN | {"mortally_wounded", "collapsed"}
    TURN_START = TurnStart()
    PASSED_TURN = (TurnStart("do_nothing"), TurnEnd())
    FIGHT_END = CombatEnd()
    LEFT_TO_ADVICE = frozenset(("deceptive", "rapid_strike", "shots"))
    TYPED = typed.TYPED | typed_armor.TYPED
    VERBS = typed.VERBS

    def initiative(self, scene: Scene, newcomers: Sequence[str]) -> dict[str, Rank]:
        return order.initiative(scene, newcomers)

    def act(self, scene: Scene, command: GurpsAct) -> None:
        acting.act(scene, command)

    def tidy(self, scene: Scene) -> None:
        acting.loosen_grips(scene)

    def legal(self, scene: Scene) -> list[Move]:
        return legal(scene)

    def attacks_to_weigh(self, scene: Scene, target: str, situation: Json) -> Iterable[Move]:
        return advice.attacks_to_weigh(scene, target, situation.get("distance"))

    def dearer_attacks(self, scene: Scene, ranked: Sequence[Json]) -> Iterable[Move]:
        return sorted(advice.dearer_attacks(scene, ranked), key=lambda move: len(move.command["attacks"]))

    def figure(self, scene: Scene, who: str) -> Figure:
        return figure(scene.look(who))

    def read(self, scene: Scene, verb: str, words: Words, who: str | None = None) -> Json:
        return typed.read(scene, who, verb, words)

    def event_fields(self, kind: str, words: Words) -> Json:
        return typed_harm.fields_of(kind, words)

    def sheet_changes(self, sheet: Json, words: Words) -> Json:
        return typed_armor.dr_by_part(sheet, words)
