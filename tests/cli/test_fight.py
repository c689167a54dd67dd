"""knockdown fight: scripts, the file, real dice and corrections."""

import errno
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest
from click.testing import CliRunner

from knockdown import SavedFight
from knockdown.cli.fight import asked, command, fight
from knockdown.cli.fight.store import FightFile
from knockdown.cli.fight.verbs import HELP
from knockdown.fight.game import GAMES
from knockdown.fight.typed import TYPED
from tests.support import KNOCKDOWN, ROOT, run_cli

OGRE = ROOT / "tests/sheets/fixtures/ogre-v5.gcs"
ORC = "add Orc hp 12 ht 11 dx 10"
FILE = Path("f.json")


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def script(*lines, flags="", data=None, fails=False):
    result = CliRunner().invoke(
        fight, [str(FILE), "--seed", "a", *flags.split()], data or "\n".join(lines), catch_exceptions=False
    )
    assert bool(result.exit_code) == fails, result.output
    return result


@pytest.fixture
def typing(monkeypatch):
    """Plays as a person would. A step may be an exception to raise, or something that happens meanwhile."""

    def run(*steps, **options):
        steps = iter(steps)

        def line(*prompt):
            step = next(steps, None)
            if step is KeyboardInterrupt:
                raise KeyboardInterrupt
            if callable(step):
                step()
                return line(*prompt)
            if len(prompt) == 2:
                print(prompt[0])
            return step

        monkeypatch.setattr(
            command, "_console", lambda: SimpleNamespace(is_interactive=True, command=line, answer=line)
        )
        return script(**options)

    return run


def saved(path=FILE):
    return SavedFight.load(Path(path).read_bytes())


def fighters(path=FILE):
    return {each["name"]: each for each in saved(path).view().fight["fighters"].values()}


def orc(path=FILE):
    return fighters(path)["Orc"]["combatant"]


def totals(entry=-1):
    return {roll.purpose: roll.total for roll in saved().entries[entry].rolls}


@pytest.mark.parametrize(
    ("game", "lines"),
    [
        ("gurps", ["add Big Orc x2 hp 12 ht 11", "start", "hit big orc 2 3d cut at left arm", "next"]),
        ("traveller", ["add Big Orc x2 str 7 dex 7 end 7", "start", "hit big orc 2 3D elbow", "next"]),
        ("d6", ["add Big Orc x2 con 2D perception 3D", "start", "attack skill 9D damage 7D at near arm", "next"]),
    ],
)
def test_a_whole_fight_shows_no_id_key_or_path(game, lines):
    out = script(*lines, "show", "show all", "moves", "why 2", "luck 3 roll 1", "end", "log", flags=f"--game {game}")
    assert len(saved().entries) == 5
    assert all(f"> {line}\n" in out.stdout for line in lines)
    assert all(entry.line in out.stdout for entry in saved().entries)
    assert saved().entries[1].steps
    assert all(f"{step.text} [" in out.stdout for step in saved().entries[1].steps)
    assert not re.search(r"big-orc|\w_\w|\w\[\d", out.output)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"])
@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_a_script_however_it_was_saved(encoding, end):
    lines = ["", "# the cast", "add Zoë #2 hp 12 ht 11  # late", "", "hit zoe 3 injury", "hit bob 3", "start"]
    result = script(data=end.join(lines).encode(encoding), fails=True)
    assert "line 6: Nobody is called 'bob'" in result.stderr
    assert (fighters()["Zoë #2"]["combatant"]["hp"], len(saved().entries)) == (9, 2)


def test_a_bad_line_is_one_line_and_a_failure():
    result = run_cli("fight", FILE, input=f"{ORC}\nshw\nstart\n")
    assert (result.returncode, result.stderr) == (
        1,
        "knockdown: line 2: 'shw' is no command or name. The nearest is 'show'.\n",
    )
    assert len(saved().entries) == 1


def test_a_move_that_was_shown_survives_a_kill():
    with subprocess.Popen([*KNOCKDOWN, "fight", FILE], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        process.stdin.write(f"{ORC}\n".encode())
        process.stdin.flush()
        assert b"Orc joins" in process.stdout.readline() + process.stdout.readline()
        process.kill()
    assert orc()["hp"] == 12


def test_other_commands_do_not_load_the_prompt():
    subprocess.run(
        [sys.executable, "-c", "import sys, knockdown.cli; sys.exit('prompt_toolkit' in sys.modules)"], check=True
    )


def test_adding_files():
    Path("my foes").mkdir()
    for name in ("my foes/big one.gcs", "my foes/[b].gcs"):
        shutil.copy(OGRE, name)
    script(
        "add my foes/big one.gcs x2 as Grunt side foes",
        'add "my foes/[b].gcs" as Boss hp 40',
        "add my foes/*.gcs as Extra",
        "add 2x my foes/big one.gcs as Late",
    )
    assert list(fighters()) == ["Grunt 1", "Grunt 2", "Boss", "Extra", "Extra 2", "Late 1", "Late 2"]
    assert (fighters()["Grunt 2"]["side"], fighters()["Boss"]["combatant"]["hp_max"]) == ("foes", 40)
    missing = script("add my foes/big onr.gcs x2", fails=True)
    assert "no file 'my foes/big onr.gcs'. The nearest is 'big one.gcs'" in missing.stderr


def test_copies_share_a_warning_and_it_is_shown_once():
    result = script("add Orc x3 hp 9 ht 9", "stun all mental", "stun all mental")
    assert result.stderr.count("IQ is not known") == 1
    assert "Orc 1, Orc 2 and Orc 3: IQ" in result.stderr


def test_names_cannot_move_the_cursor():
    FILE.write_bytes(with_one({"name": "Orc\x1b[2J\nhi", "hp_max": 9, "ht": 9}))
    out = CliRunner().invoke(fight, [str(FILE)], "start\nshow\nshow orc\nlog\nwhy", color=True).stdout
    assert "Orc [2J hi" in out
    assert "\x1b[2J" not in out


def with_one(combatant):
    log = SavedFight("gurps")
    log.play({"kind": "join", "combatant": combatant})
    return log.dump()


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (OGRE.read_bytes(), "a character, not a saved fight"),
        (b'{"a": 1}', "not a saved fight"),
        (with_one({"hp_max": 9, "ht": 9})[:-9], "JSON"),
        (b'{"knockdown": "fight", "format": 2, "game": "gurps", "entries": [1]}', "damaged"),
        (b'{"knockdown": "fight", "format": 99}', "newer Knockdown"),
        (with_one({"hp_max": 9, "ht": 9}).replace(b'"ht":9', b'"ht":NaN'), "damaged"),
        (b"%PDF-1.4", "a PDF"),
    ],
    ids=range(7),
)
def test_another_kind_of_file_is_named_and_left_alone(data, cause):
    FILE.write_bytes(data)
    assert cause in script(ORC, fails=True).stderr
    assert FILE.read_bytes() == data


def test_the_pages_file_is_kept_before_it_is_replaced():
    old = (ROOT / "tests/compatibility/format-1/fight.json").read_bytes()
    FILE.write_bytes(old)
    assert "Hjalmarr" in script("show").stdout
    assert ([*Path().iterdir()], FILE.read_bytes()) == ([FILE], old)
    script("heal hjalmarr 1", "heal hjalmarr 1")
    assert sorted(path.name for path in Path().iterdir()) == ["f.format-1.json", "f.json"]
    assert Path("f.format-1.json").read_bytes() == old
    assert fighters()["Hjalmarr"]["combatant"]["hp"] == 10


def test_the_game_and_house_rules_stay_with_the_file():
    assert "bleeding" in script(flags="--option bleding=true", fails=True).stderr.lower()
    assert not FILE.exists()
    script(ORC)
    script(flags="--option bleeding=true")
    assert saved().view().fight["options"] == {"bleeding": True}
    assert "is a GURPS fight" in script(flags="--game d6", fails=True).stderr


def test_a_failed_save_loses_nothing(typing, monkeypatch, tmp_path):
    def fill_the_disk():
        def refuse(*_):
            raise OSError(errno.ENOSPC, "No space left on device")

        monkeypatch.setattr(Path, "replace", refuse)

    result = typing(ORC, fill_the_disk, "hit orc 2 injury", "hit orc 1 injury", "quit", fails=True)
    assert result.stdout.count("Not saved: f.json: No space left on device.") == 2
    assert "f.rescued.json" in result.stderr
    assert (orc()["hp"], orc("f.rescued.json")["hp"]) == (12, 9)
    assert sorted(path.name for path in tmp_path.iterdir()) == ["f.json", "f.rescued.json"]


def elsewhere():
    other = FightFile(FILE)
    log = other.load()
    log.play("heal orc 1", "add Ann hp 9 ht 9")
    other.save(log)


def test_another_terminals_move_is_read_first(typing):
    result = typing(ORC, elsewhere, "hit orc 1 injury", "hit orc 2 injury")
    assert "Not done: f.json was changed elsewhere" in result.stdout
    assert (orc()["hp"], list(fighters())) == (10, ["Orc", "Ann"])


def test_another_terminals_move_during_a_roll_is_not_overwritten(typing):
    result = typing(ORC, "hit orc 7 injury", elsewhere, "9", "save mine.json", flags="--ask")
    assert "Not saved: f.json was changed elsewhere" in result.stdout
    assert (list(fighters()), orc()["hp"], orc("mine.json")["hp"]) == (["Orc", "Ann"], 12, 5)


def test_a_draft_left_by_a_crash_is_cleared():
    Path(".f.json.saving").write_text("{")
    os.utime(".f.json.saving", (0, 0))
    script(ORC)
    assert [*Path().iterdir()] == [FILE]


def test_a_script_answers_from_its_next_lines():
    script(ORC, "hit orc 2d cr at face", "3 4", "# Orc's roll", "5", flags="--ask")
    assert totals() == {"damage": 7, "knockdown": 5}
    assert "line 2: Orc, Damage: 13 is not possible" in script("hit orc 2d", "13", flags="--ask", fails=True).stderr
    assert "unanswered: Damage for Orc" in script("hit orc 2d", flags="--ask", fails=True).stderr


def test_enter_throws_one_roll_and_a_bad_answer_asks_again(typing):
    result = typing(ORC, "hit orc 1d+6 imp", "", "99", "soon", "1 " * 999, "17", flags="--ask")
    assert result.stdout.count("Knockdown for Orc: roll") == 4
    assert ".orc." not in result.output
    thrown = SavedFight("gurps")
    thrown.play(ORC, "hit orc 1d+6 imp", seed="a", given={"2.orc.knockdown": 17})
    assert saved().entries[1].rolls == thrown.entries[1].rolls


def test_ctrl_c_abandons_only_the_move(typing):
    result = typing(ORC, "hit orc 7 injury", KeyboardInterrupt, KeyboardInterrupt, "hit orc 1 injury", flags="--ask")
    assert result.stdout.count("abandoned") == 1
    assert orc()["hp"] == 11


def test_only_some_throw_their_own_dice():
    cast = ["add Trooper con 2D perception 1D", "start", "add Dash con 3D perception 4D", "20"]
    blows = ["hit trooper 1D torso", "dice thrown", "hit dash 1D torso", "dice trooper", "hit trooper 9 torso", "7"]
    out = script(*cast, *blows, flags="--game d6 --ask-for dash").stdout
    assert re.findall(r"for (\w+): roll", out) == ["Dash", "Trooper"]
    assert 20 in totals(2).values()


def test_a_person_is_asked_the_referees_questions(typing):
    def ruling():
        return next(roll.choice for roll in saved().entries[-1].rolls if roll.purpose == "amputation")

    script("add Thug str 7 dex 7 end 7", "hit thug 15 elbow", flags="--game traveller")
    assert ruling() == "no"
    assert typing("undo", "hit thug 15 elbow", "maybe", "y").stdout.count("(no or yes;") == 2
    assert ruling() == "yes"


@pytest.mark.parametrize(
    ("typed", "answer"),
    [
        ("Dodge", "dodge"),
        ("dod", "dodge"),
        ("2", "parry:Axe"),
        ("parry axe", "parry:Axe"),
        ("parry retreat", "parry+retreat"),
    ],
)
def test_a_choice_is_typed(typed, answer):
    options = [
        SimpleNamespace(id="dodge", label="Dodge", score=9),
        SimpleNamespace(id="parry:Axe", label="Axe", score=10),
    ]
    assert asked.answer(SimpleNamespace(dice=None, choices=["dodge", "parry"], options=options), typed) == answer


def test_a_move_by_its_number():
    log = SavedFight("d6")
    dash = {
        "name": "Dash",
        "con": "3D",
        "perception": "20D",
        "weapons": [{"name": "Gun", "skill": "6D", "damage": "5D"}],
    }
    log.play({"kind": "join", "combatant": dash}, "add Trooper x2 con 2D perception 1D", "start", seed="a")
    FILE.write_bytes(log.dump())
    result = script("moves", "show dash", "1", fails=True)
    assert "1  Attack with Gun (6D)" in result.stdout
    assert re.search(r"whom: Trooper \d or Trooper \d", result.stdout)
    assert "Gun: Skill 6D, Damage 5D" in result.stdout
    assert "say whom" in result.stderr
    script("1 trooper 2")
    assert saved().entries[-1].commands[0]["target"] == "trooper-2"


def test_corrections():
    script(ORC, "hit orc 7 injury", "heal orc 1", "amend 2 knockdown 12")
    assert "stunned" in orc()["conditions"]
    script("set orc ht 13")
    assert "stunned" in orc()["conditions"]
    script("correct orc ht 13")
    assert "stunned" not in orc()["conditions"]
    script("amend 2 hit orc 3 injury")
    assert orc()["hp"] == 10
    assert "[removed]" in script("remove entry 3", "log").stdout
    assert orc()["hp"] == 9
    script("undo", "undo", "redo")
    assert orc()["hp"] == 10
    assert "Say `remove entry 2`" in script("remove 2", fails=True).stderr


def test_a_roll_that_several_made_needs_a_name():
    script("add Orc x2 hp 12 ht 11", "hit all 7 injury")
    refusal = script("amend knockdown 4", fails=True).stderr
    assert "roll 1 (Knockdown for Orc 1) or roll 2 (Knockdown for Orc 2)" in refusal
    script("amend orc 2 knockdown 4", "amend 2 roll 1 6 6 5")
    assert [roll.total for roll in saved().entries[1].rolls] == [17, 4]


def test_luck_throws_new_dice_even_with_a_seed():
    script(ORC, "hit orc 7 injury")
    out = script(*["luck"] * 5).stdout
    assert len(set(re.findall(r"now \d+ \((.*?)\)", out))) > 2


def test_carrying_on():
    Path("taken.json").write_text("mine")
    result = script(ORC, "hit orc 2 injury", "carry next one.json", "hit orc 1 injury", "carry taken.json", fails=True)
    assert (orc()["hp"], orc("next one.json")["hp"]) == (10, 9)
    assert "taken.json exists already" in result.stderr
    assert Path("taken.json").read_text() == "mine"


def test_the_manual_lists_every_command():
    manual = (ROOT / "docs/table.md").read_text("utf-8")
    rows = [f"| `{form}` | {does}. |" for form, does in {**TYPED, **HELP}.items()]
    for game in GAMES.values():
        rows += [f"| `{form}` | {game.description.label}: {does}. |" for form, does in game.tactics.TYPED.items()]
    assert [row for row in rows if row not in manual] == []
