"""`legal` plans once for foes who are alike, and must still tell apart those who are not."""

import pytest

import knockdown

SWORD = {"name": "Sword", "skill": 14, "damage": "1d+1 cut", "reach": "1"}
SHEET = {"hp_max": 12, "ht": 11, "st": 11, "dx": 12, "weapons": [SWORD]}
FOES = ["orc", "imp", "hag"]


def targets(result):
    return {move.label.partition(",")[0]: sorted(move.targets) for move in result.legal}


def start():
    joins = [{"kind": "join", "who": who, "side": "foes", "combatant": SHEET} for who in FOES]
    ann = {"kind": "join", "who": "ann", "side": "heroes", "combatant": {**SHEET, "weapons": []}}
    return knockdown.play("gurps", [ann, *joins, {"kind": "start", "order": ["ann", *FOES]}]).fight


def next_round(fight, act, **given):
    return knockdown.play(fight, [{"kind": "act", **act}, *[{"kind": "next"}] * 4], given=given)


@pytest.mark.parametrize("held", FOES)
def test_a_foe_who_is_held_is_told_from_those_who_are_not(held):
    grapple = {"attacks": [{"target": held, "weapon": "grapple"}]}
    offered = targets(next_round(start(), grapple, **{"6.ann.attack": 8, f"6.{held}.defense": 16}))
    assert offered["Grapple"] == sorted(set(FOES) - {held})
    assert "Takedown" in offered


@pytest.mark.parametrize(("yards", "reached"), [(1, True), (5, False)])
def test_a_foe_whose_distance_was_told_is_offered_only_within_reach(yards, reached):
    offered = targets(next_round(start(), {"maneuver": "move", "target": "imp", "distance": yards}))
    assert offered["Grapple"] == sorted(FOES if reached else ["orc", "hag"])
