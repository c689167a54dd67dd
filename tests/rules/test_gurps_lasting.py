"""Fire, poison, afflictions and Regeneration: what must hold of them, and how they are told."""

from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import knockdown
from knockdown.rules.gurps.ailments import AILMENTS
from tests.rules.fights import COMBATANTS, LASTING, options
from tests.rules.test_grouping import follow
from tests.rules.test_states import with_the_same_dice
from tests.support import AVERAGE, TURN, blow, conformance

WEEK = 7 * 24 * 3600
CASES = conformance("gurps-lasting.jsonl")
REGENERATION = [f"Regeneration ({rate})" for rate in ("Extreme", "Very Fast", "Fast", "Regular")]
NEVER = [{"reason": "doomed", "value": -20}]


def time(seconds, **more):
    return {"kind": "time", "seconds": seconds, **more}


def poison(damage, **more):
    return {"kind": "poison", "damage": damage, **more}


def traits(*names):
    return {"traits": [{"name": name} for name in names]}


def resolve(events, sheet=None, **params):
    return knockdown.resolve("gurps", {"name": "Al", **AVERAGE, **(sheet or {})}, events, **{"seed": "a", **params})


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
def test_the_steps_cite_the_rules_that_the_case_lists(case):
    assert set(case["rules"]) <= {step["rule"] for step in knockdown.call(case["method"], case["params"])["steps"]}


@st.composite
def sufferers(draw):
    """A request, and its combatant after a few lasting harms."""
    sheet = draw(COMBATANTS["gurps"])
    more = draw(st.lists(st.sampled_from([*REGENERATION, "Unkillable 2", "Berserk"]), max_size=2, unique=True))
    request = {
        "combatant": {**sheet, "traits": sheet["traits"] + traits(*more)["traits"]},
        "events": draw(st.lists(LASTING | st.just({"kind": "stun"}), min_size=1, max_size=4)),
        "options": draw(options("gurps")),
        "seed": str(draw(st.integers(0, 10**6))),
    }
    return request, knockdown.call("gurps.resolve", request)


@given(sufferers(), st.lists(st.sampled_from([1, 1, 2, 5, 30, 59, 60, 61, 400]), min_size=2, max_size=5), st.booleans())
def test_time_in_pieces_equals_time_whole(sufferer, pieces, rest):
    request, result = sufferer
    whole = with_the_same_dice("gurps", request, result["combatant"], [time(sum(pieces), rest=rest)])
    apart = with_the_same_dice("gurps", request, result["combatant"], [time(each, rest=rest) for each in pieces])
    assert apart["combatant"] == whole["combatant"]


@given(sufferers(), st.sampled_from([[], TURN, [time(3)], [time(200)]]))
def test_each_condition_has_its_course_and_each_course_its_condition(sufferer, events):
    request, result = sufferer
    result = knockdown.call("gurps.resolve", {**request, "combatant": result["combatant"], "events": events})
    conditions, due = set(result["combatant"]["conditions"]), [each["text"] for each in result["due"]]
    assert "ablaze" not in conditions or "on_fire" in conditions
    assert "dead" not in conditions or (conditions, due) == ({"dead"}, [])
    starts = {"on_fire": "Burn for", "poisoned": "The poison", "festering": "The festering wound"}
    for name, start in (starts | {name: f"{each.label} ends" for name, each in AILMENTS.items()}).items():
        assert (name in conditions) == any(text.startswith(start) for text in due)
        assert name not in conditions or result["ticking"]


@settings(max_examples=40)
@given(sufferers())
def test_a_week_ends_every_fire_poison_and_affliction(sufferer):
    request, result = sufferer
    later = knockdown.call("gurps.resolve", {**request, "combatant": result["combatant"], "events": [time(WEEK)]})
    assert not {"on_fire", "ablaze", "poisoned", "festering", *AILMENTS} & set(later["combatant"]["conditions"])


@pytest.mark.parametrize(
    ("sheet", "event", "rolls", "seconds"),
    [
        ({"conditions": ["on_fire", "unconscious"]}, time(0), {}, 1),
        ({}, poison("1d", delay=90), {}, 90),
        ({}, blow(damage="2 cor", cycles=2, interval=10), {}, 10),
        ({}, blow(damage="HT aff", affliction="drunk"), {"0.resist": 12}, 120),
        ({}, blow(damage="HT aff", affliction="unconscious"), {"0.resist": 11}, 60),
        ({"hp": 5, **traits("Regeneration (Regular)")}, time(600), {}, 3000),
    ],
)
def test_what_is_due_comes_on_its_second(sheet, event, rolls, seconds):
    result = resolve([event], sheet, given=rolls)
    assert (result.ticking, result.due[0].seconds) == (True, seconds)
    early = resolve([time(seconds - 1)], result.combatant)
    assert not {step.rule for step in early.steps} - {"shock.expiry"}
    assert resolve([time(1)], early.combatant).steps


@pytest.mark.parametrize(
    ("sheet", "events", "soonest"),
    [
        ({"conditions": ["ablaze"]}, [], 4),  # 5 a second, and 20 to the first death check
        ({}, [poison("1d", delay=10, cycles=4, interval=60)], 190),
        ({}, [poison("1d", delay=10, cycles=3, interval=60)], None),
        ({"conditions": ["ablaze"], **traits("Unkillable 2")}, [], None),
    ],
)
def test_how_soon_it_could_kill(sheet, events, soonest):
    assert [due.deadly_after for due in resolve(events, sheet).due] == [soonest]


@pytest.mark.parametrize("hardy", ["Unkillable 2", "Supernatural Durability"])
@pytest.mark.parametrize("regeneration", ["Fit", *REGENERATION[:2]])
def test_a_week_of_the_worst_stays_within_the_limits(hardy, regeneration):
    events = [blow(damage="12 burn"), *[poison("2d", cycles=1000, resist=0)] * 3, time(WEEK, rest=True)]
    result = resolve(events, traits(hardy, regeneration, "Berserk"), modifiers={"resist": NEVER, "put_out": NEVER})
    assert not {"on_fire", "poisoned"} & set(result.added)
    assert result.combatant["hp"] == 10 or (regeneration == "Fit" and result.combatant["hp"] > -120)


def test_regeneration_from_a_vast_wound_is_quick_and_told_once():
    sheet = {"hp": -(10**6), **traits("Unkillable 2", "Regeneration (Very Fast)")}
    result = resolve([time(110)], sheet)
    assert (result.combatant["hp"], [step.rule for step in result.steps].count("regen.rate")) == (10, 1)


def test_one_dose_too_many_warns_and_still_hurts():
    result = resolve([poison(1, cycles=2, interval=60)] * 21, {"hp_max": 100})
    assert (result.combatant["hp"], len(result.due), [each.code for each in result.notices]) == (
        79, 20, ["left_to_the_gm"],
    )  # fmt: skip


def test_fire_does_not_end_a_stun_and_the_stunned_do_not_fight_it():
    sheet = {"conditions": ["on_fire", "stunned"]}
    result = resolve([{"kind": "put_out"}, time(1)], sheet, given={"1.fire": 1, "1.stun_recovery": 11})
    assert (result.combatant["conditions"], list(result.given)) == (sheet["conditions"], ["1.fire", "1.stun_recovery"])


def test_the_end_of_an_affliction_does_not_wake_someone_with_a_heart_attack():
    out = resolve([blow(damage="HT aff", affliction="unconscious")], given={"0.resist": 11}).combatant
    assert not resolve([time(60)], {**out, "conditions": [*out["conditions"], "heart_attack"]}).removed


def test_a_mark_set_by_hand_says_that_it_does_nothing_and_outlasts_other_harm():
    result = resolve([blow(damage="1 cor", cycles=2), time(5)], {"conditions": ["poisoned"]})
    assert (result.combatant["conditions"], result.ticking) == (["poisoned"], False)
    assert "only a mark" in result.notes[0]


@pytest.mark.parametrize(
    ("first", "injuries"),
    [({"injury": 2, "type": "imp"}, [2, 2]), ({"damage": "18 cor ex", "explosion": 2}, [3, 3])],
)
def test_a_later_cycle_is_no_worse_than_the_first(first, injuries):
    assert [each["injury"] for each in resolve([blow(**first, cycles=2), time(1)]).wounds] == injuries


def test_cover_stops_what_comes_with_a_blow():
    hit = blow(damage="3 pi inc", cover_dr=5, follow_up={"damage": "4 cor", "linked": True})
    assert resolve([hit]).combatant["hp"] == 10


def test_a_moments_fright_does_not_end_a_worse_one():
    rolls = {"0.fright": 11, "0.fright_table": 8, "1.fright": 11, "1.fright_table": 3}
    assert [due.target for due in resolve([{"kind": "fright"}] * 2, {"will": 10}, given=rolls).due] == [10]


def test_a_follow_up_may_use_the_attackers_st():
    assert resolve([blow(damage="1 pi", attacker_st=10, follow_up={"damage": "thr cr"})]).rolls[0].dice == "1d6-2"


def test_a_fall_of_too_many_dice_warns():
    assert "100 dice at most" in resolve([{"kind": "fall", "yards": 100}], {"hp_max": 200}).warnings[0]


def odds(events, **sheet):
    return knockdown.call("gurps.odds", {"combatant": {**AVERAGE, **sheet}, "events": events})


def test_odds_worked_by_hand():
    assert odds([poison(1, resist=0, cycles=3), time(9)])["injury"] == {"0": "1/2", "1": "1/4", "2": "1/8", "3": "1/8"}
    assert odds(TURN, conditions=["on_fire"])["injury"] == {"0": "2/3", "1": "1/6", "2": "1/6"}
    assert odds([blow(damage="1d burn")], hp_max=20)["conditions"]["on_fire"] == "2/3"
    drunk = odds([blow(damage="HT aff", affliction="drunk"), time(60)])["conditions"]["drunk"]
    assert Fraction(drunk) == Fraction(81, 216)  # 12 or more


@pytest.mark.parametrize(
    "events",
    [
        [blow(damage="4 burn"), time(2)],
        [poison(2, resist=0, cycles=2), *TURN],
        [blow(damage="HT-2 aff"), *TURN],
        [blow(damage="HT aff", affliction="agony"), time(120)],
        [{"kind": "first_aid", "skill": 10, "tl": 3}],
    ],
)
def test_odds_with_grouped_rolls_equal_odds_with_none(events):
    request = {"combatant": {**AVERAGE, "hp": 8, **traits("Regeneration (Very Fast)")}, "events": events}
    every_total = follow("gurps", request, grouped=False)
    assert every_total is not None
    assert follow("gurps", request, grouped=True) == every_total


@pytest.mark.parametrize(
    ("sheet", "events", "rolls", "line"),
    [
        (
            {},
            [poison(3, delay=1, cycles=3), time(60)],
            {},
            "Al is poisoned, waits 1 minute and takes 9 injury from the poison (HP 30 to 21).",
        ),
        (
            {"conditions": ["on_fire"]},
            [time(60)],
            {"0.put_out": 12, "0.fire": 2, "0.put_out.2": 12, "0.fire.2": 1, "0.put_out.3": 5},
            "Al waits 1 minute, takes 3 injury from the fire (HP 30 to 27) and is no longer on fire.",
        ),
        (
            traits("Regeneration (Very Fast)"),
            [poison(4, delay=1, cycles=3), time(60)],
            {},
            "Al is poisoned, waits 1 minute, takes 12 injury from the poison in all (last: HP 25 to 21)"
            " and regenerates 12 HP in all (last: HP 27 to 30).",
        ),
        (
            {},
            [blow(damage="HT aff", affliction="unconscious"), time(60)],
            {"0.resist": 11},
            "Al is knocked out for 1 minute, falls prone, lies for 1 minute and wakes up.",
        ),
    ],
)
def test_a_line_names_the_cause_and_tells_a_run_once(sheet, events, rolls, line):
    assert resolve(events, {"hp_max": 30, **sheet}, given=rolls).line == line


@pytest.mark.parametrize(("traits", "ends"), [([], "dead"), ([{"name": "Unkillable 2"}], "harm.spent")])
def test_fire_spares_only_those_whom_it_cannot_kill(traits, ends):
    charred = {"hp_max": 10, "ht": 10, "hp": -100, "traits": traits}
    memory = knockdown.resolve("gurps", charred, []).combatant
    alive = {**memory, "conditions": ["on_fire", "unconscious"]}
    result = knockdown.resolve("gurps", alive, [{"kind": "time", "seconds": 1}], given={"0.fire": 2})
    assert {*result.combatant["conditions"], *(step.rule for step in result.steps)} & {"dead", "harm.spent"} == {ends}
