"""Simulations, and their runs as commands."""

from msgspec import json

import knockdown
from knockdown.engine.ruleset import finish
from knockdown.fight.simulation.runs import prepare
from knockdown.fight.state import read_fight
from tests.fight.table import join

SWORD = {"name": "Sword", "skill": 13, "damage": "1d+2 cut", "reach": "1", "parry": "9"}


def plain(value):
    return json.decode(json.encode(value))


def fight_of(*commands, game="gurps", **params):
    return knockdown.play(game, commands, seed="set-up", **params).fight


def duel():
    return fight_of(join("ann", weapons=[SWORD]), join("bo", weapons=[SWORD]))


def endless(game):
    """Neither has anything to attack with."""
    unarmed = {"st": None} if game == "gurps" else {"weapons": []}
    return fight_of(join("ann", game, **unarmed), join("bo", game, **unarmed), game=game)


def simulate(fight, runs, **params):
    return knockdown.call("fight.simulate", {"fight": fight, "runs": runs, "seed": "seed", **params})


def simulation_of(fight, distance=None, max_rounds=100):
    return finish(prepare(read_fight(fight), {}, distance, max_rounds))


def script_of(simulation, number=0):
    return plain(finish(simulation.script(number, "seed"))[0])
