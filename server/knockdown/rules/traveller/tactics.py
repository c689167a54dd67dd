"""Traveller's order of turns. Attacks are rolled at the table."""

from collections.abc import Sequence
from functools import partial

from knockdown.engine.dice import TWO_DICE
from knockdown.engine.tactics import Figure, Rank, Scene, Tactics
from knockdown.engine.wire import Modifier, Request
from knockdown.engine.working import Purpose, Working
from knockdown.rules.traveller.citations import RULES
from knockdown.rules.traveller.figure import figure


class Referee(Working):
    RULES = RULES
    PURPOSES = {"initiative": Purpose("Initiative", own=True)}


class TravellerTactics(Tactics):
    PURPOSES = Referee.PURPOSES

    def initiative(self, scene: Scene, newcomers: Sequence[str]) -> dict[str, Rank]:
        return {who: _rank(scene, who) for who in newcomers}

    def figure(self, scene: Scene, who: str) -> Figure:
        return figure(scene.look(who))


def _rank(scene: Scene, who: str) -> Rank:
    sheet = scene.sheet(who)
    dex = (sheet.stats or sheet.full).dex
    bonus = (dex - 6) // 3
    with scene.ruling(who, partial(Referee, Request())) as referee:
        roll = referee.prepare("initiative")
        roll.modifiers = [Modifier(f"DEX {dex}", bonus)] if bonus else None
        total = referee.throw(roll, TWO_DICE) + bonus
        referee.step("TR-I1", f"{scene.name(who)} rolls {roll.total}, {bonus:+} for DEX {dex}: {total}.")
    return total, dex
