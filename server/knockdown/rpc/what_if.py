"""The questions that follow "who wins?": which set-up is better, how many foes are fair, and how one fight went."""

from knockdown.engine.ruleset import Job
from knockdown.fight.simulation.comparing import Compare, Compared, compare
from knockdown.fight.simulation.evening import Even, Evened, even
from knockdown.fight.simulation.retelling import Retell, Retold, retold
from knockdown.fight.simulation.setups import simulation_of
from knockdown.rpc import fights
from knockdown.rpc.method import Method
from knockdown.rpc.seeds import seed_for

_DUEL = fights.METHODS["fight.simulate"].example["fight"]
_WITH_SIDES = {**_DUEL, "fighters": {who: {**each, "side": who} for who, each in _DUEL["fighters"].items()}}


def _retell(params: Retell) -> Job[Retold]:
    simulation = yield from simulation_of(params)
    return (yield from retold(simulation, params.run, seed_for(params)))


METHODS = {
    "fight.compare": Method(
        "Simulate two set-ups on the same dice, and say which is better for the first side.",
        Compare,
        Compared,
        lambda params: compare(params, seed_for(params)),
        {
            "first": {"fight": _DUEL},
            "second": {"fight": _DUEL, "styles": {"ann": "reckless"}},
            "runs": 10,
            "seed": "example",
        },
        heavy=True,
    ),
    "fight.even": Method(
        "Take a step in the search for how many of a foe make an even fight.",
        Even,
        Evened,
        lambda params: even(params, seed_for(params)),
        {"fight": _WITH_SIDES, "foe": "orc", "runs": 10, "seed": "example"},
        heavy=True,
    ),
    "fight.retell": Method(
        "One run of a simulation, blow by blow.",
        Retell,
        Retold,
        _retell,
        {"fight": _DUEL, "seed": "example"},
        heavy=True,
    ),
}
