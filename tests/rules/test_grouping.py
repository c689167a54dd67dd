"""The odds follow one total for each thing that a roll can mean. That must give what following every total gives.

The scenarios are the conformance cases, each with one of its rolls left to chance.
"""

from collections import Counter, defaultdict
from fractions import Fraction
from functools import cache

import pytest
from msgspec.structs import astuple

import knockdown
from knockdown.engine import odds as engine
from knockdown.engine.throws import EveryThrow
from knockdown.rules import RULESETS
from knockdown.rules.d6.victim import Victim as D6Victim
from knockdown.rules.gurps.standing import GurpsFighter
from knockdown.rules.traveller.victim import Victim as Traveller
from tests.fight.table import START, join
from tests.support import blow, cases_of

BOUTS = {"gurps": GurpsFighter, "traveller": Traveller, "d6": D6Victim}
BUDGET = 5_000  # a scenario that needs more is passed over, and each purpose must still have one
ONLY_IN_FIGHTS = (
    "attack",
    "scatter",
    "feint",
    "feint_resist",
    "contest",
    "contest_resist",
    "initiative",
    "wait_trigger",
)
ONLY_WHEN_ASKED = ("do_nothing",)  # so the odds never leave it open
PURPOSES = [
    (name, purpose.id)
    for name, game in RULESETS.items()
    for purpose in game.description.purposes
    if not (name == "gurps" and purpose.id in ONLY_IN_FIGHTS + ONLY_WHEN_ASKED)
]


def wounded_while_aiming():
    """Only a fight can take an aim, so no case of `resolve` has one."""
    archer = join("ann", basic_speed=7, weapons=[{"name": "Bow", "skill": 12, "damage": "1d imp", "range": 100}])
    fight = knockdown.play("gurps", [archer, join("bo"), START, {"kind": "act", "maneuver": "aim"}]).fight
    params = {"combatant": fight["fighters"]["ann"]["combatant"], "events": [blow(injury=1)]}
    return {"method": "gurps.resolve", "params": params, "expect": {}}


@cache
def scenarios(ruleset):
    """From each purpose to the requests that leave a roll for it open."""
    found = defaultdict(list)
    for case in cases_of(ruleset) + ([wounded_while_aiming()] if ruleset == "gurps" else []):
        if case["method"] == f"{ruleset}.resolve" and "expect" in case and "ask" not in case["params"]:
            result = knockdown.call(case["method"], {"seed": "grouping", **case["params"]})
            for purpose, key in {roll["purpose"]: roll["key"] for roll in result["rolls"]}.items():
                given = {other: answer for other, answer in result["given"].items() if other != key}
                found[purpose].append({**case["params"], "given": given})
    return found


def follow(ruleset, request, grouped):
    """The odds, the chance of each state that they end in, and the purposes left to chance. None if refused."""
    states, left_open = Counter(), set()
    answer, endings = EveryThrow.answer, engine.endings

    def answering(source, roll, dice, choices, sort, by_faces):
        if roll.key not in source.given:
            left_open.add(roll.purpose)
        answer(source, roll, dice, choices, sort if grouped else None, by_faces)

    def ending(fields, spread):
        for world, ways in spread.worlds.items():
            states[astuple(fields.state_of(world))] += Fraction(ways, 6**spread.power)
        return endings(fields, spread)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(EveryThrow, "answer", answering)
        patch.setattr(engine, "endings", ending)
        patch.setattr(BOUTS[ruleset], "look_ahead", lambda *_: {})  # so that whole states are compared
        patch.setattr(engine, "MAX_ODDS_WORK", BUDGET)
        try:
            odds = knockdown.call(f"{ruleset}.odds", request)
        except knockdown.KnockdownError:  # over the budget, or a later given roll does not fit the dice on some path
            return None
    return {part: odds[part] for part in ("outcomes", "conditions", "injury", "unresolved")}, states, left_open


@pytest.mark.parametrize(("ruleset", "purpose"), PURPOSES)
def test_odds_with_grouped_rolls_equal_odds_with_none(ruleset, purpose):
    reached = set()
    for request in scenarios(ruleset)[purpose]:
        if every_total := follow(ruleset, request, grouped=False):
            assert follow(ruleset, request, grouped=True) == every_total, request
            reached |= every_total[2]
    assert purpose in reached, "add a small conformance case that makes this roll"
