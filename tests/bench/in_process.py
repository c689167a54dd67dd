import json
import random
from functools import partial

import icepool

import knockdown
from knockdown.engine import dice, throws
from knockdown.engine.limits import MAX_TRAITS
from knockdown.rules.gurps import success
from tests.bench.measure import cpu_each, medians, report
from tests.fight.test_odds import ANN, GUN, ORC, SWORD, attack, duel
from tests.rules.icepool_model import cutting_to_the_torso
from tests.rules.questions import ORDINARY
from tests.support import ROOT, TURN, blow, refusal

TOUGH = {"hp_max": 12, "ht": 12}


def mixed_blows(count=10_000):
    """1 to 20 basic damage of any physical type, on any part, against DR 0 to 6; a third have a trait."""
    pick = random.Random(1)
    types = ["cr", "cut", "imp", "pi-", "pi", "pi+", "pi++", "burn"]
    parts = ["torso"] * 4 + ["vitals", "skull", "face", "neck", "groin", "right arm", "left leg", "hand", "foot"]
    traits = [[]] * 6 + [
        [{"name": name}] for name in ("High Pain Threshold", "Hard to Kill 2", "Injury Tolerance (Unliving)")
    ]
    return [
        (
            {"hp_max": pick.randint(10, 20), "ht": pick.randint(10, 13), "traits": pick.choice(traits)},
            [
                blow(
                    damage=pick.randint(1, 20),
                    type=pick.choice(types),
                    location=pick.choice(parts),
                    dr=pick.randint(0, 6),
                )
            ],
        )
        for _ in range(count)
    ]


def blows():
    mix = mixed_blows()

    def run():
        for combatant, events in mix:
            knockdown.resolve("gurps", combatant, events)

    rate = len(mix) / medians(run)[0]
    report("Mixed blows in process", f"{rate:,.0f} a second", "20,000 or more", rate >= 20_000)


def cold_odds(events):
    for cache in (throws.fork_of, dice.sums, success.verdict):
        cache.cache_clear()
    return knockdown.odds("gurps", TOUGH, events)


def exact_odds():
    ours, theirs = cpu_each(
        lambda: cold_odds([blow(damage="3d+2 cut")]), lambda: cutting_to_the_torso(3 @ icepool.d6 + 2, 12, 12), calls=10
    )
    figure = f"{ours * 1000:.2f} ms; icepool {theirs * 1000:.2f} ms; {ours / theirs:.2f} x"
    report("Odds of 3d+2 cutting on HT 12, HP 12", figure, "at most 1 x", ours <= theirs)
    for ignites, how in ((False, ""), (True, ", catching fire")):
        events = [blow(damage="7d burn", location="random", ignites=ignites), *TURN * 3]
        (took,) = medians(partial(cold_odds, events))
        report(f"Odds of 7d at a random location, then three turns{how}", f"{took:.3f} s", "under 0.2 s", took < 0.2)


def looking_ahead():
    for name, (ruleset, combatant, events, options) in ORDINARY.items():
        (took,) = medians(partial(knockdown.odds, ruleset, combatant, events, options=options))
        most = 2 if len(events) == 5 else 5
        report(f"Odds of {name}", f"{took:.2f} s", f"under {most} s", took < most)
    wild, burn = blow(damage="4d cut", location="random"), blow(damage="4d burn", location="random")
    for name, hp, events in (
        ("nine 4d blows at random locations on HP 40", 40, [wild] * 9),
        ("a 4d burn and ten minutes", 20, [burn, {"kind": "time", "seconds": 600}]),
    ):
        asked = {"combatant": {"hp_max": hp, "ht": 12}, "events": events, "sample": False}
        (took,) = medians(partial(refusal, "gurps.odds", **asked))
        report(f"Refusing {name}", f"{took:.2f} s", "under 1 s", took < 1)
    tough = {"full": {"str": 15, "dex": 14, "end": 15}}
    wild_twice = {"fight": duel(orc={**ORC, "weapons": [SWORD]}), "commands": [attack(2, location="random")]}
    rifle = {**GUN, "damage": "3d pi", "skill": 16, "rof": 12, "rcl": 1, "shots": 30}
    gunfight = duel(ann={**ANN, "weapons": [rifle]}, orc={**ORC, "hp_max": 25})
    spray = {"fight": gunfight, "commands": [attack(shots=12, distance=2, location="random")]}
    bleeds = {"events": [blow(damage="2d cut"), {"kind": "time", "seconds": 86400}], "options": {"bleeding": True}}
    for name, method, params in (
        ("2d cutting and a day of bleeding", "gurps.odds", {"combatant": TOUGH, **bleeds}),
        ("four Traveller 4D blows", "traveller.odds", {"combatant": tough, "events": [blow(damage="4D")] * 4}),
        ("nine 5D blows on CON 4D", "d6.odds", {"combatant": {"con": "4D"}, "events": [blow(damage="5D")] * 9}),
        ("a Double at random locations", "fight.odds", wild_twice),
        ("twelve shots at random locations", "fight.odds", spray),
    ):
        (took,) = medians(partial(refusal, method, **params))
        report(f"Refusing {name}", f"{took:.2f} s", "under 1 s", took < 1)
    modes = [{**SWORD, "mode": "swing"}, {**SWORD, "mode": "thrust", "damage": "1d imp"}]
    fight = duel(ann={**ANN, "weapons": modes}, orc={**ORC, "weapons": [SWORD], "dr": 2})
    (took,) = medians(lambda: knockdown.call("fight.advise", {"fight": fight}))
    report("Advice for a sword at skill 15, swung or thrust", f"{took:.2f} s", "under 1 s", took < 1)


def scaling():
    sheet = json.loads((ROOT / "tests/sheets/fixtures/ogre-v5.gcs").read_bytes())

    def events(n):
        fight = [blow(damage="2d cut", location="random"), *TURN, {"kind": "heal", "amount": 99}] * (25 * n)
        return lambda: [
            knockdown.resolve("gurps", {"hp_max": 30, "ht": 16}, fight, seed=str(seed)) for seed in range(10)
        ]

    def traits(n):
        combatant = {**TOUGH, "traits": [{"name": f"Quirk {i}", "notes": "Some words. " * 9} for i in range(50 * n)]}
        return lambda: [knockdown.resolve("gurps", combatant, [blow(injury=7)]) for _ in range(50)]

    def file_size(n):
        other = {"name": "Quirk", "modifiers": [{"name": "Option", "disabled": True, "notes": "Some words. " * 9}] * 8}
        data = json.dumps({**sheet, "traits": [*sheet["traits"], *[other] * 50 * n][: MAX_TRAITS - 10]}).encode()
        return lambda: [knockdown.read_character(data) for _ in range(20)]

    for name, work in (("events", events), ("traits", traits), ("file size", file_size)):
        small, large = medians(work(1), work(10))
        report(f"Ten times the {name}", f"{large / small:.1f} x the time", "about 10 x at most", large < 12 * small)
