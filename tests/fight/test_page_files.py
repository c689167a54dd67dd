"""Fights that the table page saved, in format 1."""

import json

import pytest

from knockdown import SavedFight
from tests.fight.table import NEXT, conditions, hp
from tests.support import ROOT

SAMPLES = ROOT / "tests/compatibility"


def test_the_sample_opens_whole_with_its_roll_still_owed():
    fight = SavedFight.load((SAMPLES / "format-1/fight.json").read_bytes())
    view = fight.view()
    assert (view.fight["order"], view.fight["acting"], hp(view, "Hjalmarr")) == (["Orc", "Hjalmarr"], "Hjalmarr", 8)
    assert [(roll.key, roll.total) for roll in fight.entries[3].rolls] == [("4.Hjalmarr.knockdown", 15)]
    owed = fight.play(ask=True).ask
    result = fight.play(given={owed.key: 9})
    assert (conditions(result, "Hjalmarr"), result.fight["acting"], result.fight["round"]) == (["prone"], "Orc", 2)
    assert "unconscious" in conditions(fight.amend(4, given={"4.Hjalmarr.knockdown": 16}), "Hjalmarr")


def test_undo_brings_back_a_roll_that_was_typed_over():
    fight = SavedFight.load((SAMPLES / "format-1/fight.json").read_bytes())
    while len(fight.entries) > 5:
        fight.undo()
    fight = SavedFight.load(fight.dump())  # as it is stored today
    for step, total, state in [(fight.undo, 16, "unconscious"), (fight.redo, 15, "stunned")] * 2:
        assert state in conditions(step(), "Hjalmarr")
        assert [roll.total for roll in fight.entries[3].rolls] == [total]


def as_the_page_had_it(saved):
    sheets = {}
    for move in saved["moves"]:
        for part in (part for part in move["parts"] if part["who"]):
            sheet = {**sheets.get(part["who"], {}), **part.get("set", {})}
            if "condition" in part:
                name, on = part["condition"]
                sheet["conditions"] = [each for each in sheet["conditions"] if each != name] + [name] * on
            sheets[part["who"]] = {**sheet, **part["result"]["combatant"]}
        sheets.pop(move.get("leaves"), None)
    return sheets


STORED_EFFECTS = ("shock", "defense", "penalty", "stuns", "bleed", "stun_rounds")


def standing(fight):
    fighters = {
        who: (each["combatant"]["conditions"], {name: each["effects"].get(name) for name in STORED_EFFECTS})
        for who, each in fight["fighters"].items()
    }
    return fight["round"], fight["acting"], fight["order"], fighters


@pytest.mark.parametrize(
    ("game", "turn", "after"),
    [
        ("gurps", (3, "Cy", ["Ace", "Cy", "Dee"]), "Dee"),
        ("traveller", (3, "Cy", ["Ace", "Cy", "Dee"]), "Dee"),
        ("d6", (2, "Ace", ["Cy", "Ace", "Dee"]), "Dee"),
    ],
)
def test_a_whole_fight_opens_as_it_was_and_replays_to_the_same_end(game, turn, after):
    data = (SAMPLES / f"page-fights/{game}.json").read_bytes()
    fight = SavedFight.load(data)
    opened = fight.view().fight
    assert {who: each["combatant"] for who, each in opened["fighters"].items()} == as_the_page_had_it(json.loads(data))
    assert (standing(opened)[:3], len(fight.entries)) == (turn, len(json.loads(data)["moves"]))
    assert standing(fight.amend(1, ask=True).fight) == standing(opened)
    assert not any(entry.struck for entry in fight.entries)
    fight.undo()
    assert fight.play(NEXT).fight["acting"] == after
