"""GURPS moves, as a hurried GM types them."""

import random
import re

import pytest

import knockdown
from knockdown.cli.samples import character_called
from knockdown.fight.game import GAMES
from knockdown.fight.play import Umpire
from knockdown.fight.state import read_fight
from knockdown.fight.typed import read_line
from knockdown.fight.wire import Dicing
from tests.fight.table import START, conditions, join, refused

SWUNG, THRUST = ({"weapon": "Broadsword", "mode": mode} for mode in ("swung", "thrust"))
ORC, GUN = {"target": "orc"}, {"weapon": "Revolver"}


def fight_of(hero, *foes, **sheet):
    """The hero acts first. The foes are orcs, under these names."""
    sheet = {**character_called(f"sample:{hero}"), "basic_speed": 9, **sheet}
    orcs = [{**character_called("sample:orc"), "name": name} for name in foes or ("Orc",)]
    joins = [{"kind": "join", "side": "foes", "combatant": orc} for orc in orcs]
    return knockdown.play("gurps", [{"kind": "join", "side": "heroes", "combatant": sheet}, *joins, START]).fight


def read(fight, text):
    (command,) = read_line(Umpire(GAMES["gurps"], Dicing(), "").scene(read_fight(fight)), text)
    return {name: value for name, value in command.items() if name != "kind"}


@pytest.mark.parametrize(
    ("hero", "text", "attack"),
    [
        ("ilse", "attack", {"weapon": "Spear", "mode": "thrust"}),
        ("ilse", "Attack the ORC!", {"weapon": "Spear", "mode": "thrust"}),
        ("ilse", "throw spear at orc 5yd", {"weapon": "Spear", "mode": "thrown", "distance": 5}),
        ("brenna", "attack orc sw", SWUNG),
        ("brenna", "swing at orc", SWUNG),
        ("brenna", "attack orc cut", SWUNG),
        ("brenna", "attack orc with Broadsword (thrust)", THRUST),
        ("brenna", "attack with sword thr or", THRUST),
        ("brenna", "stab orc in the vitals", {**THRUST, "location": "vitals"}),
        ("brenna", "swing at orc's left leg", {**SWUNG, "location": "left leg"}),
        ("brenna", "swing neck", {**SWUNG, "location": "neck"}),
        ("brenna", "swing orc deceptive 2 +1", {**SWUNG, "deceptive": 2, "modifiers": [{"value": 1}]}),
        ("brenna", "swing orc telegraphic from behind", {**SWUNG, "telegraphic": True, "from": "behind"}),
        ("brenna", "swing orc mighty", {**SWUNG, "mighty": True}),
        ("brenna", "kick orc groin", {"weapon": "Kick", "location": "groin"}),
        ("ilse", "slam orc", {"weapon": "slam"}),
        ("cole", "shoot orc 3 at 20 yd", {**GUN, "shots": 3, "distance": 20}),
        ("cole", "shoot 2 shots at orc at 20", {**GUN, "shots": 2, "distance": 20}),
        ("cole", "fire at orc x3 7 yards skull", {**GUN, "shots": 3, "distance": 7, "location": "skull"}),
        ("cole", "shoot orc twice range 4 darkness 3", {**GUN, "shots": 2, "distance": 4, "darkness": 3}),
        ("cole", "shoot orc with re 5 yd", {**GUN, "distance": 5}),
        ("cole", "shoot orc 2y cover 6", {**GUN, "distance": 2, "cover": "through", "cover_dr": 6}),
    ],
)
def test_one_attack(hero, text, attack):
    fight = fight_of(hero)
    assert read(fight, text) == {"maneuver": "attack", "attacks": [{**ORC, **attack}]}
    assert "Orc" in knockdown.play(fight, [text]).line


def all_out(option, *attacks):
    return {"maneuver": "all_out_attack", "option": option, "attacks": [{**ORC, **each} for each in attacks]}


@pytest.mark.parametrize(
    ("hero", "text", "command"),
    [
        ("brenna", "aoa strong orc neck sw", all_out("strong", {**SWUNG, "location": "neck"})),
        ("brenna", "all out attack orc thr det", all_out("determined", THRUST)),
        ("brenna", "swing orc aoa feint", all_out("feint", SWUNG)),
        ("brenna", "aoa double orc sw", all_out("double", SWUNG, SWUNG)),
        ("brenna", "aoa dbl orc sw and face", all_out("double", SWUNG, {**SWUNG, "location": "face"})),
        ("brenna", "aoa double orc sw and kick", all_out("double", SWUNG, {"weapon": "Kick"})),
        ("cole", "aoa shoot orc 9 yd", all_out("determined", {**GUN, "distance": 9})),
        ("brenna", "rapid orc thr", {"maneuver": "attack", "attacks": [{**ORC, **THRUST, "rapid_strike": True}] * 2}),
        ("brenna", "maa orc sw", {"maneuver": "move_and_attack", "attacks": [{**ORC, **SWUNG}]}),
        ("ilse", "slam orc 4 yd", {"maneuver": "move_and_attack", "attacks": [{**ORC, "weapon": "slam", "moved": 4}]}),
        ("cole", "aim at orc 15 yd", {"maneuver": "aim", **ORC, **GUN, "distance": 15}),
        ("brenna", "evaluate", {"maneuver": "evaluate", **ORC}),
        ("brenna", "feint orc", {"maneuver": "feint", **ORC, **SWUNG}),
        ("brenna", "all-out defence parry", {"maneuver": "all_out_defense", "option": "parry"}),
        ("cole", "draw knife", {"maneuver": "ready", "weapon": "Knife"}),
        ("cole", "ready", {"maneuver": "ready", "weapon": "Knife"}),
        ("cole", "lie down", {"maneuver": "change_posture", "posture": "prone"}),
        ("brenna", "kneel and swing", {"maneuver": "attack", "attacks": [{**ORC, **SWUNG}], "posture": "kneeling"}),
        ("cole", "move to 5 yd from orc", {"maneuver": "move", **ORC, "distance": 5}),
        ("brenna", "wait with sword thr until he comes", {"maneuver": "wait", **THRUST}),
        ("cole", "concentrate", {"maneuver": "concentrate"}),
        ("cole", "Cole does nothing", {"maneuver": "do_nothing", "who": "cole"}),
        ("brenna", "swing x2 anyway", {"maneuver": "attack", "attacks": [{**ORC, **SWUNG}] * 2, "overrule": True}),
    ],
)
def test_a_maneuver(hero, text, command):
    fight = fight_of(hero)
    assert read(fight, text) == command
    assert knockdown.play(fight, [text]).fight["revision"] == fight["revision"] + 1


@pytest.mark.parametrize(
    ("foes", "text", "target", "shots"),
    [
        (["Guard"], "shoot guard 3 at 20 yd", "guard", 3),
        (["Guard 2", "Guard 3"], "shoot guard 3 at 20 yd", "guard-3", None),
        (["Guard 2", "Guard 3"], "shoot guard 3 2 at 20 yd", "guard-3", 2),
        (["Guard 2", "Guard 3"], "shoot g2 3 shots at 20 yd", "guard-2", 3),
        (["Guard 3"], "shoot gu 3 at 20 yd", "guard-3", None),
        (["Guard", "Guard 3"], "shoot guard 3 shots at 20 yd", "guard", 3),
        (["v4-skeleton 1", "v4-skeleton 2"], "shoot sk2 at 20 yd", "v4-skeleton-2", None),
        (["Cook", "Orc"], "shoot co at 20 yd", "cook", None),  # and not Cole himself
        (["Mighty Joe", "Orc"], "shoot mighty joe at 20 yd", "mighty-joe", None),
    ],
)
def test_a_number_is_part_of_a_name_if_someone_has_it(foes, text, target, shots):
    expected = {"target": target, **GUN, "distance": 20, **({"shots": shots} if shots else {})}
    assert read(fight_of("cole", *foes), text)["attacks"] == [expected]


def test_the_fallen_are_not_meant():
    fight = knockdown.play(fight_of("ilse", "Orc 1", "Orc 2"), ["orc 1 is dead"]).fight
    assert read(fight, "attack orc")["attacks"][0]["target"] == "orc-2"


def test_extra_attacks_go_at_several():
    fight = fight_of("wolf", "Orc 1", "Orc 2", traits=[{"name": "Extra Attack 2"}])
    attacks = read(fight, "bite orc 1 x2 and orc 2 leg")["attacks"]
    assert [(each["target"], each.get("location")) for each in attacks] == [("orc-1", None)] * 2 + [("orc-2", "leg")]


@pytest.mark.parametrize(
    ("text", "choices"),
    [
        ("swing", ["Orc 1", "Orc 2"]),
        ("swing orc", ["Orc 1", "Orc 2"]),
        ("swing orc 3", ["Orc 1", "Orc 2"]),
        ("attack orc 1", ["Broadsword (swung)", "Broadsword (thrust)"]),
        ("aoa orc 1 sw", ["determined", "strong", "double", "feint"]),
        ("aod", ["dodge", "parry", "block", "double"]),
    ],
)
def test_anything_ambiguous_gets_the_choices(text, choices):
    assert sorted(refused(fight_of("brenna", "Orc 1", "Orc 2"), text).data["choices"]) == sorted(choices)


@pytest.mark.parametrize(
    ("hero", "text", "reason"),
    [
        ("ilse", "attack ork", "'ork' is no fighter, weapon or hit location. The nearest is 'Orc'."),
        ("ilse", "attack orc nekc", "'nekc' is no weapon or hit location. The nearest is 'neck'."),
        ("ilse", "attack orc with axe", "'axe' is no weapon or hit location."),
        ("ilse", "swing orc", "Ilse has no swing attack ready."),
        ("brenna", "swing orc 2", "Broadsword fires no shots."),
        ("brenna", "swing orc x0", "from 1 to 20 attacks"),
        ("brenna", "shoot orc", "Brenna has nothing to shoot."),
        ("brenna", "reload", "Brenna has nothing to reload."),
        ("brenna", "parry retreat", "Nobody is being attacked just now."),
        ("cole", "shoot orc", "many yards away is Orc? Add, say, 'at 10 yd'."),
        ("cole", "attack orc with knife", "Knife is not in hand."),
    ],
)
def test_a_refusal_says_why(hero, text, reason):
    assert reason in refused(fight_of(hero), text).data["plain"]


def test_getting_up_takes_two_turns():
    kneeling = knockdown.play(fight_of("ilse"), ["ilse is prone", "stand"])
    assert conditions(kneeling, "ilse") == ["kneeling"]
    assert conditions(knockdown.play(kneeling.fight, ["n", "n", "get up"]), "ilse") == []


def test_a_name_may_start_with_a_verb():
    played = knockdown.play(fight_of("cole", "Fire Imp"), ["fire imp is prone", "fire at fire imp 3 yd"])
    assert "Cole shoots at Fire Imp" in played.line


def test_no_jumble_of_words_is_an_internal_error():
    verbs, pick = GAMES["gurps"].tactics.VERBS, random.Random(1)
    words = re.findall(r"\S+", "orc 1 2 0 x3 3.5 yd at and with sw knife neck rapid strong cover skill shots +2 's")
    fights, accepted = [fight_of(hero, "Orc 1", "Orc 2") for hero in ("brenna", "cole", "ilse")], 0
    for _ in range(600):
        line = " ".join([pick.choice(verbs), *pick.choices([*words, *["orc 1"] * 8], k=pick.randrange(5))])
        try:
            accepted += bool(knockdown.play(pick.choice(fights), [line]))
        except knockdown.KnockdownError as error:
            if error.code == -32603:
                pytest.fail(line)
    assert accepted > 50


def test_a_change_of_posture_is_told_once_and_as_a_choice():
    sheet = {"name": "Ann", "hp_max": 10, "ht": 10}
    fight, lines = knockdown.play("gurps", [{"kind": "join", "combatant": sheet}, "start"]).fight, []
    for typed in ("lie down", "kneel", "stand"):
        result = knockdown.play(fight, [typed])
        fight = knockdown.play(result.fight, ["next"]).fight
        lines.append(result.line)
    assert lines == ["Ann lies down.", "Ann kneels.", "Ann stands up."]


@pytest.mark.parametrize(("typed", "injury"), [("8", 9), ("8(4)", 10), ("8 cr", 4), ("8 cut", 6)])
def test_damage_with_no_type_is_of_the_weapons_kind(typed, injury):
    axe = {"name": "Axe", "skill": 14, "damage": "2d(2) cut", "reach": "1"}
    fight = knockdown.play(
        "gurps", [join("ann", basic_speed=7, weapons=[axe]), join("bo", hp_max=30, dr=4), START]
    ).fight
    given = {"4.ann.attack": 10, "4.bo.defense": 14}
    played = knockdown.play(fight, [f"attack bo damage {typed}"], given=given, seed="1")
    assert ([wound["injury"] for wound in played.wounds], played.warnings) == ([injury], [])
