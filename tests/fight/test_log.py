"""The saved fight: undo, redo and corrections."""

import json

import pytest

import knockdown
from knockdown import SavedFight
from knockdown.engine.limits import MAX_LOG
from knockdown.rules import RULESETS
from knockdown.rules.gurps.wire import Blow
from tests.fight.table import END, NEXT, START, conditions, edit, hit, hp, join, trio


@pytest.fixture
def fight():
    """Entry 5 stuns Bo, 6 is a scratch, and in 8 he recovers."""
    fight = SavedFight("gurps")
    commands = [*trio(), hit("bo", injury=6), hit("bo", injury=1), NEXT, NEXT]
    fight.play(*commands, given={"5.bo.knockdown": 12, "8.bo.stun_recovery": 9})
    return fight


def test_undo_says_what_it_undid_and_redo_puts_it_back(fight):
    whole = fight.dump()
    assert fight.undo().line.startswith("Undone: Bo recovers from stun")
    assert conditions(fight.view(), "bo") == ["prone", "reeling", "stunned"]
    fight.undo()
    fight.redo()
    fight.redo()
    assert fight.dump() == whole
    fight.undo()
    fight.play(END)
    with pytest.raises(knockdown.KnockdownError, match="nothing to redo"):
        fight.redo()


def test_typing_over_a_roll_works_out_all_that_followed_and_can_be_undone(fight):
    before = fight.view().fight
    result = fight.amend(5, given={"5.bo.knockdown": 16})
    assert (conditions(result, "bo"), result.fight["acting"]) == (["prone", "reeling", "unconscious"], "cy")
    assert fight.entries[7].struck == "It is no longer the turn of Bo."
    assert "Entry 8 is struck out" in result.line
    assert fight.undo().fight == before
    assert fight.redo().fight == result.fight


def test_a_struck_entry_comes_back_with_its_dice(fight):
    before = fight.view().fight
    fight.amend(5, given={"5.bo.knockdown": 16})
    assert fight.amend(5, given={"5.bo.knockdown": 12}, ask=True).fight == before


def test_removing_a_blow_and_bringing_it_back(fight):
    result = fight.remove(5)
    assert (hp(result, "bo"), conditions(result, "bo"), fight.entries[4].struck) == (9, [], "Removed.")
    assert hp(fight.amend(6, hit("bo", injury=2)), "bo") == 8  # and the removed one stays out
    assert hp(fight.amend(5), "bo") == 2


def test_a_roll_that_is_newly_needed_is_asked_for_and_until_then_nothing_changes(fight):
    whole = fight.dump()
    waiting = fight.amend(6, "hit bo 1 injury at face", ask=True)
    assert (waiting.ask.key, fight.dump()) == ("6.bo.knockdown", whole)
    result = fight.amend(6, "hit bo 1 injury at face", ask=True, given={waiting.ask.key: 18})
    assert "unconscious" in conditions(result, "bo")


def test_an_old_roll_that_no_longer_fits_its_dice_is_thrown_afresh():
    fight = SavedFight("gurps")
    fight.play(join("ann", hp_max=50), hit("ann", damage="3d cr"), given={"2.ann.damage": [6, 6, 6]})
    assert 44 <= hp(fight.amend(2, hit("ann", damage="1d cr")), "ann") <= 49


def test_luck_rerolls_one_roll_and_keeps_the_others():
    fight = SavedFight("gurps")
    fight.play(join("ann"), hit("ann", injury=20), given={"2.ann.knockdown": 11, "2.ann.death.1": 15})
    assert fight.reroll("2.ann.death.1", ask=True).ask.key == "2.ann.death.1"
    thrown = {fight.reroll("2.ann.death.1", seed=str(seed)).rolls[1].total for seed in range(20)}
    assert (len(thrown) > 4, fight.entries[1].rolls[0].total) == (True, 11)


def test_a_mistyped_sheet_rejudges_the_rolls_and_a_change_in_play_does_not(fight):
    assert conditions(fight.play(edit("bo", ht=12)), "bo") == ["prone", "reeling"]
    fight.undo()
    assert conditions(fight.correct("bo", {"ht": 12}), "bo") == ["reeling"]
    assert (hp(result := fight.correct("bo", {"hp_max": 20}), "bo"), conditions(result, "bo")) == (13, [])


def test_correcting_one_of_several_copies_keeps_the_wounds_it_came_with():
    fight = SavedFight("gurps")
    fight.play({**join("orc", hp=8), "copies": 2})
    result = fight.correct("orc-2", {"hp_max": 12})
    assert (hp(result, "orc-1"), hp(result, "orc-2"), result.fight["fighters"]["orc-2"]["name"]) == (8, 10, "Orc 2")


def test_someone_who_no_longer_died_gets_their_turns_and_later_moves_keep_their_place():
    fight = SavedFight("gurps")
    fight.play(*trio(), hit("bo", injury=60), NEXT, NEXT, NEXT, hit("ann", injury=1))
    result = fight.amend(5, hit("bo", injury=2))
    assert (result.fight["round"], result.fight["acting"], any(entry.struck for entry in fight.entries)) == (
        2,
        "cy",
        False,
    )
    assert result.fight["fighters"]["bo"]["effects"]["shock"] == 0


def test_removing_a_next_takes_one_turn_out(fight):
    assert fight.remove(7).fight["acting"] == "bo"


def test_removing_a_join_strikes_out_what_was_done_to_them(fight):
    result = fight.remove(2)
    assert (result.fight["order"], [bool(entry.struck) for entry in fight.entries[4:6]]) == (
        ["ann", "cy"],
        [True, True],
    )


def test_a_d6_attack_by_someone_who_had_fallen_by_then_is_struck_out():
    fight = SavedFight("d6")
    shot = {"kind": "act", "target": "ann", "difficulty": 1}
    commands = [join("ann", "d6"), join("bo", "d6"), {**START, "order": ["ann", "bo"]}, hit("bo", damage=0), NEXT, shot]
    fight.play(
        *commands,
        given={"6.ann.defense_choice": "none", "6.bo.location": 10, "6.bo.damage": 15, "6.ann.resistance": 10},
    )
    assert "wounded" in conditions(fight.view(), "ann")
    result = fight.amend(4, hit("bo", damage=90, location="brain"))
    assert (conditions(result, "ann"), bool(fight.entries[5].struck)) == ([], True)


@pytest.mark.parametrize(
    "attempt",
    [
        lambda fight: fight.play(NEXT, hit("zed", injury=1)),
        lambda fight: fight.amend(5, hit("bo", injury=1, location="nek")),
        lambda fight: fight.amend(5, given={"5.bo.knockdown": 19}),
        lambda fight: fight.amend(9),
        lambda fight: fight.correct("bo", {"ht": 0}),
        lambda fight: fight.reroll("5.bo.nothing"),
        lambda fight: fight.play({**NEXT, "id": 5}),
        lambda fight: fight.carry(),
    ],
)
def test_a_refusal_leaves_the_log_as_it_was(fight, attempt):
    whole, view = fight.dump(), fight.view()
    with pytest.raises(knockdown.KnockdownError):
        attempt(fight)
    assert (fight.dump(), fight.view().fight) == (whole, view.fight)


def test_opening_runs_no_rule_so_a_corrected_rule_changes_nothing_that_happened(fight, monkeypatch):
    view = fight.view()
    monkeypatch.setitem(RULESETS["gurps"].handlers, Blow, lambda *_: None)
    opened = SavedFight.load(fight.dump())
    opened.undo()
    assert (opened.redo().fight, opened.entries) == (view.fight, fight.entries)


def test_the_living_are_carried_into_the_next_fight_with_their_wounds(fight):
    fight.play(hit("cy", injury=60), END)
    carried = fight.carry().view()
    assert (carried.fight["order"], hp(carried, "bo"), conditions(carried, "bo")) == (
        ["ann", "bo"],
        3,
        ["prone", "reeling"],
    )
    assert fight.carry(["bo"]).view().fight["order"] == ["bo"]


@pytest.mark.parametrize(
    ("damage", "code", "says"),
    [
        (lambda saved: saved.update(format=99), -32004, "newer Knockdown"),
        (lambda saved: saved.update(knockdown="table"), -32006, "not a saved fight"),
        (lambda saved: saved["entries"].pop(1), -32006, "damaged"),
        (lambda saved: saved["entries"][0]["change"]["combatants"]["ann"].pop("ht"), -32006, "damaged"),
        (lambda saved: saved.update(format=1), -32006, "damaged"),
    ],
)
def test_a_damaged_or_newer_file_is_named(fight, damage, code, says):
    saved = json.loads(fight.dump())
    damage(saved)
    with pytest.raises(knockdown.KnockdownError, match=says) as caught:
        SavedFight.load(json.dumps(saved).encode())
    assert caught.value.code == code


def test_a_log_of_20_000_moves_opens_and_goes_on():
    fight = SavedFight("gurps")
    fight.play(*trio())
    for _ in range(20):
        fight.play(*[NEXT] * 1000)
    opened = SavedFight.load(fight.dump())
    assert (opened.play(NEXT).fight["round"], MAX_LOG >= 20_000) == (6668, True)


async def test_every_log_method_over_the_wire(over_ws):
    async def call(method, **params):
        return (await over_ws(f"log.{method}", params))["result"]

    log = (await call("play", ruleset="gurps", commands=[join("bo"), hit("bo", injury=3)]))["log"]
    steps = [
        ("play", {"commands": [hit("bo", damage="1d-5 cut")], "given": {"3.bo.damage": 1}}, 6),
        ("undo", {}, 7),
        ("redo", {}, 6),
        ("amend", {"entry": 2, "commands": [hit("bo", injury=2)]}, 7),
        ("reroll", {"key": "3.bo.damage"}, 7),
        ("correct", {"who": "bo", "combatant": {"hp_max": 12}}, 9),
        ("remove", {"entry": 3}, 10),
        ("open", {}, 10),
        ("carry", {}, 10),
    ]
    for method, params, left in steps:
        result = await call(method, log=log, **params)
        log = result["log"]
        assert (method, result["fight"]["fighters"]["bo"]["combatant"]["hp"]) == (method, left)
        assert result["added"] == (1 if method == "play" else 0)


def test_a_damaged_sheet_is_refused_on_loading(fight):
    with pytest.raises(knockdown.KnockdownError):
        SavedFight.load(fight.dump().replace(b'"ht":10', b'"ht":NaN'))


def test_correcting_a_damaged_join_names_the_entry(fight):
    log = json.loads(fight.dump())
    log["entries"][0]["commands"][0]["combatant"] = None
    who = log["entries"][0]["commands"][0]["who"]
    with pytest.raises(knockdown.KnockdownError, match=r"log.entries\[0\].commands\[0\].combatant"):
        knockdown.call("log.correct", {"log": log, "who": who, "combatant": {"ht": 12}})


def test_half_an_emoji_in_a_correction_is_mended(fight):
    assert fight.correct("bo", {"name": "Bo \ud83d"}).fight["fighters"]["bo"]["name"] == "Bo \ufffd"


def test_a_changed_choice_is_told_in_words(fight):
    assert "Style stands ground" in fight.play(edit("bo", style="stands_ground")).line
