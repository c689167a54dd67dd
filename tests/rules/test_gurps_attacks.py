"""What the conformance cases for GURPS attacks cannot say for themselves: their citations, refusals and lines."""

import pytest

import knockdown
from knockdown import KnockdownError, SavedFight
from knockdown.rules.gurps.combat.strength import basic_lift, encumbrance
from tests.support import conformance, refusal

CASES = conformance("gurps-attacks.jsonl")
ALLOWED = [case for case in CASES if "expect" in case]
REFUSED = [case for case in CASES if "error" in case]
# What these ask for has no meaning, so there is nothing for the GM to allow.
PAST_OVERRULING = ("Strong with a gun", "a Deceptive shot", "a grip for a reach that the weapon lacks")


def name_of(case):
    return case["name"]


def params_of(start):
    (case,) = [case for case in CASES if case["name"].startswith(start)]
    return case["params"]


@pytest.mark.parametrize("case", ALLOWED, ids=name_of)
def test_the_steps_cite_the_rules_that_the_case_lists(case):
    steps = knockdown.call("fight.play", case["params"])["steps"]
    assert set(case["rules"]) <= {step["rule"] for step in steps}


@pytest.mark.parametrize("case", REFUSED, ids=name_of)
def test_only_the_last_move_is_refused_and_it_changes_nothing(case):
    params = case["params"]
    *before, last = params["commands"]
    fight = SavedFight("gurps", params.get("options"))
    fight.play(*before, given=params["given"])
    saved = fight.dump()
    with pytest.raises(KnockdownError) as caught:
        fight.play(last)
    assert caught.value.code == -32007
    assert fight.dump() == saved


@pytest.mark.parametrize("case", [case for case in REFUSED if not case["name"].endswith(PAST_OVERRULING)], ids=name_of)
def test_the_gm_can_overrule_a_refusal(case):
    *before, last = case["params"]["commands"]
    commands = [*before, {**last, "overrule": True}]
    result = knockdown.call("fight.play", {**case["params"], "commands": commands, "seed": "1"})
    assert any(step["event"] == len(commands) for step in result["steps"])
    assert "cannot make the attack" not in result["line"]


@pytest.mark.parametrize(
    ("start", "line"),
    [
        ("C15a", "Ann attacks Bo's neck with Sword and goes just wide, towards the torso (11 against 10)."),
        ("C26 Three", "Ann shoots at Bo's vitals with Rifle from 200 yards and is on target (8 against 8)."),
        ("Kneeling as the step", "Ann throws Spear at Bo from 2 yards and misses (13 against 12)."),
        ("C30 A grapple", "Ann grabs at Bo and is on target (10 against 13)."),
        ("C30 A grapple", "Ann tries to take Bo down (9 against 13). Bo loses the struggle (10 against 11)"),
        ("A margin of 5", "and is on target with 3 of 10 shots (9 against 14)."),
        ("C14", "Ann kicks at Bo, misses (12 against 10) and falls prone."),
        ("C31", "Ann tries to slam Bo and is on target (11 against 12)."),
        ("C21b A ‡ axe", "must ready Great Axe again."),
    ],
)
def test_a_line_says_who_where_and_how_much(start, line):
    assert line in knockdown.call("fight.play", params_of(start))["line"]


def test_two_blows_alike_are_both_told():
    assert knockdown.call("fight.play", params_of("A master's Rapid Strike"))["line"].count("(12 against 11)") == 2


def test_the_summary_keeps_the_figures_back():
    summary = knockdown.call("fight.play", params_of("C25 45 yards"))["summary"]
    assert summary.endswith("Ann shoots at Bo with Rifle and misses.")


@pytest.mark.parametrize(
    ("attack", "given", "summary"),
    [
        ({}, {"0.defense": 9}, "Orc dodges."),
        ({}, {"0.defense": 10}, "Orc fails to dodge and is hurt."),
        ({"dr": 5}, {"0.defense": 10}, "Orc fails to dodge and is not hurt."),
        ({"hits": 3}, {"0.defense": 9}, "Orc dodges and is hurt."),
        ({}, {"0.defense_choice": "none"}, "Orc does not defend and is hurt."),
    ],
)
def test_onlookers_are_told_whether_what_got_past_the_defense_hurt(attack, given, summary):
    orc = {"name": "Orc", "hp_max": 20, "ht": 10, "dodge": 9}
    event = {"kind": "attacked", "damage": "2 pi", "by": "bullet", "location": "torso", **attack}
    params = {"combatant": orc, "events": [event], "given": {"0.defense_choice": "dodge", **given}}
    assert knockdown.call("gurps.resolve", params)["summary"] == summary


def test_a_ready_will_not_guess_between_two_weapons():
    swords = [{"name": name, "skill": 12, "damage": "1d cut"} for name in ("Broadsword", "Shortsword")]
    commands = [
        {"kind": "join", "who": "ann", "combatant": {"hp_max": 10, "ht": 10, "weapons": swords, "held": []}},
        {"kind": "start"},
        {"kind": "act", "maneuver": "ready", "weapon": "sword"},
    ]
    assert "Broadsword or Shortsword" in refusal("fight.play", ruleset="gurps", commands=commands).message


def test_c02_basic_lift_and_encumbrance():
    lift = basic_lift(12)
    assert (lift, encumbrance(60, lift), encumbrance(58, lift)) == (29, 2, 1)
