"""What must hold of any fight, in every ruleset."""

import re
from fractions import Fraction

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

import knockdown
from knockdown.engine.errors import OVER_LIMIT
from knockdown.rules import RULESETS
from tests.rules.fights import EVENTS, fights

pytestmark = pytest.mark.parametrize("ruleset", RULESETS)


def resolve(ruleset, request, **changes):
    return knockdown.call(f"{ruleset}.resolve", {**request, **changes})


def one_at_a_time(ruleset, request):
    combatant = request["combatant"]
    for event in request["events"]:
        result = resolve(ruleset, request, combatant=combatant, events=[event])
        combatant = result["combatant"]
        yield result


@given(st.data())
def test_events_one_at_a_time_equal_events_together(ruleset, data):
    request = data.draw(fights(ruleset))
    together, apart = resolve(ruleset, request), list(one_at_a_time(ruleset, request))
    for part in ("combatant", "effects", "due", "notes"):
        assert apart[-1][part] == together[part]
    for part in ("rolls", "steps", "wounds"):
        assert [entry for result in apart for entry in result[part]] == together[part]


@given(st.data())
def test_a_results_given_reproduces_it_whatever_the_seed(ruleset, data):
    request = data.draw(fights(ruleset))
    result = resolve(ruleset, request)
    assert resolve(ruleset, request, given=result["given"], seed="other") == {**result, "seed": "other"}


@given(st.data())
def test_answering_asks_one_by_one_equals_giving_all_rolls(ruleset, data):
    request = data.draw(fights(ruleset, most=8))
    expected = resolve(ruleset, request)
    assume(len(expected["rolls"]) < 60)
    answers, asked = {}, []
    while (result := resolve(ruleset, request, given=answers, ask=True))["status"] == "waiting":
        asked.append(key := result["ask"]["key"])
        answers = {**result["given"], key: expected["given"][key]}
    assert result == expected
    assert asked == list(expected["given"])


@given(st.data())
def test_the_dead_do_nothing(ruleset, data):
    request = data.draw(fights(ruleset))
    corpse = {**resolve(ruleset, request)["combatant"], "conditions": ["dead"]}
    result = resolve(ruleset, request, combatant=corpse, events=data.draw(st.lists(EVENTS[ruleset], max_size=8)))
    assert (result["rolls"], result["due"], result["combatant"]["conditions"]) == ([], [], ["dead"])


@given(st.data())
def test_conditions_agree_with_each_other(ruleset, data):
    for result in one_at_a_time(ruleset, data.draw(fights(ruleset))):
        conditions = set(result["combatant"]["conditions"])
        assert "dead" not in conditions or conditions == {"dead"}
        assert "unconscious" not in conditions or "prone" in conditions
        assert ruleset != "gurps" or not ("unconscious" in conditions and conditions & {"stunned", "mentally_stunned"})
        assert not re.search(r"\d", result["summary"])


@settings(max_examples=60)
@given(st.data())
def test_odds_sum_to_one_and_allow_what_happened(ruleset, data):
    request = data.draw(fights(ruleset, most=3))
    try:
        odds = knockdown.call(f"{ruleset}.odds", request)
    except knockdown.KnockdownError as error:
        assume(error.code != OVER_LIMIT)
        raise
    unresolved = Fraction(odds["unresolved"])
    assert sum(map(Fraction, odds["outcomes"].values())) + unresolved == 1
    assert sum(map(Fraction, odds["injury"].values())) + unresolved == 1
    assert unresolved == 0 or (ruleset == "d6" and 0 < unresolved < Fraction(1, 100))
    assert set(resolve(ruleset, request)["combatant"]["conditions"]) <= set(odds["conditions"])


@given(st.data())
def test_odds_with_every_roll_given_are_certain_of_the_result(ruleset, data):
    request = data.draw(fights(ruleset))
    result = resolve(ruleset, request)
    odds = knockdown.call(f"{ruleset}.odds", {**request, "given": result["given"]})
    assert odds["conditions"] == dict.fromkeys(result["combatant"]["conditions"], "1")


@given(st.data())
def test_time_changes_nothing_for_a_combatant_who_is_not_ticking(ruleset, data):
    request = data.draw(fights(ruleset, most=5))
    result = resolve(ruleset, request)
    assume(not result["ticking"])
    later = resolve(ruleset, request, combatant=result["combatant"], events=[{"kind": "time", "seconds": 10**6}])
    assert (later["steps"], later["added"], later["removed"], later["notes"]) == ([], [], [], result["notes"])
