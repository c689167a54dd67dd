"""`fight.simulate`: its counts, its limits, and that a run is a real fight."""

import gc
import tracemalloc
from fractions import Fraction
from math import sqrt

import pytest

import knockdown
from knockdown.engine import keeping
from knockdown.engine.ruleset import finish
from knockdown.fight.simulation import counts
from knockdown.fight.simulation.report import chance
from knockdown.rpc.methods import METHODS
from knockdown.rules.gurps.combat import styles
from knockdown.sheets.samples import sample_fight
from tests.fight.simulating import SWORD, duel, endless, fight_of, script_of, simulate, simulation_of
from tests.fight.table import START, edit, join
from tests.support import refusal

GAMES = ("gurps", "d6", "traveller")
KILLERS = {
    "gurps": {"weapons": [SWORD | {"skill": 16, "damage": "9d cut"}], "dodge": 3},
    "d6": {"dodge": None, "weapons": [{"name": "Cannon", "skill": "8D", "damage": "12D"}]},
    "traveller": {"weapons": [{"name": "Cannon", "skill": 5, "damage": "3D+9"}]},
}


def sample(game):
    return fight_of(*sample_fight(game).commands[:-1], game=game)


def assert_near(count, runs, exact):
    assert abs(count / runs - exact) <= 3.5 * sqrt(exact * (1 - exact) / runs), (count / runs, float(exact))


GUN = {"name": "Gun", "skill": 11, "damage": "3d pi", "range": "150/1850", "rof": 3, "rcl": 2}
BLASTER, RIFLE = {"name": "Blaster", "skill": "4D", "damage": "4D"}, {"name": "Rifle", "skill": 1, "damage": "3D"}
FRAIL = {"hp_max": 9, "ht": 9, "dodge": 7, "st": None}
# What Ann and Bo are. Only a Traveller shoots back, since no wound changes the move that they make.
EXCHANGES = {
    "a swing": ("gurps", {"weapons": [SWORD | {"skill": 11, "damage": "4d cut"}]}, FRAIL),
    "a burst": ("gurps", {"weapons": [GUN], "st": None}, FRAIL | {"dr": 2}),
    "d6": ("d6", {"weapons": [BLASTER]}, {"weapons": [], "con": "2D", "dodge": None}),
    "traveller": ("traveller", {"weapons": [RIFLE]}, {"weapons": [RIFLE], "full": {"str": 4, "dex": 4, "end": 4}}),
}


@pytest.mark.parametrize(("game", "ann", "bo"), EXCHANGES.values(), ids=EXCHANGES)
def test_frequencies_agree_with_the_exact_odds_of_the_same_exchange(game, ann, bo):
    joins = [join("ann", game, **ann), join("bo", game, **bo), START | {"order": ["ann", "bo"]}]
    fight = fight_of(*joins, game=game, options={"wild_one": "off"} if game == "d6" else {})
    simulation, runs = simulation_of(fight, distance=2, max_rounds=1), 2_000
    whole_round = max((script_of(simulation, number)["commands"] for number in range(20)), key=len)
    exact = knockdown.call("fight.odds", {"fight": fight, "commands": whole_round})
    for who, fates in simulate(fight, runs, distance=2, max_rounds=1)["fighters"].items():
        for fate in ("unconscious", "dead"):
            chance_of_it = Fraction(exact["fighters"][who]["outcomes"][fate])
            assert who == "ann" or chance_of_it > 0.01
            assert_near(fates[fate], runs, chance_of_it)


@pytest.mark.parametrize("game", GAMES)
def test_a_mirrored_duel_is_even_though_the_first_to_strike_wins(game):
    found = simulate(fight_of(*(join(who, game, who, **KILLERS[game]) for who in "ab"), game=game), 1500)
    assert found["report"]["sides"][0]["median_rounds"] == 1
    assert_near(found["wins"]["a"], 1500 - found["draws"], 0.5)


@pytest.mark.parametrize("game", GAMES)
def test_the_same_seed_gives_the_same_counts_in_any_slices(game):
    fight = sample(game)
    whole, so_far = simulate(fight, 30), simulate(fight, 1)
    for runs in (12, 17):
        so_far = simulate(fight, runs, seed=None, earlier=so_far)
    assert so_far == whole
    late, early = simulate(fight, 19, first=11), simulate(fight, 11)
    assert {side: wins + late["wins"][side] for side, wins in early["wins"].items()} == whole["wins"]
    assert early["turns"] + late["turns"] == whole["turns"] != simulate(fight, 30, seed="another")["turns"]
    assert sum(whole["wins"].values()) + whole["draws"] == sum(whole["rounds"].values()) == 30
    assert {sum(fates.values()) for fates in whole["fighters"].values()} == {30}


def test_a_handful_of_fights_is_no_verdict():
    assert simulate(duel(), 5)["report"]["verdict"].startswith("Too few fights to tell: ")
    assert simulate(duel(), 200)["report"]["verdict"].startswith("Close: ")


def test_a_walkover_is_called_one_and_a_foe_who_cannot_die_is_pointed_out():
    troll = join("bo", weapons=[SWORD | {"damage": "4d cut"}], traits=[{"name": "Supernatural Durability"}])
    found = simulate(fight_of(join("ann"), troll), 20)
    assert found["report"]["verdict"] == "One-sided: 100% for Bo."
    assert found["warnings"][0].startswith("Bo has Supernatural Durability")


@pytest.mark.parametrize("game", GAMES)
def test_a_fight_that_cannot_end_is_a_draw_and_says_why(game):
    found = simulate(endless(game), 3, max_rounds=7)
    assert (found["draws"], found["rounds"], found["turns"], found["wins"]) == (3, {"7": 3}, 42, {"ann": 0, "bo": 0})
    assert found["report"]["verdict"] == "Usually a draw: 100% of fights have no winner."
    assert "Bo has no weapon with a skill and a damage, and so never attacks." in found["warnings"]


def test_a_fight_under_way_is_played_on_from_where_it_stands():
    hurt = [edit("bo", combatant={"hp": -9}), edit("cy", status="fled"), START | {"order": ["ann", "bo", "cy"]}]
    joins = [join(who, side=side, weapons=[SWORD]) for who, side in (("ann", "a"), ("bo", "b"), ("cy", "b"))]
    found = simulate(fight_of(*joins, *hurt), 100)
    assert found["wins"]["a"] > 85
    assert found["fighters"]["cy"] == {"up": 100, "unconscious": 0, "dead": 0}
    assert found["report"]["sides"][1]["any_down"]["share"] >= found["wins"]["a"] / 100


def test_styles_are_set_by_side_or_by_id():
    joins = [join(who, side=side, weapons=[SWORD]) for who, side in (("ann", "a"), ("bo", "b"), ("cy", "b"))]
    found = simulate(fight_of(*joins), 1, styles={"b": "reckless", "cy": "cunning"})
    assert [each["style"] for each in found["report"]["fighters"]] == ["Stands ground", "Reckless", "Cunning"]


@pytest.mark.parametrize(
    ("params", "words"),
    [
        ({"runs": 0}, "runs"),
        ({"runs": 10_001}, "runs"),
        ({"max_rounds": 1_001}, "max_rounds"),
        ({"styles": {"ann": "wreckless"}}, "reckless"),
        ({"styles": {"zed": "reckless"}}, "zed"),
        ({"fight": fight_of(join("ann"))}, "two sides"),
        ({"fight": fight_of(join("ann"), join("bo", conditions=["dead"]))}, "two sides"),
        ({"earlier": simulate(sample("gurps"), 1)}, "another fight"),
        ({"earlier": simulate(duel(), 1) | {"runs": 0}}, "do not add up"),
        ({"earlier": simulate(duel(), 1), "first": 7}, "does not follow on"),
    ],
)
def test_a_bad_request_is_refused_by_name(params, words):
    assert words in refusal("fight.simulate", **{"fight": duel(), "runs": 1, **params}).message


@pytest.mark.parametrize("game", GAMES)
def test_a_request_stops_at_the_limit_on_turns(monkeypatch, game):
    monkeypatch.setattr(counts, "MAX_SIMULATED_TURNS", 100)
    found = simulate(endless(game), 50, max_rounds=20)
    assert (found["runs"], found["draws"]) == (3, 3)
    assert any(warning.startswith("It stopped after 3 runs") for warning in found["warnings"])


@pytest.mark.parametrize("game", GAMES)
def test_it_is_queued_and_pauses_within_a_long_run(game):
    method = METHODS["fight.simulate"]
    request = method.params(endless(game), runs=1, max_rounds=200)
    assert method.heavy
    assert sum(1 for _ in method.run(request)) >= 390


@pytest.mark.parametrize("game", GAMES)
def test_memory_is_flat_in_the_runs(monkeypatch, game):
    monkeypatch.setattr(keeping, "MOST_KEPT", 10)
    monkeypatch.setattr(styles, "MOST_KEPT", 10)
    simulation = simulation_of(duel() if game == "gurps" else sample(game))

    def in_use_after(first, runs):
        finish(counts.count(simulation, "seed", first, runs))
        gc.collect()
        return tracemalloc.get_traced_memory()[0]

    in_use_after(0, 60)
    tracemalloc.start()
    try:
        early = in_use_after(0, 10)
        assert in_use_after(0, 60) < early + 40_000
    finally:
        tracemalloc.stop()


def test_intervals_are_wilsons_and_nothing_possible_reads_as_certain():
    assert (chance(81, 263).low, chance(81, 263).high) == pytest.approx((0.2553, 0.3662), abs=1e-4)  # Newcombe, 1998
    assert (chance(0, 20).text, chance(0, 20).interval) == ("0%", "0-16%")
    assert [chance(count, 10_000).text for count in (1, 30, 9_970, 9_999)] == ["<0.1%", "0.3%", "99.7%", ">99.9%"]
