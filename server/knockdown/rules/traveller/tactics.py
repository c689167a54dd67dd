"""Traveller in a whole fight: the order of turns, and a plain attack."""

from collections.abc import Sequence

from knockdown.engine.dice import TWO_DICE
from knockdown.engine.tactics import Figure, Json, Move, Rank, Scene, Tactics
from knockdown.engine.wire import Modifier
from knockdown.engine.words import Words
from knockdown.rules.traveller import attack
from knockdown.rules.traveller.attack import Referee, TravellerAct, referee_for, stat_modifier
from knockdown.rules.traveller.figure import figure


class TravellerTactics(Tactics):
    ACT = TravellerAct
    PURPOSES = Referee.PURPOSES
    PLAYERS = attack.PLAYERS
    SCORE = "reach"
    VERBS = ("attack", "shoot", "stand", "get up")
    TYPED = {"[stand and] attack WHO [with WEAPON] [-2]": "The number is the referee's modifier"}

    def initiative(self, scene: Scene, newcomers: Sequence[str]) -> dict[str, Rank]:
        return {who: _rank(scene, who) for who in newcomers}

    def close_turn(self, scene: Scene, who: str) -> None:
        scene.mark(who, attacked=False)
        super().close_turn(scene, who)

    def act(self, scene: Scene, command: TravellerAct) -> None:
        attack.attack(scene, command)

    def legal(self, scene: Scene) -> list[Move]:
        return list(attack.attacks_open_to(scene, str(scene.acting)))

    def figure(self, scene: Scene, who: str) -> Figure:
        return figure(scene.look(who))

    def read(self, scene: Scene, verb: str, words: Words, who: str | None = None) -> Json:
        return attack.read_attack_line(scene, who or scene.acting, verb, words)


def _rank(scene: Scene, who: str) -> Rank:
    sheet = scene.sheet(who)
    dex = (sheet.stats or sheet.full).dex
    bonus = stat_modifier(dex)
    with referee_for(scene, who) as referee:
        roll = referee.prepare("initiative")
        roll.modifiers = [Modifier(f"DEX {dex}", bonus)] if bonus else None
        total = referee.throw(roll, TWO_DICE) + bonus
        referee.step("TR-I1", f"{scene.name(who)} rolls {roll.total}, {bonus:+} for DEX {dex}: {total}.")
    return total, dex
