"""`fight.odds` and `fight.advise`."""

from collections import Counter
from fractions import Fraction
from math import sqrt

import pytest

import knockdown
from knockdown.engine import sampling
from knockdown.engine.errors import ILLEGAL, OVER_LIMIT
from knockdown.fight.chances import scene
from knockdown.rules.d6 import referee
from knockdown.sheets.samples import sample_fight
from tests.fight.table import START
from tests.support import blow, refusal

SWORD = {"name": "Sword", "skill": 15, "damage": "1d+2 cut", "reach": "1", "parry": "10U"}
GUN = {"name": "Gun", "skill": 13, "damage": "1d+1 pi", "range": "150/1800", "rof": 3, "rcl": 2, "shots": 9}
ANN = {"hp_max": 12, "ht": 11, "st": 11, "dx": 12, "basic_speed": 6, "dodge": 9, "weapons": [SWORD]}
ORC = {"hp_max": 10, "ht": 10, "dx": 11, "basic_speed": 5, "dodge": 9}
SOLDIER = {"full": {"str": 7, "dex": 9, "end": 6}, "weapons": [{"name": "Rifle", "skill": 1, "damage": "2D"}]}
TROOPER = {"con": "2D", "perception": "2D", "dodge": "2D", "weapons": [{"name": "Gun", "skill": "4D", "damage": "3D"}]}
NEXT = {"kind": "next"}


def duel(ruleset="gurps", ann=ANN, orc=ORC):
    joins = [
        {"kind": "join", "who": who, "side": who, "combatant": sheet} for who, sheet in (("ann", ann), ("orc", orc))
    ]
    return knockdown.play(ruleset, [*joins, {**START, "order": ["ann", "orc"]}], seed="duel").fight


def attack(times=1, **fields):
    twice = {"maneuver": "all_out_attack", "option": "double"} if times > 1 else {}
    return {"kind": "act", "attacks": [{"target": "orc", **fields}] * times, **twice}


def odds(fight, *commands, **params):
    return knockdown.call("fight.odds", {"fight": fight, "commands": commands, **params})


def of_216(ways):
    return Fraction(ways, 216)


def test_skill_15_against_dodge_9_on_paper():
    fight, fails = duel(), of_216(135)
    critical, plain = of_216(10), of_216(206 - 10)  # 3 to 5; 6 to 15
    found = odds(fight, attack())
    assert Fraction(found["hits"]["1"]) == critical + plain * fails
    wounds = [knockdown.odds("gurps", ORC, [blow(damage="1d+2 cut", critical=each)]) for each in (True, False)]
    stunned = [Fraction(each.outcomes["stunned"]) for each in wounds]
    assert (
        Fraction(found["fighters"]["orc"]["outcomes"]["stunned"]) == critical * stunned[0] + plain * fails * stunned[1]
    )
    # The skull is at 8: 3 and 4 are critical, and a 9 finds the torso.
    assert Fraction(odds(fight, attack(location="skull"))["hits"]["1"]) == of_216(4) + of_216(81 - 4) * fails


def test_a_burst_on_paper():
    shots = attack(shots=3, distance=2, unaware=True, skill=10)
    found = odds(duel(ann={**ANN, "weapons": [GUN]}), shots)
    assert found["hits"] == {str(hits): str(of_216(ways)) for hits, ways in enumerate((108, 52, 36, 20))}


def test_a_long_burst_costs_little_more_than_its_most_hits(budgets):
    rifle = {**GUN, "damage": "5d pi", "rof": 10, "shots": 30, "skill": 16}
    found = odds(duel(ann={**ANN, "weapons": [rifle]}), attack(shots=10, distance=2))
    assert (list(found["hits"]), sum(map(Fraction, found["hits"].values()))) == ([*"012345678"], 1)
    assert budgets[-1].spent < 25_000  # each number of hits from the start takes three times that


def test_a_double_at_random_locations_is_refused_by_the_cost_of_one_path(budgets):
    fight = duel(orc={**ORC, "weapons": [SWORD]})
    assert refusal("fight.odds", fight=fight, commands=[attack(2, location="random")]).code == OVER_LIMIT
    assert budgets[-1].spent < scene.MAX_ODDS_WORK / 2


def test_a_burst_whose_hits_cost_ever_more_is_refused_part_way(budgets):
    rifle = {**GUN, "damage": "4d pi", "rof": 12, "rcl": 1, "shots": 30}
    fight = duel(ann={**ANN, "weapons": [rifle]}, orc={**ORC, "weapons": [SWORD], "hp_max": 40, "dr": 4})
    burst = attack(shots=12, distance=2, location="random")
    assert refusal("fight.odds", fight=fight, commands=[burst]).code == OVER_LIMIT
    assert budgets[-1].spent < 0.7 * scene.MAX_ODDS_WORK


def test_a_long_burst_at_random_locations_that_nearly_fills_the_budget_is_not_given_up(budgets):
    rifle = {**GUN, "damage": "6d pi", "rof": 12, "shots": 30, "skill": 17}
    fight = duel(ann={**ANN, "weapons": [rifle]}, orc={**ORC, "weapons": [SWORD], "dr": 4})
    assert odds(fight, attack(shots=12, distance=2, location="random"))["sampled"] is None
    assert budgets[-1].spent > 0.75 * scene.MAX_ODDS_WORK


def test_a_later_blow_has_the_whole_budget_when_it_is_the_only_path(budgets):
    given = {"a.ann.attack": 10, "a.orc.defense": 14, "a.ann.attack.2": 4, "a.orc.defense.2": 14}
    fight = duel(ann={**ANN, "weapons": [{**SWORD, "damage": "2d cut"}]}, orc={**ORC, "hp_max": 14})
    assert odds(fight, {**attack(2, location="random", unaware=True), "id": "a"}, given=given)["hits"] == {"2": "1"}
    assert budgets[-1].spent > 0.4 * scene.MAX_ODDS_WORK


def test_a_burst_at_another_foe_is_no_later_blow(budgets):
    rifle = {**GUN, "damage": "5d pi", "rof": 6, "rcl": 1}
    sheets = {"ann": ANN, "bo": {**ANN, "weapons": [rifle]}, "orc": ORC, "ogre": {**ORC, "hp_max": 14}}
    joins = [{"kind": "join", "who": who, "side": who, "combatant": sheet} for who, sheet in sheets.items()]
    fight = knockdown.play("gurps", [*joins, {**START, "order": [*sheets]}]).fight
    assert odds(fight, attack(), NEXT, attack(target="ogre", shots=6, distance=2, location="random"))["sampled"] is None
    assert budgets[-1].spent > scene.MAX_ODDS_WORK / 2


def test_a_deadly_double_at_one_part_is_exact():
    fight = duel(ann={**ANN, "weapons": [{**SWORD, "damage": "3d+1 cut"}]}, orc={**ORC, "weapons": [SWORD]})
    assert odds(fight, attack(2, location="neck"))["sampled"] is None


def test_a_sample_counts_the_hits_on_someone_who_is_dead_already(monkeypatch):
    monkeypatch.setattr(scene, "MAX_ODDS_WORK", 1)
    monkeypatch.setattr(sampling, "MAX_SAMPLE_WORK", 30_000)
    hose = {**GUN, "damage": "20d pi", "rof": 100, "rcl": 1, "shots": 100, "skill": 200}
    asked = {"fight": duel(ann={**ANN, "weapons": [hose]}), "commands": [attack(shots=100, distance=2)]}
    assert "fewer events or shots" in refusal("fight.odds", **asked, sample=True).message


def test_given_rolls_are_found_under_the_fights_keys():
    fight = duel()
    given = {"a.ann.attack": 10, "a.orc.defense": 5 + 3, "a.ann.attack.2": 10, "a.orc.defense.2": 12, "a.ann.damage": 4}
    found = odds(fight, {**attack(2), "id": "a"}, given={**given, "a.orc.nothing": 3})
    assert (found["hits"], found["fighters"]["orc"]["injury"]) == ({"1": "1"}, {"6": "1"})
    assert found["fighters"]["orc"]["outcomes"]["up"] == "1/2"
    assert [each["code"] for each in found["notices"]] == ["unused_roll"]


def test_a_new_fight_has_the_odds_of_one_carried_on():
    joins = [{"kind": "join", "who": who, "combatant": sheet} for who, sheet in (("ann", ANN), ("orc", ORC))]
    commands = [*joins, START, {"kind": "say", "text": "attack orc"}]
    assert knockdown.call("fight.odds", {"ruleset": "gurps", "commands": commands}) == odds(duel(), attack())


BACK = {"kind": "act", "who": "orc", "attacks": [{"target": "ann", "weapon": "Sword", "damage": "7 cr"}]}
EXCHANGES = {
    "a double": (("gurps", ANN, {**ORC, "weapons": [SWORD]}), [attack(2, location="right arm")]),
    "a burst": (("gurps", {**ANN, "weapons": [GUN]}, ORC), [attack(shots=3, distance=2, location="face")]),
    "an answer": (("gurps", ANN, {**ORC, "weapons": [SWORD]}), [attack(damage="5 cut"), NEXT, BACK]),
    "traveller": (("traveller", SOLDIER, SOLDIER), [{"kind": "act", "target": "orc"}, NEXT]),
    "d6": (("d6", TROOPER, TROOPER), [{"kind": "act", "target": "orc", "range": "short"}]),
}


@pytest.mark.parametrize("name", EXCHANGES)
def test_odds_agree_with_seeded_play(name):
    fight, commands, runs, seen = duel(*EXCHANGES[name][0]), EXCHANGES[name][1], 400, Counter()
    for seed in range(runs):
        now = fight
        for command in commands:
            try:
                now = knockdown.play(now, [command], seed=str(seed)).fight
            except knockdown.KnockdownError:
                assert command is BACK
        seen.update(
            (who, each) for who, fighter in now["fighters"].items() for each in fighter["combatant"]["conditions"]
        )
    found = odds(fight, *commands)
    exact = {
        (who, each): Fraction(chance)
        for who, end in found["fighters"].items()
        for each, chance in end["conditions"].items()
    }
    assert len(seen) > 1
    for key in {*seen, *exact}:
        assert abs(seen[key] / runs - exact[key]) <= 4 * sqrt(exact[key] * (1 - exact[key]) / runs) + 1 / runs, key
    assert any(each["code"] == "sometimes_illegal" for each in found["notices"]) == (BACK in commands)


@pytest.mark.parametrize("fields", [{"aim": "nose"}, {"aim": "head"}, {"defense": {"skill": "1D", "use": "roll"}}])
def test_a_d6_attack_has_the_same_odds_with_every_total_followed(fields, monkeypatch):
    fight = duel("d6", TROOPER, {**TROOPER, "dodge": "1D"})
    shot = {"kind": "act", "target": "orc", "skill": "7D", "damage": "1D", "range": "point_blank", **fields}
    grouped = odds(fight, shot)
    monkeypatch.setattr(referee, "_within", lambda *_: None)
    assert odds(fight, shot) == grouped
    assert 0 < Fraction(grouped["hits"]["1"]) < 1


@pytest.mark.parametrize("ruleset", ["gurps", "d6", "traveller"])
def test_advice_reaches_every_attack_of_the_sample_fight(ruleset):
    fight = knockdown.play(ruleset, sample_fight(ruleset).commands, seed="a").fight
    side = fight["fighters"][fight["acting"]]["side"]
    foe = next(who for who, fighter in fight["fighters"].items() if fighter["side"] != side)
    advice = knockdown.call("fight.advise", {"fight": fight, "target": foe, "thorough": True})
    assert (bool(advice["options"]), advice["left_out"]) == (True, [])


def test_a_move_that_is_always_illegal_is_refused():
    assert refusal("fight.odds", fight=duel(), commands=[attack(location="eye")]).code == ILLEGAL


def test_past_the_budget_a_sample_says_so(monkeypatch):
    fight = duel()
    exact = odds(fight, attack())
    assert odds(fight, attack(), sample=True) == exact
    monkeypatch.setattr(scene, "MAX_ODDS_WORK", 100)
    monkeypatch.setattr(sampling, "MAX_SAMPLE_RUNS", 300)
    error = refusal("fight.odds", fight=fight, commands=[attack()])
    assert (error.code, "`sample: true`" in error.message) == (OVER_LIMIT, True)
    found = odds(fight, attack(), sample=True)
    assert found["sampled"] == found["fighters"]["orc"]["sampled"] == {"runs": 300, "margin": 0.057, "seed": "odds"}
    assert abs(Fraction(found["hits"]["1"]) - Fraction(exact["hits"]["1"])) < 0.057
    assert abs(Fraction(found["fighters"]["orc"]["injury"]["0"]) - Fraction(exact["hits"]["0"])) < 0.057


@pytest.mark.parametrize("sheets", [("gurps", ANN, ORC), ("traveller", SOLDIER, SOLDIER), ("d6", TROOPER, TROOPER)])
def test_advice_has_the_odds_of_its_commands(sheets):
    fight = duel(*sheets)
    options = knockdown.call("fight.advise", {"fight": fight, "target": "orc", "thorough": True})["options"]
    outs = [Fraction(each["out"]) for each in options]
    assert outs == sorted(outs, reverse=True)
    assert outs[0] > 0
    for option in options[:3] + options[3::5]:
        found = odds(fight, option["command"])
        outcomes = found["fighters"]["orc"]["outcomes"]
        assert Fraction(option["lands"]) == sum(Fraction(each) for hits, each in found["hits"].items() if hits != "0")
        assert Fraction(option["out"]) == sum(Fraction(outcomes[each]) for each in ("stunned", "unconscious", "dead"))


@pytest.mark.parametrize(("loaded", "shots", "bonus"), [(30, 8, 1), (2, 2, 0)])
def test_thorough_advice_fires_the_best_shot_at_the_full_rate(loaded, shots, bonus):
    fight = duel(ann={**ANN, "weapons": [{**GUN, "rof": 8, "shots": loaded}]})
    options = knockdown.call("fight.advise", {"fight": fight, "thorough": True})["options"]
    burst, single = [each for each in options if each["command"]["maneuver"] == "attack"][:2]
    assert burst["command"]["attacks"] == [{**single["command"]["attacks"][0], "shots": shots}]
    assert burst["score"] == single["score"] + bonus
    assert Fraction(burst["lands"]) == 1 - Fraction(odds(fight, burst["command"])["hits"]["0"])


SITUATIONS = {
    "gurps": (({**ANN, "weapons": [GUN]}, ORC), {"distance": 20, "darkness": 1}, {"shots": 3}),
    "traveller": ((SOLDIER, SOLDIER), {"modifier": -3}, {}),
    "d6": ((TROOPER, TROOPER), {"range": "long", "actions": 2}, {}),
}


@pytest.mark.parametrize("ruleset", SITUATIONS)
def test_advice_heeds_the_situation(ruleset):
    sheets, situation, left_to_it = SITUATIONS[ruleset]
    fight = duel(ruleset, *sheets)
    usual = knockdown.call("fight.advise", {"fight": fight})["options"][0]
    advice = knockdown.call("fight.advise", {"fight": fight, "situation": situation | left_to_it})
    best = advice["options"][0]
    (forecast,) = knockdown.call("fight.preview", {"fight": fight, "commands": [best["command"]]})["forecasts"]
    assert advice["situation"] == situation
    assert best["command"].get("attacks", [best["command"]])[0].items() >= situation.items()
    assert best["score"] == forecast["score"] != usual["score"]
    assert Fraction(best["lands"]) == Fraction(odds(fight, best["command"])["hits"]["1"]) < Fraction(usual["lands"])
    assert ("at 20 yards" in best["label"]) == (ruleset == "gurps")
    assert refusal("fight.advise", fight=fight, situation={"yards": 3}).data["field"] == "situation.yards"


def test_thorough_advice_uses_a_monsters_extra_attacks():
    fangs = {"name": "Bite", "skill": 12, "damage": "1d-2 cr", "reach": "C"}
    fight = duel(ann={**ANN, "weapons": [fangs], "traits": [{"name": "Extra Attack 1"}]})
    options = knockdown.call("fight.advise", {"fight": fight, "thorough": True})["options"]
    best = next(each for each in options if each["command"]["maneuver"] == "attack")
    assert (len(best["command"]["attacks"]), best["label"].endswith(", 2 times")) == (2, True)


def test_advice_covers_what_can_be_done_and_says_what_it_costs():
    useless = [
        {**SWORD, "name": "Flail", "skill": 0, "parry": None},
        {**SWORD, "name": "Whip", "damage": "special", "parry": None},
    ]
    advice = knockdown.call("fight.advise", {"fight": duel(ann={**ANN, "weapons": [SWORD, *useless]})})
    tried = [(each["command"].get("option"), each["command"]["attacks"][0], each) for each in advice["options"]]
    assert {entry["weapon"] for _, entry, _ in tried} == {"Sword"}
    locations = {entry["location"] for _, entry, _ in tried}
    assert {"torso", "skull", "neck"} <= locations
    assert locations.isdisjoint(("eye", "vitals"))
    torso = {(option, entry.get("deceptive", 0)): each for option, entry, each in tried if entry["location"] == "torso"}
    assert [level for option, level in sorted(torso, key=str) if option is None] == [0, 1, 2]
    assert (torso[None, 0]["cost"], torso[None, 0]["defenses"]["dodge"]) == ("No parry", 9)
    assert (torso["determined", 4]["cost"], torso["determined", 4]["score"]) == ("No dodge or parry", 11)
    assert {option for option, _, _ in tried} == {None, "determined", "strong"}
    assert [label.partition(":")[0] for label in advice["left_out"]] == ["All-Out Attack (Double)"]
