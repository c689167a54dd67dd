"""What is shown of a fighter, the check on a saved sheet, and what passing time says."""

import gzip
import json
from base64 import b64encode

import pytest

import knockdown
from knockdown.fight.cards import readings
from knockdown.fight.game import GAMES
from knockdown.rpc.dispatch import answer
from knockdown.rpc.limits import MAX_FILE_BYTES
from tests.fight.table import NEXT, SHEETS, START, edit, hit, join, refused, trio
from tests.sheets.samples import SHARED

REVOLVER = {"name": "Revolver", "skill": 15, "damage": "1d-4 pi", "range": "120/1300", "rof": 3, "shots": "6(3i)"}
AXE = {"name": "Axe", "skill": 13, "damage": "1d+4 cut", "parry": "9U"}
BLASTER = SHEETS["d6"]["weapons"][0]


def call(method, **params):
    """Its result, or the refusal as a player reads it."""
    reply = json.loads(answer(json.dumps({"jsonrpc": "2.0", "id": 1, "method": method, "params": params})))
    return reply["error"]["data"]["plain"] if "error" in reply else reply["result"]


def tags(result, who):
    return result.fight["fighters"][who].get("tags", [])


def test_a_stunned_fighter_at_0_hp_is_told_why_they_do_nothing_and_what_is_left_of_a_defense():
    down = edit("bo", combatant={"hp": 0}, add=["stunned", "prone"])
    result = knockdown.play("gurps", [join("ann", basic_speed=7), join("bo", dodge=8), START, down, NEXT])
    assert "Bo is stunned and does nothing, so needs no roll" in result.line
    assert (result.fight["fighters"]["bo"]["effects"]["dodge"], tags(result, "bo")) == (
        -3,
        ["Defends only on a 3 or 4"],
    )


def test_a_card_says_why_the_defenses_are_low_just_after_a_stun():
    dazed = [join("ann", basic_speed=7, dodge=9), join("bo"), START, edit("ann", add=["stunned"]), NEXT, NEXT]
    fight = knockdown.play("gurps", dazed, given={"5.ann.stun_recovery": 15}).fight
    result = knockdown.play(fight, [NEXT], given={"7.ann.stun_recovery": 5})
    assert "Just recovered: defends at -4" in tags(result, "ann")


def test_a_gurps_card_has_shock_the_maneuver_and_the_shots_left():
    result = knockdown.play("gurps", [join("ann", basic_speed=7, weapons=[REVOLVER]), join("bo", hp_max=30), START])
    assert tags(result, "ann") == ["Revolver: 6 shots"]
    shot = {"target": "bo", "shots": 2, "distance": 5}
    fire = {"kind": "act", "maneuver": "all_out_attack", "option": "determined", "attacks": [shot]}
    result = knockdown.play(result.fight, [fire, NEXT, hit("ann", injury=2)], given={"4.ann.attack": 15})
    assert tags(result, "ann") == ["Shock -2", "All-Out Attack (Determined)", "Revolver: 4 shots"]
    result = knockdown.play(result.fight, [NEXT, {"kind": "act", "maneuver": "move", "drop": "Revolver"}])
    assert tags(result, "ann") == ["Shock -2", "Move", "Revolver: dropped"]
    assert tags(knockdown.play(result.fight, [edit("ann", add=["unconscious"])]), "ann") == []


def test_a_d6_card_has_the_defense_less_the_wounds_and_who_holds():
    start = {"kind": "start", "order": ["ann", "bo"]}
    hold = {"kind": "act", "action": "hold"}
    result = knockdown.play("d6", [join("ann", "d6"), join("bo", "d6", level="wounded"), start, hold])
    assert (tags(result, "ann"), tags(result, "bo")) == (["Dodge 3D", "Holding"], ["-1D", "Dodge 2D"])


def test_someone_who_never_tires_shows_no_fp():
    skeleton = {"hp": 9, "hp_max": 9, "ht": 12, "fp_max": 0}
    assert list(readings(GAMES["gurps"].description, skeleton)) == [("HP", "9/9"), ("HT", "12")]


@pytest.mark.parametrize(
    ("game", "sheet", "sections"),
    [
        (
            "gurps",
            {"weapons": [AXE], "dr": {"torso": 2, "arm": 2}, "skills": {"Axe": 13}, "traits": [{"name": "Fit"}]},
            {
                "Attributes": [["HT", "10"], ["ST", "10"], ["DX", "10"]],
                "Weapons": [["Axe", "Skill 13, Damage 1d+4 cut, Parry 9U"]],
                "In hand": [["Axe", ""]],
                "Armor": [["DR 2", "torso, arm"]],
                "Skills": [["Axe", "13"]],
                "Traits": [["Fit", ""]],
            },
        ),
        (
            "d6",
            {"armor": [{"physical": "2D", "energy": "1D", "covers": ["torso"]}]},
            {
                "Attributes": [["CON", "3D"], ["Perception", "3D"], ["Dodge", "3D"]],
                "Weapons": [["Blaster", "Skill 5D, Damage 4D"]],
                "Armor": [["Torso", "2D physical, 1D energy"]],
            },
        ),
        ("traveller", {"armor": {"rigid": 2, "laser": 1}}, {"Armor": [["All over", "2 rigid, 1 against lasers"]]}),
    ],
)
def test_a_sheet_is_laid_out_in_words(game, sheet, sections):
    shown = call("character.show", ruleset=game, combatant=SHEETS[game] | sheet)
    assert {each["title"]: each["rows"] for each in shown["sections"]} == sections


NEVER_SAVED = [
    ("d6", {"perception": "three"}, "Perception: cannot read 'three' as a die code"),
    ("d6", {"tactics": "2X"}, "Tactics: cannot read"),
    ("d6", {"stamina": "0D"}, "Stamina or willpower: '0D' is not between"),
    ("d6", {"dodge": "good"}, "Dodge: cannot read"),
    ("d6", {"parry": "4"}, "Parry: cannot read"),
    ("d6", {"armor": "thick"}, "Armor: cannot read"),
    ("d6", {"armor": {"energy": "lots"}}, "Armor, Energy: cannot read"),
    ("d6", {"armor": [{"physical": "1D", "covers": ["tail"]}]}, "Armor, Covers: unknown location"),
    ("d6", {"weapons": [BLASTER | {"skill": "5"}]}, "Weapons, Blaster, Skill: cannot read"),
    ("d6", {"weapons": [BLASTER | {"damage": "14"}]}, "Weapons, Blaster, Damage: cannot read"),
    ("d6", {"weapons": [BLASTER | {"type": "psychic"}]}, "Weapons, Blaster, Type: unknown"),
    ("d6", {"weapons": [BLASTER | {"ranges": {"long": 5, "short": 9}}]}, "Weapons, Blaster, Ranges: each band"),
    ("traveller", {"armor": {"rigid": 1, "covers": [17]}}, "Armor: it covers 17"),
    ("gurps", {"dr": {"torso": 2, "elbow pad": 1}}, "DR, elbow pad: unknown location"),
    ("gurps", {"armor": [{"name": "Mail", "dr": 4, "locations": ["cape"]}]}, "Armor, Mail, Locations: unknown"),
]


@pytest.mark.parametrize(("game", "sheet", "problem"), NEVER_SAVED)
def test_a_sheet_that_would_fail_in_mid_fight_is_refused_when_saved(game, sheet, problem):
    assert call("character.check", ruleset=game, combatant=SHEETS[game] | sheet).startswith(problem)
    assert refused(game, join("ann", game, **sheet)).data["plain"].startswith(f"Ann, {problem}")
    saved = knockdown.SavedFight(game)
    fight = saved.play(join("ann", game)).fight
    assert refused(fight, edit("ann", combatant=sheet)).data["plain"].startswith(f"Ann, {problem}")
    with pytest.raises(knockdown.KnockdownError) as caught:
        saved.correct("ann", sheet)
    assert problem in caught.value.data["plain"]


@pytest.mark.parametrize(
    ("change", "problem"),
    [
        ({"damage": "lots"}, "Damage: cannot read 'lots'. Write it like '1d+2 cut'"),
        ({"damage": None}, "Damage: missing."),
        ({"damage": "sw+2 cut"}, "Damage: 'sw+2 cut' needs an ST."),
        ({"skill": None}, "Skill: missing."),
        ({"skill": "good"}, "Skill: 'good' is neither a level nor a skill"),
        ({"parry": "yes"}, "Parry: cannot read 'yes'."),
        ({"range": "far"}, "Range: cannot read 'far'."),
        ({"range": "x15/x20"}, "Range: 'x15/x20' needs an ST."),
    ],
)
def test_an_unusable_weapon_is_refused_when_typed_and_kept_from_a_file(change, problem):
    bare = {"name": "Orc", "hp_max": 12, "ht": 11}
    armed = bare | {"weapons": [AXE | change]}
    assert call("character.check", ruleset="gurps", combatant=armed).startswith(f"Weapons, Axe, {problem}")
    fight = knockdown.play("gurps", [{"kind": "join", "combatant": sheet} for sheet in (bare, armed)]).fight
    assert problem in refused(fight, edit("orc", combatant={"weapons": armed["weapons"]})).data["plain"]
    moved_down = {"weapons": [REVOLVER, *armed["weapons"]]}
    assert "sections" in call("character.check", ruleset="gurps", combatant=armed | moved_down, before=armed)
    assert knockdown.play(fight, [edit(fight["order"][1], combatant=moved_down)]).line == "Orc 2: Weapons changed."


def test_a_typed_d6_sheet_needs_what_initiative_rolls():
    assert call("character.check", ruleset="d6", combatant={"con": "3D"}).startswith("Perception: missing.")


def test_a_bad_code_in_an_old_saved_fight_outlasts_a_correction():
    log = call("log.play", ruleset="d6", commands=[join("ann", "d6"), join("bo", "d6", dodge="7D+2")])["log"]
    old = json.loads(json.dumps(log).replace("7D+2", "good"))
    corrected = call("log.correct", log=old, who="ann", combatant={"con": "4D"})
    assert corrected["fight"]["fighters"]["bo"]["combatant"]["dodge"] == "good"


def test_time_for_everyone_is_told_once_with_only_what_came_of_it():
    fight = knockdown.play("gurps", trio(fp=5)[:3]).fight
    rest = {"kind": "apply", "events": [{"kind": "time", "seconds": 1800, "rest": True}]}
    result = knockdown.play(fight, [rest])
    assert result.line == "Everyone rests for 30 minutes. Cy regains 3 FP (FP 5 to 8)."
    wait = {"kind": "apply", "who": ["ann", "bo"], "events": [{"kind": "time", "seconds": 2 * 86400}]}
    assert knockdown.play(fight, [wait]).line == "Ann and Bo wait 2 days. Nothing changes for anyone."


@pytest.mark.parametrize(
    ("total", "line"),
    [(9, "Ann is given first aid (9 against 12) and regains"), (13, "Ann's first aid fails (13 against 12).")],
)
def test_first_aid_shows_its_roll(total, line):
    aid = {"kind": "apply", "events": [{"kind": "first_aid", "skill": 12, "tl": 3}]}
    assert line in knockdown.play("gurps", [join("ann", hp=5), aid], given={"2.ann.medic": total}).line


@pytest.mark.parametrize("game", SHEETS)
def test_each_sample_passes_the_check_and_the_sample_fight_is_under_way(game):
    samples = call("character.samples", ruleset=game)
    assert len(samples["characters"]) >= 3
    assert all("sections" in call("character.check", ruleset=game, combatant=each) for each in samples["characters"])
    fight = knockdown.play(game, samples["fight"]["commands"]).fight
    assert fight["acting"]
    assert {each["side"] for each in fight["fighters"].values()} == {"heroes", "foes"}


def test_a_file_gives_all_its_characters_and_one_that_is_damaged_costs_no_other():
    def actor(name, hp):
        return {"name": name, "system": {"HP": {"value": hp, "max": hp}, "attributes": {"HT": {"value": 11}}}}

    packed = b64encode(gzip.compress(json.dumps([actor("Orc", 12), actor("Ghost", "none")]).encode())).decode()
    orc, ghost = call("character.load", ruleset="gurps", base64=packed, gzip=True)["characters"]
    assert (orc["name"], orc["combatant"]["hp_max"], ghost["name"]) == ("Orc", 12, "Ghost")
    assert "HP" in ghost["problem"]
    assert "not a whole gzip file" in call("character.load", ruleset="gurps", base64=packed[:40], gzip=True)
    huge = b64encode(gzip.compress(b" " * (MAX_FILE_BYTES + 1))).decode()
    assert "over the limit" in call("character.load", ruleset="gurps", base64=huge, gzip=True)


def test_a_combatant_of_our_own_loads_in_its_game_only():
    text = json.dumps({"name": "Dash", **SHEETS["d6"]})
    assert call("character.load", ruleset="d6", text=text)["characters"][0]["combatant"]["con"] == "3D"
    assert "a D6 character, not a GURPS one" in call("character.load", ruleset="gurps", text=text)
    assert "Knockdown's own JSON" in call("character.load", ruleset="d6", text="<character/>")


@pytest.mark.parametrize("file", sorted(SHARED.glob("g*")), ids=lambda file: file.name)
def test_a_real_character_joins_and_has_a_sheet(file):
    packed = b64encode(gzip.compress(file.read_bytes())).decode()
    (found,) = call("character.load", ruleset="gurps", base64=packed, gzip=True)["characters"]
    joined = knockdown.play("gurps", [{"kind": "join", "who": "it", "combatant": found["combatant"]}])
    shown = call("character.show", ruleset="gurps", combatant=joined.fight["fighters"]["it"]["combatant"])
    assert shown["sections"][0]["title"] == "Attributes"


def test_a_copy_is_unhurt_and_holds_what_the_fallen_dropped():
    held = [{"name": "Axe", "hand": "right"}, {"name": "Targe", "kind": "buckler", "hand": "left"}]
    orc = join("orc", weapons=[AXE, REVOLVER], held=held, db=1, block=9)
    fallen = knockdown.play("gurps", [orc, hit("orc", injury=8)], given={"2.orc.knockdown": 12}).fight["fighters"][
        "orc"
    ]
    assert (fallen["combatant"]["held"], fallen["tags"][-1]) == ([], "Axe: dropped")
    copy = call("character.show", ruleset="gurps", combatant=fallen["combatant"])["unhurt"]
    assert [item["name"] for item in copy.pop("held")] == ["Axe", "Shield"]
    assert copy == {name: value for name, value in orc["combatant"].items() if name != "held"}


@pytest.mark.parametrize(("weapons", "held"), [([AXE | {"name": "Cleaver"}, REVOLVER], ["Cleaver"]), ([REVOLVER], [])])
def test_what_is_in_hand_follows_a_weapon_that_is_renamed_or_struck_off(weapons, held):
    orc = join("orc", weapons=[AXE, REVOLVER], held=[{"name": "Axe"}])
    edited = knockdown.play("gurps", [orc, edit("orc", combatant={"weapons": weapons})]).fight["fighters"]["orc"]
    assert [item["name"] for item in edited["combatant"]["held"]] == held


def test_shock_that_comes_and_goes_in_one_event_is_told_once():
    ablaze = {"hp_max": 30, "ht": 12, "conditions": ["on_fire", "ablaze"]}
    result = knockdown.resolve("gurps", ablaze, [{"kind": "turn_end"}], given={"0.fire": 4})
    assert ("takes 4 injury" in result.line, result.line.count("shock")) == (True, 1)
