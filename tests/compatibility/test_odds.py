"""Version 0.1.0 answered these, so they may not be refused, though the rules and the budget have changed since."""

from fractions import Fraction

import pytest

import knockdown
from knockdown.engine.errors import OVER_LIMIT
from tests.support import TURN, blow, refusal

HOUR, DAY, WEEK = ({"kind": "time", "seconds": hours * 3600} for hours in (1, 24, 168))
MAN = {"hp_max": 20, "ht": 12}
FIRE = {"combatant": MAN, "events": [blow(damage="6d burn"), HOUR]}
MUMMY = MAN | {"traits": [{"name": "Fragile (Flammable)"}]}
HEALER = {"hp_max": 12, "ht": 10, "traits": [{"name": "Regeneration (Fast)"}]}
TROLL = {"hp_max": 19, "ht": 12, "traits": [{"name": "Regeneration (Very Fast)"}]}


@pytest.mark.parametrize(
    ("combatant", "events", "left_out", "outcome", "chance"),
    [
        (MAN, FIRE["events"], "catching fire", "up", 0.996942202),
        (MUMMY, [blow(damage="8d cut"), HOUR], "catching fire", "up", 0.827575971),
        (HEALER, [blow(damage="21 cut", bleeds=True), HOUR | {"seconds": 7200}], "Regeneration", "dead", 0.949921538),
        (TROLL, [blow(damage="8d burn"), HOUR], "catching fire and Regeneration", "up", 0.988958323),
    ],
)
def test_what_came_later_is_left_out_if_it_does_not_fit(combatant, events, left_out, outcome, chance):
    found = knockdown.odds("gurps", combatant, events)
    said = f"These odds leave out {left_out}, which would take too long to count."
    assert [(notice.code, notice.plain) for notice in found.notices] == [("left_out", said)]
    assert "`sample: true`" in found.warnings[0]
    assert found.sampled is None
    assert float(Fraction(found.outcomes[outcome])) == pytest.approx(chance)  # as 0.1.0 has it


def test_nothing_is_left_out_for_a_program_that_knows_of_sample():
    assert refusal("gurps.odds", **FIRE, sample=False).code == OVER_LIMIT
    estimate = knockdown.call("gurps.odds", FIRE | {"sample": True})
    assert estimate["sampled"]
    assert "left_out" not in [notice["code"] for notice in estimate["notices"]]
    assert Fraction(estimate["outcomes"]["dead"]) > 0.1


def test_a_question_too_large_before_any_time_passes_is_not_tried_again(budgets):
    events = [blow(damage="4d burn", location="random")] * 30 + [HOUR]
    assert refusal("gurps.odds", combatant=MAN, events=events).code == OVER_LIMIT
    assert len(budgets) == 1


def test_a_question_too_large_without_fire_too_is_refused_where_it_first_was():
    events = [*FIRE["events"], blow(damage="2d cut"), DAY]
    error = refusal("gurps.odds", combatant=MAN, events=events, options={"bleeding": True})
    assert (error.code, error.data["field"]) == (OVER_LIMIT, "events[1]")


@pytest.mark.parametrize(
    ("hp", "ht", "events", "up"),
    [
        (60, 11, [blow(damage="20 cut"), WEEK], 0.196726074),
        (45, 12, [blow(damage="1d cut"), blow(damage="44 cut"), DAY], 0),
        (200, 11, [blow(damage="52 cut"), DAY, WEEK], 0),
    ],
)
def test_bleeding_that_ends_long_before_the_wait_does(hp, ht, events, up):
    found = knockdown.odds("gurps", {"hp_max": hp, "ht": ht}, events, options={"bleeding": True})
    assert float(Fraction(found.outcomes["up"])) == pytest.approx(up)  # as 0.1.0 has it
    assert found.warnings == []


def test_a_days_rest_after_many_kinds_of_wound():
    events = [blow(damage="20 imp"), blow(damage="2d cut"), {"kind": "heal", "amount": 3}, HOUR | {"seconds": 60}]
    events += [blow(damage="2d cr", location="random"), DAY | {"rest": True}, HOUR | {"seconds": 60, "rest": True}]
    found = knockdown.odds("gurps", {"hp_max": 14, "ht": 15, "dr": 5}, [*events, *TURN, *TURN])
    assert (sum(map(Fraction, found.outcomes.values())), found.warnings) == (1, [])


def test_a_repeating_roll_costs_no_more_once_those_that_are_given_are_past():
    asked = "gurps", {"hp_max": 60, "ht": 11}, [blow(damage="20 cut"), WEEK]
    found = knockdown.odds(*asked, options={"bleeding": True}, given={"1.bleeding": 14, "1.bleeding.3": 5})
    assert float(Fraction(found.outcomes["up"])) == pytest.approx(0.184903994)  # as 0.1.0 has it
