"""`legal` plans once for foes who are alike, and must still tell apart those who are not."""

import pytest

import knockdown

SWORD = {"name": "Sword", "skill": 14, "damage": "1d+1 cut", "reach": "1"}
SHEET = {"hp_max": 12, "ht": 11, "st": 11, "dx": 12, "weapons": [SWORD]}
FOES = ["orc", "imp", "hag"]


def targets(result):
    return {move.label.partition(",")[0]: sorted(move.targets) for move in result.legal}


def start():
    joins = [{"kind": "join", "who": who, "side": "foes", "combatant": SHEET} for who in FOES]
    ann = {"kind": "join", "who": "ann", "side": "heroes", "combatant": {**SHEET, "weapons": []}}
    return knockdown.play("gurps", [ann, *joins, {"kind": "start", "order": ["ann", *FOES]}]).fight


def next_round(fight, act, **given):
    return knockdown.play(fight, [{"kind": "act", **act}, *[{"kind": "next"}] * 4], given=given)


@pytest.mark.parametrize("held", FOES)
def test_a_foe_who_is_held_is_told_from_those_who_are_not(held):
    grapple = {"attacks": [{"target": held, "weapon": "grapple"}]}
    offered = targets(next_round(start(), grapple, **{"6.ann.attack": 8, f"6.{held}.defense": 16}))
    assert offered["Grapple"] == sorted(set(FOES) - {held})
    assert "Takedown" in offered


@pytest.mark.parametrize(("yards", "reached"), [(1, True), (5, False)])
def test_a_foe_whose_distance_was_told_is_offered_only_within_reach(yards, reached):
    offered = targets(next_round(start(), {"maneuver": "move", "target": "imp", "distance": yards}))
    assert offered["Grapple"] == sorted(FOES if reached else ["orc", "hag"])


def test_extra_attacks_are_counted_on_their_buttons():
    bite = {"name": "Bite", "skill": 12, "damage": "1d cr", "reach": "C"}
    monster = {"kind": "edit", "who": "ann", "combatant": {"weapons": [bite], "traits": [{"name": "Extra Attack 2"}]}}
    result = knockdown.play(start(), [monster])
    for number in (1, 2, 3):
        move = next(move for move in result.legal if move.group == "attack")
        assert move.short == f"Bite, 1d cr (attack {number} of 3)"
        result = knockdown.play(result.fight, [move.command | {"id": "a"}], given={"a.ann.attack": 14})


def test_nobody_puts_out_a_fire_that_is_not_burning():
    with pytest.raises(knockdown.KnockdownError, match="is not on fire"):
        knockdown.play(start(), [{"kind": "act", "maneuver": "ready", "weapon": "the fire"}])


def test_a_choice_of_bare_hands_says_which_weapon_is_unready():
    unready = {"kind": "edit", "who": "ann", "combatant": {**SHEET, "held": [{"name": "Sword", "ready": False}]}}
    with pytest.raises(knockdown.KnockdownError, match="Sword must be readied, so with what: Punch or Kick"):
        knockdown.play(start(), [unready, {"kind": "say", "text": "attack orc"}])


def test_an_ask_tells_of_the_hit_and_the_wound_that_led_to_it():
    attack = {
        "kind": "act",
        "id": "a",
        "attacks": [{"target": "orc", "weapon": "Sword", "skill": 14, "damage": "9 cr"}],
    }
    armed = knockdown.play(start(), [{"kind": "edit", "who": "ann", "combatant": SHEET}]).fight
    ask = knockdown.play(armed, [attack], given={"a.ann.attack": 3, "a.ann.critical": 10}, ask=True).ask
    assert (ask.purpose, ask.lead_in.endswith("with Sword and scores a critical hit.")) == ("knockdown", True)
    assert [(wound["who"], wound["location"], wound["injury"]) for wound in ask.wounds] == [("orc", "torso", 9)]


@pytest.mark.parametrize(
    ("names", "shown"),
    [
        ([{"name": "Phaser", "mode": mode} for mode in ("Stun", "Kill")], "Phaser (Kill)"),
        ([{"name": f"Phaser ({mode})"} for mode in ("Stun", "Kill")], "Phaser (Kill)"),
    ],
)
def test_a_guns_setting_is_found_and_told_whether_it_is_a_mode_or_part_of_the_name(names, shown):
    guns = [{"skill": 14, "damage": "1d burn", "range": "100/300", **each} for each in names]
    armed = {"kind": "edit", "who": "ann", "combatant": {"weapons": guns, "held": [{"name": guns[1]["name"]}]}}
    shot = {"kind": "act", "attacks": [{"target": "orc", "weapon": "phaser", "mode": "kill", "distance": 3}]}
    assert f"with {shown} from 3 yards" in knockdown.play(start(), [armed, shot]).line
