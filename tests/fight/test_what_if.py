"""`fight.compare`, `fight.even` and `fight.retell`, worked in batches as a page does."""

import json

import pytest

from knockdown import play
from knockdown.rpc.dispatch import answer

SWORD = {"hp_max": 12, "ht": 11, "dx": 11, "weapons": [{"name": "Sword", "skill": 13, "damage": "1d+2 cut"}]}


def fight_of(heroes=1, foes=1, dr=0, started=False):
    joins = [
        {"kind": "join", "side": "foes", "copies": foes, "combatant": {"name": "Orc", **SWORD}},
        {"kind": "join", "side": "heroes", "copies": heroes, "combatant": {"name": "Ann", "dr": dr, **SWORD}},
    ]
    return play("gurps", joins + [{"kind": "start"}] * started, seed="a").fight


def call(method, **params):
    sent = {"jsonrpc": "2.0", "id": 1, "method": f"fight.{method}", "params": params}
    reply = json.loads(answer(json.dumps(sent)))
    return reply.get("result") or reply["error"]


def test_a_comparison_in_batches_has_the_counts_of_two_simulations_on_one_seed():
    both = {"first": {"fight": fight_of()}, "second": {"fight": fight_of(dr=5)}}
    found = call("compare", **both, runs=40, earlier=call("compare", **both, runs=20, seed="a"))
    for name, set_up in both.items():
        assert found[name] == call("simulate", **set_up, runs=60, seed="a")
    assert found["gained"] - found["lost"] == found["second"]["wins"]["foes"] - found["first"]["wins"]["foes"]
    assert found["verdict"].startswith("The second set-up is worse for Foes: -")
    assert "do not add up" in call("compare", **both, earlier=found | {"gained": 61})["message"]


@pytest.mark.parametrize(("foes", "started"), [(1, False), (4, True)])
def test_as_many_equals_as_there_are_heroes_make_the_even_fight(foes, started):
    fight = fight_of(heroes=2, foes=foes, started=started)
    asked = {"fight": fight, "foe": next(iter(fight["fighters"])), "runs": 150}
    found = call("even", **asked, seed="a")
    assert (found["verdict"], [each["copies"] for each in found["against"]]) == (None, [1])
    while not found["verdict"]:
        found = call("even", **asked, earlier=found)
    assert found["verdict"].startswith("The most even fight is against 2 of Orc: ")
    assert {each["label"] for each in found["against"]} == {"Heroes"}
    assert (len(found["tried"]["2"]["fighters"]), found["tried"]["2"]["runs"]) == (4, 400)


def test_a_retold_run_ends_as_it_was_counted():
    for run in range(4):
        counted = call("simulate", fight=fight_of(), seed="a", first=run, runs=1)
        story = call("retell", fight=fight_of(), seed="a", run=run)
        assert story["ending"].startswith(f"Won by {max(counted['wins'], key=counted['wins'].get).title()} in ")
        assert str(story["rounds"][-1]["round"]) in counted["rounds"]
