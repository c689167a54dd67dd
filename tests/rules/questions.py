"""Questions for the odds, in each game. Most of the random ones are small enough to follow with nothing merged."""

import random

from tests.support import TURN, blow

ROUND = {"kind": "round_end"}
TRAITS = (
    "High Pain Threshold", "Low Pain Threshold", "Hard to Kill 2", "Berserk", "Unkillable 2", "Extra Legs 4",
    "Supernatural Durability", "Fragile (Explosive)", "Fragile (Flammable)", "Regeneration (Fast)", "Recovery",
)  # fmt: skip
PARTS = ("random", "random", "torso", "skull", "face", "eye", "groin", "right arm", "left hand", "leg", "left foot")
TOUGH, TRAVELLER = {"hp_max": 12, "ht": 12}, {"full": {"str": 7, "dex": 7, "end": 7}}
SHOT, HOUR = blow(damage="2d+2 pi", location="random"), {"kind": "time", "seconds": 3600}
ORDINARY = {
    "five 2d+2 shots at random locations": ("gurps", TOUGH, [SHOT] * 5, {}),
    "2d cutting and an hour of bleeding": ("gurps", TOUGH, [blow(damage="2d cut"), HOUR], {"bleeding": True}),
    "two 4D blows on CON 3D": ("d6", {"con": "3D"}, [blow(damage="4D")] * 2, {}),
    "two Traveller 2D blows": ("traveller", TRAVELLER, [blow(damage="2D")] * 2, {}),
    "a Cepheus 6D blow": ("traveller", TRAVELLER, [blow(damage="6D")], {"base": "cepheus"}),
}


def some(pick, **fields):
    """Each field a quarter of the time, with one of its values."""
    return {name: pick.choice(values) for name, values in fields.items() if pick.random() < 0.25}


def wait(pick, *seconds):
    return {"kind": "time", "seconds": pick.choice(seconds), **some(pick, rest=[True])}


def gurps(pick):
    def hit():
        damage = pick.choice(["1d", "1d+2", "3", "6", "9", "14"]) + pick.choice([" cut", " cr", " imp", " pi", " burn"])
        extras = some(pick, critical=[True, False], tolerance=["unliving"], follow_up=[{"damage": "2 tox"}])
        return blow(damage=damage, location=pick.choice(PARTS), **extras)

    held = [{"name": "Axe", "kind": "weapon", "hand": "both"}], [{"name": "Shield", "kind": "shield"}]
    sheet = {"hp_max": pick.choice([6, 10, 22]), "ht": pick.choice([9, 12]), "st": 9, "dx": 10, "dodge": 8}
    sheet |= some(pick, held=held, hp=[2, -5], conditions=[["on_fire"], ["stunned"], ["bleeding"], ["unconscious"]])
    sheet["traits"] = [{"name": name} for name in pick.sample(TRAITS, pick.choice([0, 0, 1, 2]))]
    if pick.random() < 0.1:
        return sheet, [{**hit(), "kind": "attacked", "by": "bullet", "hits": 2}], {}
    later = [
        [hit()], [hit()], [hit()], TURN, [ROUND], [wait(pick, 3, 130, 900, 1900)], [wait(pick, 3, 130, 900, 1900)],
        [{"kind": "combat_end"}], [{"kind": "put_out"}], [{"kind": "heal", "amount": 5}],
        [{"kind": "fall", "yards": 2}], [{"kind": "attacked", "damage": "3 cut", "by": "melee"}],
    ]  # fmt: skip
    events = [hit(), *(event for each in pick.sample(later, pick.randint(1, 3)) for event in each)]
    return sheet, events, some(pick, bleeding=[True], knockdown_hp_penalty=[True], consciousness_timing=["turn_end"])


def traveller(pick):
    def hit():
        row = pick.choice([11, 24, 31, 35, 54, 63, None])
        return blow(damage=pick.choice(["1D", "2D", "2D-4", "3D-7", 5]), **({"location": row} if row else {}))

    sheet = {"full": {"str": pick.randint(3, 8), "dex": pick.randint(3, 8), "end": pick.randint(3, 6)}}
    sheet |= some(pick, stats=[{"str": 3, "dex": 2, "end": 3}], armor=[{"rigid": 1}, {"flexible": 1}])
    later = [hit(), hit(), hit(), ROUND, ROUND, wait(pick, 20, 70, 700, 11_000), {"kind": "combat_end"}]
    options = some(pick, base=["cepheus"], stopping_power=[True], amputation=["auto"], severity=["total"])
    options |= some(pick, drop_check=[True])
    return (
        sheet,
        [hit(), *pick.sample(later, pick.randint(1, 2))],
        options | some(pick, allocation=["player", "in_order"]),
    )


def d6(pick):
    def hit():
        where = pick.choice(["random", "head", "torso", "eye", "vitals", "left arm", "brain"])
        extras = some(pick, form=["bullet"], stun=[True], type=["energy"], resistance=[4])
        return blow(damage=pick.choice(["1D+2", "2D", 5, 9, 12]), location=where, **extras)

    sheet = {"con": pick.choice(["1D", "2D"]), **some(pick, armor=["+2"], level=["wounded", "stunned"])}
    later = [hit(), hit(), ROUND, ROUND, wait(pick, 30, 200, 420, 1900), {"kind": "heal"}, {"kind": "treat"}]
    options = some(pick, wild_one=["off"], limb_effects=[True], skull=["1D"])
    return sheet, [hit(), *pick.sample(later, pick.randint(1, 2))], options


GIVEN = {
    "gurps": [{"0.knockdown": 12}, {"1.knockdown": 15, "0.death.1": 5}, {"1.bleeding.2": 17, "2.bleeding.2": 17}],
    "traveller": [{"0.pick.2": 6}, {"1.standing": 2}],
    "d6": [{"0.duration": 11}, {"1.side": 6}],
}


def question(ruleset, seed):
    pick = random.Random(f"{ruleset}{seed}")
    combatant, events, options = {"gurps": gurps, "traveller": traveller, "d6": d6}[ruleset](pick)
    return {"combatant": combatant, "events": events, "options": options, **some(pick, given=GIVEN[ruleset])}
