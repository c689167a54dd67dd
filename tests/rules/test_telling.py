"""The line that a GM reads, and the summary that anyone may."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

import knockdown
from knockdown.rules import RULESETS
from tests.rules.fights import edited_fights, fights, play
from tests.support import blow

NOTHING = "Nothing changes for R2."
SEVENS = {"name": "Jo", "full": {"str": 7, "dex": 7, "end": 7}}
DASH = {"name": "Dash", "con": "3D"}


def felt(result):
    """Penalties are not worth a line for someone who is past acting."""
    is_out = {"unconscious", "mortally_wounded", "collapsed"} & set(result["combatant"]["conditions"])
    untold = {"defense", "shock"} if is_out else set()
    untold |= {"can_act", "can_defend", "dodge", "parry", "block"}  # that a new turn brings them back is no news
    return {name: value for name, value in result["effects"].items() if name not in untold}


def check_wording(result):
    line, summary = result["line"], result["summary"]
    assert not re.search(r"[_\[\]{}]|\w\.\w*[a-z]|as before|None|R2 '|\b(\w+) \1\b", line), line
    assert re.fullmatch(r"(R2|Nothing).*\.", line)
    assert not re.search(r"\d", summary.replace("R2", "")), summary


@pytest.mark.parametrize("ruleset", RULESETS)
@given(st.data())
def test_whatever_changes_or_is_rolled_is_told(ruleset, data):
    request = data.draw(edited_fights(ruleset, most=12))
    request["combatant"] = {**request["combatant"], "name": "R2"}
    last = knockdown.call(f"{ruleset}.resolve", {**request, "events": []})
    for sent, result in play(ruleset, {**request, "combatant": last["combatant"]}):
        now = result["combatant"]
        changed = result["added"] or result["removed"] or result["rolls"] or result["wounds"]
        if sent == last["combatant"]:  # what the GM typed is no news
            changed = changed or felt(result) != felt(last)
            changed = changed or any(sent.get(key) != now.get(key) for key in ("hp", "stats", "level"))
        assert not changed or result["line"] != NOTHING, (last["effects"], result["effects"], result["steps"])
        check_wording(result)
        last = result


@pytest.mark.parametrize("ruleset", RULESETS)
@given(st.data())
def test_many_events_make_a_line_that_can_still_be_read(ruleset, data):
    request = data.draw(fights(ruleset))
    result = knockdown.call(f"{ruleset}.resolve", {**request, "combatant": {**request["combatant"], "name": "R2"}})
    check_wording(result)
    assert len(result["line"]) < 1_000


HEAD_HIT = blow(damage=13, resistance=10, location="head")
LINES = [
    (
        "d6", DASH, [HEAD_HIT], {"0.blackout": 9, "0.duration": 7},
        "Dash takes 4 damage to the head, is wounded (was healthy), fails the blackout check (9 against 13), "
        "blacks out for 7 minutes and falls prone.",
    ),
    ("d6", {**DASH, "conditions": ["dead"]}, [HEAD_HIT], {}, "Dash is hit in the head but is already dead."),
    ("d6", {**DASH, "conditions": ["stunned"]}, [{"kind": "combat_end"}], {}, "Dash recovers from stun."),
    ("d6", DASH, [{"kind": "treat", "total": 8}], {}, "Dash's first aid fails (8 against 10)."),
    ("d6", DASH, [{"kind": "round_end"}], {}, "Nothing changes for Dash."),
    (
        "traveller", SEVENS, [blow(damage=4, location="knee", side="left")], {"0.pick": 3},
        "Jo takes 4 damage to the left knee (superficial wound; stats 7/7/7 to 7/3/7) and falls prone "
        "(stats 7/3/7 to 7/3/6).",
    ),
    (
        "traveller", {**SEVENS, "conditions": ["bleeding"]}, [{"kind": "time", "seconds": 36}], {},
        "Jo loses 6 points to bleeding (stats 7/7/7 to 5/5/5).",
    ),
]  # fmt: skip


@pytest.mark.parametrize(("ruleset", "combatant", "events", "rolls", "line"), LINES)
def test_a_line_says_who_where_how_much_and_what_changed(ruleset, combatant, events, rolls, line):
    assert knockdown.resolve(ruleset, combatant, events, given=rolls).line == line


def test_a_failed_treatment_says_so_in_the_summary():
    assert knockdown.resolve("d6", DASH, [{"kind": "treat", "total": 8}]).summary == "Dash's treatment fails."
    serious = {**SEVENS, "conditions": ["seriously_wounded"]}
    assert (
        knockdown.resolve("traveller", serious, [{"kind": "treat", "care": "medic"}]).summary == "Jo's treatment fails."
    )


def test_a_condition_with_no_wording_of_its_own_is_in_the_line():
    hurt = knockdown.resolve("gurps", {"hp_max": 10, "ht": 10, "hp": 4}, [blow(injury=2)])
    assert "is reeling" in hurt.line
    assert "is no longer reeling" in knockdown.resolve("gurps", hurt.combatant, [{"kind": "heal", "amount": 5}]).line


@pytest.mark.parametrize(
    ("event", "code"),
    [
        (blow(damage=2, effect=1, location=35), "effect_ignored"),
        (blow(damage=2, rigid=1, location=35), "armor_ignored"),
        (blow(damage="2D", location=35), "faces_unknown"),
        ({"kind": "treat", "effect": 2}, "first_aid_restores_nothing"),
    ],
)
def test_a_traveller_warning_has_its_own_code(event, code):
    rolls = {"0.damage": 4} if code == "faces_unknown" else {}
    result = knockdown.call("traveller.resolve", {"combatant": SEVENS, "events": [event], "given": rolls})
    assert [notice["code"] for notice in result["notices"]] == [code]


@pytest.mark.parametrize(
    ("event", "rolls", "summary"),
    [
        (blow(damage="2 cut", critical=True), {"0.critical": 12}, "Bo is hurt and drops what they hold."),
        (blow(damage="2 cut", critical=True, dr=5), {"0.critical": 12}, "Bo is not hurt and drops what they hold."),
        (blow(damage="9 cr"), {"0.knockback": 18}, "Bo is hurt, is knocked back and falls prone."),
        (blow(damage="4 burn"), {}, "Bo is hurt and catches fire."),
        (blow(damage="12 cut"), {"0.knockdown": 11}, "Bo drops what they hold, is stunned and falls prone."),
    ],
)
def test_onlookers_are_told_whether_a_blow_hurt_unless_that_is_plain(event, rolls, summary):
    bo = {"name": "Bo", "hp_max": 20, "ht": 10, "st": 10, "dx": 10, "held": [{"name": "Axe", "hand": "right"}]}
    assert knockdown.resolve("gurps", bo, [event], given=rolls).summary == summary
