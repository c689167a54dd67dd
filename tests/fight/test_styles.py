"""What the styles do, and that the rules accept every move of theirs and come to the same end."""

import os
import random

import pytest

import knockdown
from knockdown.sheets.samples import sample_characters
from tests.fight.simulating import SWORD, fight_of, plain, script_of, simulate, simulation_of
from tests.fight.table import START, hit, join
from tests.support import ROOT

SET_UPS = int(os.environ.get("KNOCKDOWN_REPLAYS", "24"))
PISTOL = {"name": "Pistol", "skill": 12, "damage": "2d pi", "range": "150/1850", "acc": 3, "rof": 1, "shots": "2(3)"}
SPEAR = {"name": "Spear", "skill": 16, "damage": "1d+1 imp", "reach": "1"}
ODD_WEAPONS = [
    PISTOL | {"rof": 3, "rcl": 2, "shots": "4+1(3)"},
    {"name": "Maul", "skill": 12, "damage": "sw+4 cr", "reach": "1,2*", "parry": "0U", "st": "13‡"},
    {"name": "Flamer", "skill": 12, "damage": "2d burn", "range": "5/10", "shots": "2(4)"},
    {"name": "Grenade", "skill": 12, "damage": "4d cr ex [2d]", "range": "x3.5", "shots": "T(1)"},
    {"name": "Stunner", "skill": 12, "damage": "HT-3 aff", "reach": "1"},
    {"name": "Shotgun", "skill": 12, "damage": "1d+1 pi", "range": "50/125", "rof": "2x9", "shots": "2(3i)"},
    {"name": "Unknown", "skill": 0, "damage": "1d cut"},
    {"name": "Spell", "skill": 14, "damage": "Special"},
]
ODD_TRAITS = ["Berserk", "Extra Attack", "Low Pain Threshold", "Regeneration (Very Fast)", "Hard to Kill 2"]
PLIGHTS = ["berserk", "prone", "grappled", "stunned", "sitting", "blind", "crawling", "on_fire", "kneeling"]
STYLES = {"gurps": ["retreats", "reckless", "cunning"], "d6": ["reckless", "cunning"], "traveller": ["cunning"]}
HOUSE_RULES = {
    "gurps": {"bleeding": True, "consciousness_timing": "turn_end", "stun_recovery_timing": "turn_start"},
    "d6": {"wound_rules": "opend6", "limb_effects": True},
    "traveller": {"base": "cepheus", "stopping_power": True, "drop_check": True},
}


@pytest.fixture(scope="module")
def characters():
    files = sorted((ROOT.parent / "shared/characters").glob("g*"))
    return sample_characters("gurps") + [knockdown.read_character(each.read_bytes()).combatant for each in files]


def any_fighter(dice, game, characters):
    sheet = dice.choice(characters if game == "gurps" else sample_characters(game))
    if game == "gurps" and dice.random() < 0.35:
        sheet = {"hp_max": 12, "ht": 11, "st": dice.randint(9, 14), "dx": 11, "weapons": dice.sample(ODD_WEAPONS, 3)}
        sheet["tracks_held"] = dice.random() < 0.8
    if game == "gurps" and dice.random() < 0.5:
        traits = [*sheet.get("traits", ()), {"name": dice.choice(ODD_TRAITS)}]
        sheet = sheet | {"traits": traits, "conditions": dice.sample(PLIGHTS, dice.randint(0, 1))}
    return sheet | {"style": dice.choice(["stands_ground", *STYLES[game]])}


def any_fight(seed, characters):
    dice, game = random.Random(seed), {0: "d6", 1: "traveller"}.get(seed % 6, "gurps")
    sides = [(side, f"{side}{number}") for side in "ab" for number in range(dice.randint(1, 3))]
    joins = [{"kind": "join", "who": who, "side": side, "combatant": any_fighter(dice, game, characters)}
             for side, who in sides]  # fmt: skip
    if game == "gurps" and dice.random() < 0.4:
        joins += [hit("a0", injury=8, location=dice.choice(["right arm", "left arm", "right leg"])), START]
    fight = fight_of(*joins, game=game, options=dice.choice([{}, HOUSE_RULES[game]]))
    if {"unconscious", "dead"} & {*fight["fighters"]["a0"]["combatant"]["conditions"]}:
        return any_fight(seed + 6_000, characters)
    return fight, dice.choice([None, None, 1, 25])


def comparable(combatant):
    """No rule reads a Traveller's list of injuries, and `held` is left out while it is all that they carry."""
    return combatant | {"memory": combatant["memory"] | {"injuries": None}, "held": combatant.get("held") == []}


@pytest.mark.parametrize("seed", range(SET_UPS))
def test_a_run_replayed_through_fight_play_ends_the_same(seed, characters):
    fight, distance = any_fight(seed, characters)
    simulation = simulation_of(fight, distance, max_rounds=15)
    script = [script_of(simulation, number) for number in range(4)][-1]  # so that it meets what earlier runs have kept
    played = knockdown.play(script["fight"], script["commands"], seed=script["seed"]).fight
    for who, bout in simulation.scene.bouts.items():
        assert comparable(played["fighters"][who]["combatant"]) == comparable(plain(bout.standing().combatant))
    assert (played["round"], played["acting"]) == (simulation.scene.fight.round, simulation.scene.acting)
    assert script_of(simulation_of(fight, distance, max_rounds=15), 3) == script


def moves(*before, distance=None, count=4, foe=(), **ann):
    """Ann's first moves against someone who can take them, each as its maneuver and the details that it has."""
    target = join("bo", **{"hp_max": 60, "ht": 30, "st": None, "dodge": 3, **dict(foe)})
    fight = fight_of(join("ann", **ann), target, *before, START | {"order": ["ann", "bo"]})
    commands = script_of(simulation_of(fight, distance, max_rounds=count))["commands"]
    return [_in_brief(each) for each in commands if each["kind"] == "act" and each["id"].endswith(":ann")]


def _in_brief(act):
    attack = act.get("attacks", [act])[0]
    details = (act.get("option"), act.get("posture"), attack.get("weapon"), attack.get("location"))
    return " ".join(filter(None, [act.get("maneuver", "attack"), *details, "deceptive" * ("deceptive" in attack)]))


def test_someone_knocked_down_kneels_picks_their_weapon_up_and_rises_to_strike():
    dropped = {"held": [], "memory": {"v": 1, "game": "gurps", "hp": 10, "fp": 10, "gear": {"dropped": ["sword"]}}}
    found = moves(count=3, weapons=[SWORD | {"damage": "3d cut"}], conditions=["prone"], **dropped)
    assert found == ["change_posture kneeling", "ready Sword", "attack standing Sword"]


@pytest.mark.parametrize("tracks_held", [True, False])
def test_a_shooter_aims_when_it_pays_and_reloads(tracks_held):
    gunner = {"weapons": [PISTOL], "st": None, "tracks_held": tracks_held}
    assert moves(distance=2, count=6, **gunner) == ["attack Pistol"] * 2 + ["ready Pistol"] * 3 + ["attack Pistol"]
    assert moves(distance=20, count=2, **gunner) == ["aim Pistol", "attack Pistol"]


def test_the_gap_is_closed_at_their_move():
    assert moves(distance=12, count=3, weapons=[SWORD], basic_move=5) == ["move", "move", "attack Sword"]


@pytest.mark.parametrize(
    ("ann", "foe", "first"),
    [
        ({"weapons": ODD_WEAPONS[-2:]}, {}, "attack Kick"),
        ({"weapons": ODD_WEAPONS[-2:], "st": None}, {}, "all_out_defense double"),
        ({"weapons": [SWORD], "conditions": ["berserk"]}, {}, "all_out_attack double Sword"),
        ({"weapons": [SWORD], "style": "reckless"}, {}, "all_out_attack double Sword"),
        ({"weapons": [SWORD | {"skill": 18}]}, {"dodge": 12}, "attack Sword deceptive"),
        ({"weapons": [SPEAR], "st": None}, {"ht": 10, "hp_max": 20}, "attack Spear"),
        ({"weapons": [SPEAR], "st": None}, {"ht": 10, "hp_max": 20, "dr": {"all": 20, "neck": 0}}, "attack Spear neck"),
        ({"weapons": [SPEAR], "st": None, "style": "cunning"}, {"ht": 10, "hp_max": 20}, "attack Spear vitals"),
    ],
)
def test_the_first_move(ann, foe, first):
    assert moves(count=1, foe=foe, **ann) == [first]


def test_a_crippled_arm_is_made_up_for_with_the_other_and_a_crippled_leg_by_sitting():
    tough = {
        "weapons": [SWORD | {"skill": 15, "damage": "3d cut"}],
        "ht": 30,
        "traits": [{"name": "High Pain Threshold"}],
    }
    arm, leg = (hit("ann", injury=6, location=part) for part in ("right arm", "left leg"))
    assert moves(arm, count=2, **tough) == ["ready crouching Sword", "attack standing Sword"]
    assert moves(leg, count=2, **tough) == ["change_posture sitting", "attack Sword"]


def test_someone_held_breaks_free_to_use_their_sword():
    grab = {"kind": "act", "attacks": [{"target": "ann", "weapon": "grapple"}]}
    commands = [join("ann", weapons=[SWORD]), join("bo"), START | {"order": ["bo", "ann"]}, grab]
    fight = fight_of(*commands, given={"4.bo.attack": 8, "4.ann.defense": 15})
    assert [_in_brief(each) for each in script_of(simulation_of(fight))["commands"]][1] == "attack break free"


def test_extra_attacks_are_made_and_foes_are_shared_out():
    beast = {"weapons": [SWORD, SPEAR], "traits": [{"name": "Extra Attack"}]}
    assert len(moves(count=1, **beast)) == 2
    joins = [join(f"{side}{n}", side=side, weapons=[SWORD], hp_max=99) for side in "ab" for n in range(3)]
    commands = script_of(simulation_of(fight_of(*joins), max_rounds=1))["commands"]
    assert len({each["attacks"][0]["target"] for each in commands if "attacks" in each}) == 6


def test_giving_ground_pays():
    fight = fight_of(*(join(who, weapons=[SWORD], dodge=8) for who in ("ann", "bo")))
    assert simulate(fight, 200, styles={"ann": "retreats"})["wins"]["ann"] > 115
