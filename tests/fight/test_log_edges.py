"""Saved fights that are full, rewritten by another program, or corrected so that someone was never there."""

import json
from unicodedata import normalize

import pytest

from knockdown import KnockdownError, SavedFight, play
from knockdown.rpc import limits
from tests.fight.table import END, NEXT, START, hit, hp, join, trio
from tests.support import ROOT, blow


def decomposed(value):
    """Its texts, but not its keys."""
    if isinstance(value, dict):
        return {key: decomposed(each) for key, each in value.items()}
    if isinstance(value, list):
        return list(map(decomposed, value))
    return normalize("NFD", value) if isinstance(value, str) else value


@pytest.mark.parametrize("keys_too", [False, True])
def test_a_file_opens_after_its_accents_were_decomposed(keys_too):
    fight = SavedFight("gurps")
    fight.play(f"add Zoë {'한글' * 20} hp 10 ht 10", START)
    text = fight.dump().decode()
    rewritten = normalize("NFD", text) if keys_too else json.dumps(decomposed(json.loads(text)))
    assert SavedFight.load(rewritten.encode()).dump() == fight.dump()


def test_an_id_that_was_sent_decomposed_stays_as_it_was_sent():
    fight = SavedFight("gurps")
    fight.play(join("zoe\u0308"))
    assert SavedFight.load(fight.dump()).view().fight["order"] == ["zoe\u0308"]


def test_removing_a_join_leaves_the_order_and_a_blast_to_the_others():
    fight, blast = SavedFight("gurps"), {"kind": "apply", "who": ["ann", "cy"], "events": [blow(injury=2)]}
    whole = fight.play(*trio()[:3], {**START, "order": ["bo", "cy", "ann"]}, blast, hit("cy", injury=1)).fight
    result = fight.remove(3)
    assert (result.fight["order"], result.fight["acting"], hp(result, "ann")) == (["bo", "ann"], "bo", 8)
    assert "Entry 6 is struck out: It names someone who is not in the fight." in result.line
    assert fight.amend(3).fight == whole
    assert fight.amend(3, join("cy"), join("dee")).fight["order"] == ["bo", "cy", "ann", "dee"]
    with pytest.raises(KnockdownError, match="leaves out"):
        fight.amend(4, {**START, "order": ["bo"]})


def test_a_fight_from_the_page_goes_on_without_a_fighter_whose_join_is_removed():
    fight = SavedFight.load((ROOT / "tests/compatibility/page-fights/gurps.json").read_bytes())
    assert fight.remove(3).fight["round"] == 3


def test_a_log_full_of_entries_can_be_ended_and_carried(monkeypatch):
    monkeypatch.setattr("knockdown.fight.log.MAX_LOG", 5)
    fight = SavedFight("gurps")
    fight.play(*trio(), hit("bo", injury=2))
    full = fight.dump()
    for commands in ([NEXT], [NEXT, END]):
        with pytest.raises(KnockdownError, match="End the fight"):
            fight.play(*commands)
    assert fight.dump() == full
    fight.play("end")
    assert hp(fight.carry().view(), "bo") == 8


async def test_a_log_full_of_bytes_can_be_ended_and_carried(over_ws, monkeypatch):
    log = (await over_ws("log.play", {"ruleset": "gurps", "commands": trio()}))["result"]["log"]
    monkeypatch.setattr(limits, "MAX_LOG_BYTES", len(json.dumps(log, separators=(",", ":"))))
    for commands in ([NEXT], [NEXT, END]):
        assert "End the fight" in (await over_ws("log.play", {"log": log, "commands": commands}))["error"]["message"]
    log = (await over_ws("log.play", {"log": log, "commands": [END]}))["result"]["log"]
    assert (await over_ws("log.carry", {"log": log}))["result"]["fight"]["order"] == ["ann", "bo", "cy"]


def test_changing_a_result_leaves_the_log_alone():
    fight = SavedFight("gurps")
    result = fight.play(join("bo"), hit("bo", injury=6))
    before = fight.dump()
    result.wounds[0].clear()
    result.rolls[0].total = result.steps[0].text = None
    assert fight.dump() == before


def test_an_id_is_free_again_once_its_move_is_undone():
    fight, move = SavedFight("gurps"), {**NEXT, "id": "message"}
    fight.play(*trio(), move)
    for taken in (fight, SavedFight.load(fight.dump())):
        with pytest.raises(KnockdownError, match="not yet used"):
            taken.play(move)
    fight.undo()
    assert fight.play(move).fight["acting"] == "bo"


def test_a_corrected_sheet_says_whose_and_what():
    fight = SavedFight("gurps")
    fight.play("add Orc x3 hp 10 ht 10")
    assert fight.correct("orc-2", {"ht": 12}).line == "Corrected the sheet in entry 1: Orc 2, HT 10 to 12."


@pytest.mark.parametrize(
    ("method", "arguments", "field"),
    [
        ("amend", ["1"], "entry"),
        ("remove", [None], "entry"),
        ("correct", ["bo", []], "combatant"),
        ("carry", ["bo"], "who"),
    ],
)
def test_an_argument_of_the_wrong_kind_is_named(method, arguments, field):
    fight = SavedFight("gurps")
    fight.play(join("bo"))
    with pytest.raises(KnockdownError, match=f"^{field}: expected"):
        getattr(fight, method)(*arguments)


def test_players_are_not_told_why_someone_does_nothing():
    commands = [join("bo", hp=0, conditions=["stunned"]), {"kind": "apply", "events": [{"kind": "turn_start"}]}]
    result = play("gurps", commands)
    assert "needs no roll" in result.line
    assert result.summary.endswith("Bo is stunned and does nothing.")
