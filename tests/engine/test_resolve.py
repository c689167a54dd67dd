"""`given`, `ask` and `seed`, and how bad input is named."""

import pytest

import knockdown
from tests.support import AVERAGE, HJALMARR, TWO_BLOWS, blow, refusal

WILD = blow(damage="3d cut", location="random")


def test_a_thrown_roll_depends_only_on_the_seed_and_its_key():
    torso = knockdown.resolve("gurps", AVERAGE, [blow(injury=6, id="a")], seed="s")
    skull = knockdown.resolve("gurps", AVERAGE, [blow(injury=1), blow(injury=6, location="skull", id="a")], seed="s")
    assert torso.given["a.knockdown"] == skull.given["a.knockdown"]


def test_without_a_seed_each_request_draws_its_own():
    assert len({knockdown.resolve("gurps", AVERAGE, [WILD]).seed for _ in range(20)}) == 20


def test_it_asks_only_for_the_listed_purposes_and_keeps_what_was_thrown_or_given():
    result = knockdown.resolve("gurps", AVERAGE, [blow(damage="2d+6 cut")], ask=["knockdown"], given={"0.death.1": 9})
    assert (result.ask.key, result.ask.text) == ("0.knockdown", "Knockdown: roll 3d6 against 10.")
    assert set(result.given) == {"0.damage", "0.death.1"}


def test_a_consciousness_roll_offers_do_nothing():
    assert knockdown.resolve("gurps", {**AVERAGE, "hp": 0}, [{"kind": "turn_start"}], ask=True).ask.choices == [
        "do_nothing"
    ]


def test_an_unused_key_is_a_warning_that_names_the_likely_one():
    result = knockdown.resolve("gurps", HJALMARR, TWO_BLOWS, given={"0.knockdown": 9, "1.knokdown": 15})
    assert result.warnings == [
        "The given roll '1.knokdown' was not needed. The nearest roll not given was '1.knockdown'."
    ]


@pytest.mark.parametrize("answer", [2, 19, [1, 2], [1, 2, 7], [], "do_nothing", 9.5, None, {}])
def test_an_impossible_roll_names_its_key(answer):
    error = refusal("gurps.resolve", combatant=AVERAGE, events=[blow(injury=6)], given={"0.knockdown": answer})
    assert (error.code, error.data["field"]) == (-32602, "given.0.knockdown")


@pytest.mark.parametrize(
    ("params", "field", "nearest"),
    [
        ({"combatent": {}}, "combatent", "combatant"),
        ({"combatant": {"hp_max": 10}}, "combatant.ht", None),
        ({"combatant": {**AVERAGE, "hpmax": 1}}, "combatant.hpmax", "hp_max"),
        ({"combatant": {**AVERAGE, "hp": "ten"}}, "combatant.hp", None),
        ({"combatant": {**AVERAGE, "hp_max": 0}}, "combatant.hp_max", None),
        ({"combatant": {**AVERAGE, "conditions": ["stun"]}}, "combatant.conditions[0]", "stunned"),
        ({"combatant": {**AVERAGE, "traits": [{"name": "Fit"}, {"nmae": "Fit"}]}}, "combatant.traits[1].nmae", "name"),
        ({"combatant": {**AVERAGE, "dr": {"torso": {"cr": -1}}}}, "combatant.dr.torso.cr", None),
        ({"combatant": {**AVERAGE, "body": "quadraped"}}, "combatant.body", "quadruped"),
        ({"combatant": {**AVERAGE, "memory": {"v": 1, "game": "gurps", "shock": "x"}}}, "combatant.memory.shock", None),
        ({"events": [{"injury": 1}]}, "events[0].kind", None),
        ({"events": [{"kind": "Blow"}]}, "events[0].kind", "blow"),
        ({"events": [blow()]}, "events[0].damage", None),
        ({"events": [blow(injury=1), blow(injury=-1)]}, "events[1].injury", None),
        ({"events": [blow(injury=1, locaton="x")]}, "events[0].locaton", "location"),
        ({"events": [blow(injury=1, location="skul")]}, "events[0].location", "skull"),
        ({"events": [blow(damage=1, type="cutt")]}, "events[0].type", "cut"),
        ({"events": [blow(damage="1 cut", type="imp")]}, "events[0].type", None),
        ({"events": [blow(injury=1, id="1"), blow(injury=1)]}, "events[1].id", None),
        ({"options": {"bleding": True}}, "options.bleding", "bleeding"),
        ({"options": {"shock_pooling": "perblow"}}, "options.shock_pooling", "per_blow"),
        ({"ask": ["knockout"]}, "ask[0]", "knockdown"),
        ({"modifiers": {"deth": []}}, "modifiers", "death"),
    ],
)
def test_bad_input_names_the_field_and_the_nearest_value(params, field, nearest):
    error = refusal("gurps.resolve", **{"combatant": AVERAGE, **params})
    assert (error.code, error.data["field"], error.data.get("nearest")) == (-32602, field, nearest)
    assert error.message.startswith(f"{field}: ")
