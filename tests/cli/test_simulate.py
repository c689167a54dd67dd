"""`knockdown simulate`"""

import json
import os
import signal
import subprocess
import sys
import time
from functools import partial

import psutil
import pytest
from click.testing import CliRunner

import knockdown
from knockdown.cli import knockdown as command
from knockdown.sheets.samples import sample_fight, sample_file
from tests.support import KNOCKDOWN, ROOT, run_cli

DUEL = ("sample:brenna", "--vs", "sample:orc", "x2")


def simulate(*args, fails=False):
    result = CliRunner().invoke(command, ["simulate", "--cores", "1", "--seed", "a", *map(str, args)])
    assert bool(result.exit_code) == fails, result.output
    return result.output + str(result.exception or "") if fails else result.stdout


def test_any_number_of_cores_gives_what_the_method_gives(tmp_path):
    for name in ("brenna", "cole", "orc"):
        (tmp_path / f"{name}.json").write_bytes(sample_file(name))
    sides = (tmp_path / "[bc]*.json", "--vs", tmp_path / "orc.json", "x2", "sample:wolf")
    found = json.loads(run_cli("simulate", *sides, "--runs", 35, "--seed", "a", "--cores", 2, "--json").stdout)
    fight = json.loads(simulate(*sides, "--show", 1, "--json"))["fight"]
    assert list(fight["fighters"]) == ["brenna", "cole", "orc-1", "orc-2", "wolf"]
    assert found == knockdown.call("fight.simulate", {"fight": fight, "runs": 35, "seed": "a"})


def test_the_report_points_to_runs_that_can_be_read():
    report = simulate(*DUEL, "--runs", 40)
    assert all(words in report for words in ("Wins", "Orc 2", "(any of Foes)", "Rounds", "####", "40 fights"))
    assert max(map(len, report.splitlines())) < 80
    for side in ("Heroes", "Foes"):
        number = report.partition(f" is a win for {side}")[0].split()[-1]
        story = simulate(*DUEL, "--show", number)
        assert all(words in story for words in ("Round 2\n", "Brenna attacks Orc", f"Won by {side} in"))
        assert [line.split(":")[0].strip() for line in story.splitlines()[-4:-1]] == ["Brenna", "Orc 1", "Orc 2"]


def test_two_set_ups_meet_the_same_dice():
    same = json.loads(simulate(*DUEL, "--or", "sample:brenna", "--runs", 20, "--json"))
    assert (same["first"], same["difference"]["change"]) == (same["second"], 0)
    assert "second set-up is worse for Heroes" in simulate(
        *DUEL, "--or", "sample:brenna", "dr", 0, "hp", 6, "--runs", 60
    )


def test_a_piece_of_armor_is_priced_without_changing_the_rest():
    fight = json.loads(simulate("sample:brenna", "dr", 6, "on", "torso", *DUEL[1:], "--show", 1, "--json"))["fight"]
    dr = fight["fighters"]["brenna"]["combatant"]["dr"]
    assert dr == {"torso": 6, "groin": 4, "skull": 6, "arm": 2, "leg": 2, "foot": 2}


def test_a_files_warnings_say_whose_they_are():
    args = ["simulate", *DUEL[:2], str(ROOT / "tests/sheets/fixtures/ogre-v5.gcs"), "--runs", "1"]
    warnings = CliRunner().invoke(command, args).stderr.splitlines()
    assert {each.split(": ")[1].partition(" ")[0] for each in warnings} == {"Grüb"}


def test_it_finds_how_many_make_an_even_fight():
    found = json.loads(simulate("sample:brenna", "--vs", "sample:orc", "--even", "--runs", 30, "--json"))
    wins = {int(copies): each["wins"]["heroes"] for copies, each in found["tried"].items()}
    assert wins[1] > 15 >= wins[max(wins)]
    assert abs(wins[found["copies"]] - 15) == min(abs(each - 15) for each in wins.values())


def test_a_saved_fight_of_another_game(tmp_path):
    saved = knockdown.SavedFight("d6")
    saved.play(*sample_fight("d6").commands)
    (tmp_path / "cantina.json").write_bytes(saved.dump())
    assert "Korrin" in simulate(tmp_path / "cantina.json", "--runs", 5)


@pytest.mark.parametrize(
    ("args", "words"),
    [
        ((), "Name both sides"),
        (("sample:orc", "sample:wolf"), "after --vs"),
        (("sample:orc", "--vs", "ogre.gcs"), "There is no file 'ogre.gcs'"),
        (("sample:orc", "--vs", "sample:wolf", "goblin"), "'goblin' is no file"),
        ((*DUEL, "--even", "--show", 1), "only one of"),
        ((*DUEL, "style", "sneaky"), "sneaky"),
    ],
)
def test_a_slip_is_named(args, words):
    assert words in simulate(*args, fails=True)


@pytest.mark.skipif(sys.platform == "win32", reason="needs a process group")
def test_ctrl_c_ends_every_worker_with_one_line():
    args = [*KNOCKDOWN, "simulate", *DUEL, "--runs", "100000", "--cores", "2"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    heeds_ctrl_c = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)  # a shell's background job ignores it
    with subprocess.Popen(args, start_new_session=True, preexec_fn=heeds_ctrl_c, **pipes) as running:
        try:
            deadline, workers = time.monotonic() + 50, []
            while len(workers) < 2 or min(each.cpu_times().user for each in workers) < 0.1:
                assert time.monotonic() < deadline
                time.sleep(0.02)
                workers = psutil.Process(running.pid).children()
            os.killpg(running.pid, signal.SIGINT)
            output, errors = running.communicate(timeout=30)
        finally:
            running.kill()
    assert (running.returncode, output, errors.strip()) == (130, "", "knockdown: stopped before it was finished.")
    assert not any(each.is_running() for each in workers)
