"""GURPS combat at the terminal: who is asked what, the views, the samples, and knockdown attack."""

import json
import re

import pytest
from click.testing import CliRunner

import knockdown
from knockdown.cli.attack import attack
from knockdown.cli.fight import fight
from knockdown.cli.hit import hit, odds
from knockdown.cli.samples import character_called, samples
from knockdown.fight.game import GAMES
from knockdown.fight.typed import example_of_add
from tests.cli.test_fight import _in_an_empty_folder, fighters, saved, script, typing  # noqa: F401 (fixtures)
from tests.support import ROOT, run_cli

CAST = ("add sample:ilse side heroes", "add sample:orc side foes", "start")
REDUCTION = "Injury Tolerance (Damage Reduction 2; not against iron or steel)"
HITS = "attack orc"  # with the seed that `script` uses


def choices(purpose="defense_choice"):
    return [roll.choice for entry in saved().entries for roll in entry.rolls if roll.purpose == purpose]


@pytest.mark.parametrize(
    ("typed", "choice"),
    [
        ("", "parry"),
        ("2", "parry+retreat"),
        ("parry retreat", "parry+retreat"),
        ("p r", "parry+retreat"),
        ("Dodge and retreat", "dodge+retreat"),
        ("parry with axe", "parry"),
        ("parry punch", "parry:Punch"),
        ("1 fev", "parry+feverish"),
        ("none", "none"),
    ],
)
def test_the_defender_is_asked(typing, typed, choice):  # noqa: F811
    shown = typing(*CAST, HITS, typed).stdout
    assert re.search(r"Ilse: Attack with Spear, \d+ against 15", shown)
    assert all(each in shown for each in ("1  Parry with Axe (9)", "Dodge (8)", "Dodge and retreat (11)"))
    assert choices() == [choice]


@pytest.mark.parametrize(
    ("typed", "reason"),
    [
        ("block", "Orc has no shield in hand."),
        ("n", "For no defense, type none."),
        ("retreat", "Which: Parry with Axe and retreat, "),
        ("99", "is not on offer"),
        ("attack ilse", "is not on offer"),
        ("auto elves", "No fighter or side is called 'elves'."),
    ],
)
def test_a_bad_defense_is_asked_again(typing, typed, reason):  # noqa: F811
    assert reason in typing(*CAST, HITS, typed, "dodge").stdout
    assert choices() == ["dodge"]


@pytest.mark.parametrize(
    ("before", "choice"),
    [("set orc style retreats", "dodge+retreat"), ("set orc style stands ground", "parry"), ("auto foes", "parry")],
)
def test_nobody_is_asked_for_one_left_to_the_rules(typing, before, choice):  # noqa: F811
    assert "Which defense" not in typing(*CAST, before, HITS).stdout
    assert choices() == [choice]


@pytest.mark.parametrize(
    "before", [["auto heroes"], ["auto all", "auto off"], ["set orc style retreats", "set orc style none"]]
)
def test_the_others_are_still_asked(typing, before):  # noqa: F811
    typing(*CAST, *before, HITS, "none")
    assert choices() == ["none"]


def test_auto_as_an_answer_lasts(typing):  # noqa: F811
    assert typing(*CAST, HITS, "auto", "undo", HITS).stdout.count("Which defense") == 1
    assert choices() == ["parry"]


@pytest.mark.parametrize(("lines", "choice"), [(["dodge retreat", "n"], "dodge+retreat"), (["n"], "parry")])
def test_a_script_answers_or_goes_on(lines, choice):
    script(*CAST, HITS, *lines)
    assert (choices(), saved().view().fight["acting"]) == ([choice], "orc")


def test_a_script_with_real_dice_may_skip_the_question():
    script(*CAST, HITS, "9", "5", flags="--ask")
    assert [roll.total or roll.choice for roll in saved().entries[-1].rolls] == [9, "parry", 5]


def test_a_scripts_impossible_defense_stops_it():
    assert "line 5: Orc has no shield in hand." in script(*CAST, HITS, "block", fails=True).stderr


def test_a_wait_and_a_rest_are_asked(typing):  # noqa: F811
    shown = typing(*CAST, "auto foes", "wait", "n", "attack ilse skill 3", "no", "set ilse hp 0", "n", "nothing").stdout
    assert "Ilse: Does Orc's attack set off the Wait?" in shown
    assert (choices("wait_trigger"), choices("do_nothing")) == (["no"], ["do_nothing"])


def test_a_second_defense_is_asked_knowing_how_the_first_went(typing):  # noqa: F811
    steps = ("dice real", "aoa double orc", "9", "dodge", "12", "2", "8", "none", "2")
    shown = typing(*CAST, *steps).stdout
    assert re.search(r"Orc: Dodge, 12 against 8.\nIlse: Damage, \d+.\nIlse: Attack with Spear, 8 against 15.\n", shown)


def test_the_gm_is_told_when_one_side_is_left(typing):  # noqa: F811
    before, _, after = typing(*CAST, "n", "orc flees", "end", "show").stdout.partition("Orc flees")
    assert ("Only one side" in before, after.count("Only one side"), "Over." in after) == (False, 1, True)


def test_the_status_has_what_a_gm_needs():
    lines = ("add sample:cole sample:brenna", "start", "n", "shoot brenna 2 shots 9 yd", "cole is kneeling", "show")
    shown = script(*lines).stdout.partition("> show")[2]
    assert all(each in shown for each in ("kneeling", "Dodge 7", "Holds Revolver", "Revolver: 4 shots left."))


def test_many_moves_fit_a_small_screen(monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")
    shown = script(*CAST, "add sample:wolf x3", "moves").stdout.partition("> moves\n")[2]
    count = len(saved().view().legal)
    assert count >= 28
    assert sorted(map(int, re.findall(r"  (\d+) +[A-Z]", shown))) == list(range(1, count + 1))
    assert len(shown.splitlines()) <= 23
    assert max(map(len, shown.splitlines())) < 80


@pytest.mark.parametrize("game", GAMES)
def test_the_suggested_fighters_can_start(game):
    assert knockdown.play(game, [example_of_add(GAMES[game]), "start"]).fight["round"] == 1


@pytest.mark.parametrize("name", samples())
def test_a_sample_is_ready_to_fight(name):
    joins = [{"kind": "join", "combatant": character_called(name)}] * 2
    played = knockdown.play("gurps", [*joins, "start"])
    assert played.warnings == []
    assert played.legal[0].command["attacks"][0]["weapon"] == character_called(name)["weapons"][0]["name"]


def test_an_unknown_sample_lists_the_others():
    assert "sample:orc and sample:wolf" in script("add sample:elf", fails=True).stderr


def exchange(*words):
    result = CliRunner().invoke(attack, [*words, "--seed", "a"], catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result


def test_one_exchange_with_its_working():
    rolls = [f"--roll={each}" for each in ("attack=9", "defense=12", "damage=7", "knockdown=8", "death=3")]
    result = exchange("sample:brenna", "sample:orc", "--at", "neck", "--defense", "dodge retreat", *rolls)
    assert "skill 15 -5 (neck) = 10. Rolled 9. [B" in result.stdout
    assert "(12 against 11), takes 14 injury to the neck (HP 13 to -1)" in result.stdout
    assert result.stderr == "Warning: --roll death was not needed.\n"


def test_a_shield_bash_has_to_be_asked_for(tmp_path):
    sheet = character_called("sample:brenna")
    sheet["weapons"][1] = {"name": "Shield", "mode": "bash", "skill": 14, "damage": "1d cr", "reach": 1}
    (tmp_path / "b.json").write_text(json.dumps(sheet))
    assert "with Broadsword" in exchange("b.json", "sample:orc").stdout
    assert "with Shield" in exchange("b.json", "sample:orc", "--weapon", "shield").stdout
    shown = script("add b.json", "add sample:orc", "start", "attack", "undo", "attack bash").stdout
    assert re.findall(r"Brenna attacks Orc with (\w+)", shown)[::2] == ["Broadsword", "Shield"]


def test_a_named_weapon_is_put_in_hand(tmp_path):
    sheet = character_called("sample:brenna")
    sheet["weapons"].append({"name": "Mace", "skill": 14, "damage": "2d cr", "reach": 1})
    (tmp_path / "b.json").write_text(json.dumps({**sheet, "held": [{"name": "Broadsword"}]}))
    assert "Brenna attacks Orc with Mace" in exchange("b.json", "sample:orc", "--weapon", "mace").stdout


def test_the_slower_may_attack_and_flags_reach_the_roll():
    flags = ("--distance=10", "--shots=2", "--maneuver=determined", "--modifier=-2", "--json")
    result = json.loads(exchange("sample:bandit", "sample:ilse", *flags).stdout)
    roll = result["rolls"][0]
    assert (roll["who"], roll["base"], roll["target"]) == ("attacker", 12, 12 - 4 + 4 + 1 - 2)


@pytest.mark.parametrize(
    ("words", "reason"),
    [
        ("sample:cole sample:orc", "a ranged attack needs --distance"),
        ("sample:cole missing.gcs", "missing.gcs: No such file"),
        ("- -", "only one of the two"),
        ("sample:ilse sample:orc --roll atack=3", "'attack'"),
        ("sample:ilse sample:orc --defense duck", "--defense is dodge, parry, block or none"),
    ],
)
def test_an_exchange_that_cannot_be(words, reason):
    result = run_cli("attack", *words.split())
    assert (bool(result.returncode), len(result.stderr.splitlines())) == (True, 1)
    assert reason in result.stderr


def test_the_readmes_fight(monkeypatch):
    monkeypatch.setenv("COLUMNS", "120")
    command, output = re.search(
        r"\$ knockdown fight (.*?)\n(.*?)```", (ROOT / "README.md").read_text("utf-8"), re.S
    ).groups()
    typed = re.findall(r"^(?:> |.*stops asking\) )(.+)", output, re.MULTILINE)
    assert CliRunner().invoke(fight, command.split(), "\n".join(typed)).output == output
    foes = [each for each in fighters(command.split()[0]).values() if each["side"] == "foes"]
    assert [each["effects"]["can_act"] for each in foes] == [False, False]


def test_a_scripts_defense_is_passed_over_after_a_miss():
    shown = script(*CAST, "attack orc skill 3", "parry retreat", "n").stdout
    assert "misses" in shown
    assert "No defense was asked for" in shown
    assert saved().view().fight["acting"] == "orc"


def test_another_games_move_is_not_blamed_on_the_name():
    assert "'steps in' is no move in GURPS" in script(*CAST, "orc steps in", fails=True).stderr


@pytest.mark.parametrize(
    ("flags", "injury"),
    [
        (["18 cr ex", "--blast", "2yd"], 3),
        (["20 cr", "--dr", "20", "--flexible"], 4),
        (["10(2) pi", "--dr", "8", "--hardened", "1"], 2),
        (["10 cr", "--cover-dr", "3", "--half-range"], 2),
        (["sw cr", "--attacker-st", "13", "--roll", "damage=11"], 11),
        (["6 imp", "--trait", "Injury Tolerance (Unliving)"], 6),
        (["6 imp", "--trait", "Injury Tolerance (Unliving)", "--ignore-trait", "Injury Tolerance (Unliving)"], 12),
        (["8 cr", "--trait", REDUCTION, "--tag", "iron"], 8),
        (["8 cr", "--trait", REDUCTION, "--tag", "wood"], 4),
    ],
)
def test_the_flags_of_hit(flags, injury):
    result = CliRunner().invoke(hit, ["--hp", "30", "--ht", "12", "--json", *flags])
    assert json.loads(result.stdout)["wounds"][0]["injury"] == injury


@pytest.mark.parametrize(
    ("command", "words"),
    [(hit, ["sample:orc", "4"]), (odds, ["sample:orc", "4"]), (attack, ["sample:ilse", "sample:orc"])],
)
def test_at_given_twice_warns(command, words):
    result = CliRunner().invoke(command, [*words, "--at", "arm", "--at", "neck"])
    assert (result.exit_code, "Only the last counts: neck" in result.stderr) == (0, True)
