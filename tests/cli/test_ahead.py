"""`odds` and `advice` in `knockdown fight`."""

import re
from fractions import Fraction

import pytest

import knockdown
from tests.cli.test_fight import _in_an_empty_folder, saved, script, typing  # noqa: F401 (fixtures)

CAST = ("add sample:ilse side heroes", "add sample:orc x2 side foes", "start")


def test_they_give_the_methods_figures_and_make_no_move(typing):  # noqa: F811
    shown = typing(*CAST, "odds attack orc 2 skull", "advice orc 2").stdout
    assert len(saved().entries) == len(CAST)
    fight = saved().view().fight
    exact = knockdown.call("fight.odds", {"fight": fight, "commands": [{"kind": "say", "text": "attack orc 2 skull"}]})
    stunned = Fraction(exact["fighters"]["orc-2"]["outcomes"]["stunned"])
    assert re.search(
        rf"lands: {float(Fraction(exact['hits']['1'])):.1%}\.\nOrc 2\n.*\n +Stunned +{float(stunned):.1%}", shown
    )
    best = knockdown.call("fight.advise", {"fight": fight, "target": "orc-2"})["options"][0]
    assert re.search(rf"Injury\n +{float(Fraction(best['out'])):.1%} .* {re.escape(best['label'])}\. No dodge", shown)


def test_advice_names_the_burst_that_it_left_out_and_counts_it_when_asked(typing):  # noqa: F811
    cast = ("add sample:cole side heroes", "add sample:orc side foes", "start")
    quick, _, thorough = typing(*cast, "advice", "advice orc thorough").stdout.rpartition("Cole against Orc")
    assert re.search(r"Add `thorough` to count this too: .*Revolver.*, 3 shots", quick)
    assert re.search(r"%.*Revolver.*, 3 shots\n", thorough)


@pytest.mark.parametrize(
    ("line", "words"),
    [("odds", "Say of what"), ("odds next", "of an attack or a blow"), ("advice", "Orc 1 or Orc 2")],
)
def test_a_slip_is_named(typing, line, words):  # noqa: F811
    assert words in typing(*CAST, line).output


def test_the_odds_of_waiting_show_whoever_is_at_risk(typing):  # noqa: F811
    lines = ("odds time 1 minute", "orc 2 is on fire", "odds time 3 seconds")
    calm, _, shown = typing(*CAST, *lines).stdout.partition("Nobody is hurt, and nothing is left to chance.")
    assert ("\nOrc 2\n" in shown, "\nOrc 1\n" in shown, "A blow lands" in calm + shown) == (True, False, False)


def test_the_odds_of_waiting_show_a_recovery_that_hurts_nobody(typing):  # noqa: F811
    shown = typing(*CAST, "orc 1 is stunned", "odds time 1 second").stdout
    assert re.search(r"\nOrc 1\n +Up +[1-9]\d\.\d%.*\n +Stunned +[1-9]\d\.\d%", shown)
