"""`fight.simulate`: its counts, its limits, and that a run is a real fight."""

import gc
import tracemalloc
from fractions import Fraction
from itertools import product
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
from tests.fight.simulating import SWORD, duel, fight_of, simulate, simulation_of
from tests.fight.table import START, edit, join
from tests.support import blow, refusal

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


def three_dice(lowest, highest, count=3):
    return Fraction(sum(lowest <= sum(faces) <= highest for faces in product(range(1, 7), repeat=count)), 6**count)


def hits(game):
    """A weapon, a target, and each way that an attack lands with its exact chance."""
    if game == "gurps":
        hit = {"kind": "attacked", "damage": "4d cut"}
        ways = [(three_dice(3, 4), [hit | {"critical": True}]), (three_dice(5, 11), [hit])]
        turn = [(share, [*events, {"kind": "turn_start"}]) for share, events in ways]
        return {"name": "Axe", "skill": 11, "damage": "4d cut"}, {"hp_max": 9, "ht": 9, "dodge": 7}, turn
    if game == "d6":
        weapon = {"name": "Axe", "skill": "3D", "damage": "5D", "difficulty": 9}
        return weapon, {"con": "2D", "perception": "1D"}, [(three_dice(9, 18), [blow(damage="5D")])]
    target = {"full": {"str": 4, "dex": 4, "end": 4}}
    return {"name": "Rifle", "skill": 1, "damage": "3D"}, target, [(three_dice(7, 12, 2), [blow(damage="3D")])]


@pytest.mark.parametrize("game", GAMES)
def test_frequencies_agree_with_the_exact_odds(game):
    weapon, target, ways = hits(game)
    options = {"wild_one": "off"} if game == "d6" else {}
    joins = [join("ann", game, weapons=[weapon]), {"kind": "join", "who": "bo", "combatant": target}]
    fight = fight_of(*joins, START | {"order": ["ann", "bo"]}, game=game, options=options)
    fates = simulate(fight, 2500, max_rounds=1)["fighters"]["bo"]
    each = [(share, knockdown.odds(game, target, events, options=options)) for share, events in ways]
    dead = sum(share * Fraction(odds.outcomes["dead"]) for share, odds in each)
    out = sum(share * Fraction(odds.outcomes["unconscious"]) for share, odds in each)
    assert min(dead, out) > 0.01
    assert_near(fates["dead"], 2500, dead)
    if game != "d6":  # where the incapacitated are out of the fight, though the odds may count them as awake
        assert_near(fates["unconscious"], 2500, out)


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


def test_a_fight_that_cannot_end_is_a_draw_and_says_why():
    found = simulate(fight_of(join("ann", st=None), join("bo", st=None)), 3, max_rounds=7)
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


def test_a_request_stops_at_the_limit_on_turns(monkeypatch):
    monkeypatch.setattr(counts, "MAX_SIMULATED_TURNS", 100)
    found = simulate(fight_of(join("ann", st=None), join("bo", st=None)), 50, max_rounds=20)
    assert (found["runs"], found["draws"]) == (3, 3)
    assert any(warning.startswith("It stopped after 3 runs") for warning in found["warnings"])


def test_it_is_queued_and_pauses_within_a_long_run():
    method = METHODS["fight.simulate"]
    request = method.params(fight_of(join("ann", st=None), join("bo", st=None)), runs=1, max_rounds=200)
    assert method.heavy
    assert sum(1 for _ in method.run(request)) >= 390


def test_memory_is_flat_in_the_runs(monkeypatch):
    monkeypatch.setattr(keeping, "MOST_KEPT", 10)
    monkeypatch.setattr(styles, "MOST_KEPT", 10)
    simulation = simulation_of(duel())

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
