"""An exchange whose attack, and perhaps whose defense, is rolled on a virtual tabletop's own sheet."""

import pytest

import knockdown
from knockdown import KnockdownError

ANN = {
    "name": "Ann", "hp_max": 30, "ht": 12, "st": 12, "dx": 12, "dodge": 9, "block": 9, "db": 2, "tracks_held": False,
    "weapons": [
        {"name": "Sword", "mode": "Swung", "skill": 14, "damage": "2d cut", "parry": "10"},
        {"name": "Sword", "mode": "Thrust", "skill": 14, "damage": "1d imp", "parry": "10"},
        {"name": "Axe", "skill": 12, "damage": "2d+1 cut", "parry": "9U", "st": "12†"},
    ],
}  # fmt: skip
ATTACK = {"kind": "attacked", "from_sheet": True, "weapon": "Club", "damage": "1d cr", "attacker": "orc"}


def resolve(combatant, event, ask=False, **given):
    given = {f"0.{purpose}": answer for purpose, answer in given.items()}
    return knockdown.call("gurps.resolve", {"combatant": combatant, "events": [event], "given": given, "ask": ask})


def scores(combatant=ANN, **defender):
    ask = resolve(combatant, ATTACK | {"defender": defender}, ask=True)["ask"]
    return {each["id"]: each.get("score") for each in ask.get("options", ()) if each["id"][0] != "+"}


def defended(combatant, choice, total=8, **defender):
    return resolve(combatant, ATTACK | {"defender": defender}, defense_choice=choice, defense=total)


def notices(result):
    return {each["code"]: each["plain"] for each in result["notices"]}


def test_the_sheets_score_stands_and_a_difference_is_pointed_out():
    agreed = defended(ANN, "parry:Sword+retreat=13", 13)
    assert (agreed["rolls"][1]["target"], agreed["wounds"], agreed["notices"]) == (13, [], [])
    assert "dodge+retreat" not in scores(agreed["combatant"])

    stunned = resolve(ANN | {"conditions": ["stunned"]}, ATTACK | {"penalty": 1}, defense_choice="dodge=7", defense=7)
    assert (stunned["rolls"][1]["target"], stunned["wounds"]) == (7, [])
    assert notices(stunned)["sheet_score"].startswith("Dodge was judged against 7. Knockdown makes it Dodge 9 +2")
    assert notices(stunned)["sheet_score"].endswith("= 6.")
    assert defended(ANN, "dodge=-2", 5)["wounds"]


@pytest.mark.parametrize(("event", "choice"), [({}, "dodge+retreat"), ({"explosion": 1}, "dodge+drop")])
def test_a_defense_alone_is_used_up_and_lands_no_blow(event, choice):
    result = resolve(ANN, ATTACK | event | {"defense_only": True}, defense_choice=choice, defense=16)
    assert ([roll.get("success") for roll in result["rolls"]], result["wounds"]) == ([None, False], [])
    assert result["added"] == ["prone"] if event else "dodge+retreat" not in scores(result["combatant"])


def test_a_dive_for_cover_takes_the_sheets_score():
    blast = {"kind": "attacked", "damage": "3d cr ex", "explosion": 1}
    assert resolve(ANN, blast, defense_choice="dodge=5", defense=6)["rolls"][1]["success"] is False


def test_a_defense_that_the_rules_bar_is_refused_though_the_sheet_rolled_it():
    with pytest.raises(KnockdownError, match="cannot be blocked"):
        resolve(ANN, ATTACK | {"by": "bullet"}, defense_choice="block=11", defense=8)


def test_parries_count_once_each_whoever_rolled_them_until_the_next_turn():
    def sword(combatant, counted):
        options = scores(combatant, parries=["Sword"] * counted)
        return options.get("parry:Sword", options["parry"])

    assert [sword(ANN, counted) for counted in (0, 1, 2)] == [12, 8, 4]
    on_the_sheet = defended(ANN, "parry:Sword=12")["combatant"]
    # The next attack may have been rolled before that parry or after it, and a tabletop may count none.
    assert [sword(on_the_sheet, counted) for counted in (0, 1, 2)] == [8, 8, 4]
    both = defended(on_the_sheet, "parry:Sword", parries=["Sword"])["combatant"]
    assert sword(both, 1) == 4

    third = defended(both, "parry:Sword=8", 4, parries=["Sword"])
    assert (third["rolls"][1]["target"], third["notices"]) == (4, [])
    assert sword(third["combatant"], 2) == 0
    assert sword(resolve(third["combatant"], {"kind": "turn_start"})["combatant"], 0) == 12


def test_a_defense_rolled_on_the_prompt_and_again_on_the_sheet_counts_once():
    prompted = defended(ANN, "parry:Axe")["combatant"]
    offered = [scores(prompted, parries=["Axe"] * counted) for counted in (0, 1, 2)]
    assert [each.get("parry:Axe", each["parry"]) for each in offered] == [7, 7, 3]
    # The sheet's score has its own count in it, so nothing more comes off.
    second = defended(prompted, "parry:Axe=7", parries=["Axe"])
    assert (second["rolls"][1]["target"], second["notices"]) == (7, [])
    twice = {"combatant": defended(ANN, "block")["combatant"], "options": {"multiple_blocks": True}, "ask": True}
    ask = knockdown.call("gurps.resolve", twice | {"events": [ATTACK | {"defender": {"blocks": 1}}]})["ask"]
    assert {"id": "block", "label": "Block", "score": 6} in ask["options"]


@pytest.mark.parametrize(
    ("shown", "dodge"),
    [
        ({"deceptive_cost": 4}, 9), ({"deceptive_cost": 5}, 9), ({"deceptive_cost": 2, "penalty": 3}, 7),
        ({"telegraphic": True}, 13), ({"telegraphic": True, "deceptive_cost": 2}, 10),
    ],
)  # fmt: skip
def test_what_the_rolls_modifiers_do_to_the_defense(shown, dodge):
    assert resolve(ANN, ATTACK | shown, defense_choice="dodge", defense=8)["rolls"][1]["target"] == dodge


@pytest.mark.parametrize(("damage", "hp", "told"), [("2d cr", 24, []), ("2d(4) cr", 22, ["chinks_left_out"])])
def test_chinks_halve_dr_unless_the_weapon_has_a_divisor(damage, hp, told):
    attack = ATTACK | {"damage": damage, "dr": 8, "chinks": True}
    result = knockdown.call(
        "gurps.resolve", {"combatant": ANN, "events": [attack], "given": {"0.defense_choice": "none", "0.damage": 10}}
    )
    assert (result["combatant"]["hp"], list(notices(result))) == (hp, told)


def test_a_block_a_retreat_and_an_unbalanced_attack_that_only_the_tabletop_saw():
    assert {"block", "parry:Axe", "dodge+retreat"} <= scores().keys()
    assert scores(blocks=1, retreated=True, attacked_with=["Axe"]) == {"parry": 12, "dodge": 11, "none": None}
    twice = {"combatant": defended(ANN, "block=11")["combatant"], "options": {"multiple_blocks": True}, "ask": True}
    ask = knockdown.call("gurps.resolve", twice | {"events": [ATTACK | {"defender": {"blocks": 1}}]})["ask"]
    assert {"id": "block", "label": "Block", "score": 6} in ask["options"]


def test_the_tabletops_own_modifiers_go_to_the_defenses_that_they_name():
    noted = [{"reason": "Shield spell", "value": 2}, {"reason": "Blur", "value": 1, "defenses": ["dodge"]}]
    assert scores(modifiers=noted).items() >= {"dodge": 14, "parry": 14, "block": 13}.items()


@pytest.mark.parametrize(("style", "extra"), [(None, ""), ("retreats", "+retreat")])
@pytest.mark.parametrize("used", [{"parries": ["Sword"]}, {"attacked_with": ["Axe"]}])
def test_nobody_switches_weapons_by_default_though_a_player_may(style, extra, used):
    fencer = ANN | {"style": style, "dodge": 7, "block": None, "db": 0}
    assert next(iter(scores(fencer))) == f"parry{extra}"
    options = scores(fencer, **used)
    assert next(iter(options)) == f"dodge{extra}"
    assert max(options["parry"], options.get("parry:Axe", 0)) > options["dodge"]


def test_outside_a_fight_every_attack_meets_fresh_defenses():
    after = defended(ANN, "block+retreat", in_fight=False)
    assert not after["ticking"]
    assert scores(after["combatant"]) == scores()


@pytest.mark.parametrize(
    ("maneuver", "dodge", "parry"),
    [
        ("attack", 11, 12), ("aod_dodge", 13, 12), ("aod_parry", 11, 14), ("aod_double", 11, 12),
        ("allout_defense", 13, 14), ("move_and_attack", 11, None), ("aoa_strong", None, None),
        ("allout_attack", None, None), ("committed_aim", 11, 12),
    ],
)  # fmt: skip
def test_the_tabletops_maneuver_counts(maneuver, dodge, parry):
    options = scores(maneuver=maneuver)
    assert (options.get("dodge"), options.get("parry")) == (dodge, parry)


def test_an_all_out_defense_that_names_none_raises_the_first_defense_made():
    options = scores(defended(ANN, "dodge", maneuver="allout_defense")["combatant"], maneuver="allout_defense")
    assert (options["dodge"], options["parry"]) == (13, 12)


def test_the_maneuver_of_the_stunned_counts_only_from_before_the_stun():
    assert scores(ANN | {"conditions": ["stunned"]}, maneuver="aoa_double")["dodge"] == 7
    struck = resolve(ANN, ATTACK | {"defender": {"maneuver": "aoa_double"}})["combatant"]
    assert scores(struck | {"conditions": ["stunned"]}, maneuver="aoa_double") == {}


@pytest.mark.parametrize(
    ("fields", "dice"),
    [
        ({"damage": "2d+1 cut", "strong": True}, "2d6+3"),
        ({"damage": "4d cr", "strong": True, "from_sheet": False}, "4d6+4"),
        ({"damage": "sw+2 cut", "attacker_st": 13, "strong": True}, "2d6+3"),
        ({"damage": "2d(2) burn *Costs 1FP"}, "2d6"),
    ],
)
def test_damage_as_sheets_spell_it(fields, dice):
    assert resolve(ANN, ATTACK | fields, ask=True, defense_choice="none")["ask"]["dice"] == dice


@pytest.mark.parametrize("damage", ["Special", "2W Schnitt", "sw cut", "", None])
def test_damage_that_cannot_be_read_is_defended_against_and_then_left_to_the_gm(damage):
    attack = ATTACK | {"damage": damage}
    hit = resolve(ANN, attack, defense_choice="dodge", defense=15)
    assert (hit["combatant"]["hp"], hit["wounds"]) == (30, [])
    assert notices(hit)["damage_unread"].startswith("What Club does is left to the GM")
    assert hit["line"].endswith("is hit.")
    assert not resolve(ANN, attack, defense_choice="dodge", defense=8)["notices"]
    assert resolve(ANN, attack | {"injury": 3}, defense_choice="none")["combatant"]["hp"] == 27


def test_the_weapons_names_say_what_kind_of_attack_it_is():
    def parry(weapon, mode, combatant=ANN):
        options = resolve(combatant, ATTACK | {"weapon": weapon, "mode": mode}, ask=True)["ask"]["options"]
        return next(each["score"] for each in options if each["id"] == "parry")

    brawler = {"hp_max": 10, "ht": 10, "weapons": [{"name": "Punch", "skill": 14, "parry": "10"}]}
    assert parry("Morningstar", "Swung") == 8
    assert [parry(*each, brawler) for each in (("Club", "Swung"), ("Spear", "Thrust"), ("Natural", "Kick"))] == [
        7,
        10,
        10,
    ]


def test_where_what_is_held_is_not_tracked_a_lost_weapon_is_told_and_not_remembered():
    broken = resolve(ANN, {"kind": "critical_miss", "weapon": "Sword"}, critical_miss=3)
    assert "breaks Sword" in broken["line"]
    assert (scores(broken["combatant"]), broken["notes"]) == (scores(), [])
    felled = resolve(ANN, {"kind": "blow", "injury": 16}, knockdown=14)
    unarmed = resolve({"name": "Ann", "hp_max": 30, "ht": 12}, {"kind": "blow", "injury": 16}, knockdown=14)
    assert felled["steps"] == unarmed["steps"]
    maimed = resolve(ANN, {"kind": "blow", "injury": 16, "location": "left_arm"}, knockdown=5)
    assert (maimed["effects"]["block"], maimed["effects"]["parry"]) == (None, 11)


def test_an_extra_names_the_defenses_that_it_goes_with():
    options = resolve(ANN | {"acrobatics": 12}, ATTACK, ask=True)["ask"]["options"]
    assert options[-1]["only"] == ["dodge", "dodge+retreat"]
