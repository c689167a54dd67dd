"""`dr 5 on torso`"""

import pytest

import knockdown
from tests.fight.table import join, refused

MAIL = {"Chest": 3, "vitals": 3, "left_arm": 1, "right arm": 2, "leg": 2}


def worn(**sheet):
    return knockdown.play("gurps", [join("ann", **sheet)]).fight


@pytest.mark.parametrize(
    ("dr", "words", "after"),
    [
        (None, "dr 5 on torso", {"all": 0, "torso": 5}),
        (2, "dr torso 5 ht 12", {"all": 2, "torso": 5}),
        (MAIL, "dr 5 on the torso and arms", {"leg": 2, "torso": 5, "arm": 5}),
        (MAIL, "dr 4 on left arm, dr 6 at skull", MAIL | {"left_arm": 4, "skull": 6}),
        (MAIL, "dr 1 dr 5 on torso", {"all": 1, "torso": 5}),
        (MAIL, "dr 1", 1),
    ],
)
def test_other_parts_keep_their_dr(dr, words, after):
    fight = knockdown.play(worn(dr=dr), [{"kind": "say", "text": f"set ann {words}"}]).fight
    assert fight["fighters"]["ann"]["combatant"]["dr"] == after


@pytest.mark.parametrize(
    ("sheet", "words", "why"),
    [
        ({}, "dr 5 on troso", "'torso'"),
        ({}, "dr thick on torso", "DR is a number"),
        ({}, "dr 5 on", "location"),
        ({"armor": [{"name": "Mail", "dr": 4}]}, "dr 5 on torso", "pieces of armor"),
    ],
)
def test_a_slip_is_named(sheet, words, why):
    assert why in refused(worn(**sheet), {"kind": "say", "text": f"set ann {words}"}).message
