import json
from collections import Counter
from contextlib import nullcontext
from fractions import Fraction
from itertools import product
from math import sqrt

import icepool
import pytest
from click.testing import CliRunner

import knockdown
from knockdown.cli.hit import odds as odds_command
from knockdown.engine import odds as engine
from knockdown.engine import sampling
from knockdown.engine.budget import Budget, Countdown
from knockdown.engine.errors import OVER_LIMIT
from knockdown.engine.throws import EveryThrow, TooMuchWorkError
from knockdown.rules.d6.codes import WILD_DEPTH, pool, read_code
from knockdown.rules.traveller import damage
from knockdown.sheets.samples import sample_file
from tests.rules.icepool_model import cutting_to_the_torso
from tests.rules.questions import HOUR, ORDINARY, SHOT, TRAVELLER
from tests.support import AVERAGE, HJALMARR, TURN, blow, refusal


@pytest.mark.parametrize(("count", "add", "hp", "ht"), [(3, 2, 12, 12), (1, 1, 10, 10), (6, 0, 8, 9), (4, -1, 20, 14)])
def test_odds_equal_icepools(count, add, hp, ht):
    theirs = cutting_to_the_torso(count @ icepool.d6 + add, hp, ht)
    ours = knockdown.odds("gurps", {"hp_max": hp, "ht": ht}, [blow(damage=f"{count}d{add:+} cut")])
    assert ours.outcomes == {name: str(theirs.probability(name)) for name in ("up", "stunned", "unconscious", "dead")}


def test_odds_that_can_be_counted_on_paper():
    odds = knockdown.odds("gurps", HJALMARR, [blow(injury=12, location="vitals")])
    assert odds.outcomes == {"up": "5/8", "stunned": "71/216", "unconscious": "5/108", "dead": "0"}  # 11, 12-15, 16+
    assert (odds.conditions["prone"], odds.injury) == ("3/8", {"12": "1"})


@pytest.mark.parametrize("kind", ["Unliving", "Homogenous", "Diffuse"])
def test_a_blows_own_tolerance_has_the_odds_of_the_trait(kind):
    shot = blow(damage="4d pi+", location="random")
    ticked = knockdown.odds("gurps", AVERAGE, [{**shot, "tolerance": kind.lower()}])
    born = knockdown.odds("gurps", {**AVERAGE, "traits": [{"name": kind}]}, [shot])
    assert (ticked.injury, ticked.conditions) == (born.injury, born.conditions)


SIMULATED = [
    ("gurps", {"hp_max": 12, "ht": 12}, [blow(damage="7d burn", location="random"), *TURN * 3], {}),
    (
        "gurps",
        {**AVERAGE, "st": 6, "dx": 10, "traits": [{"name": "Hard to Kill 2"}, {"name": "Berserk"}]},
        [blow(damage="2d cr", location="random", critical=True), *TURN, {"kind": "combat_end"}],
        {},
    ),
    ("gurps", AVERAGE, [blow(damage="2d imp"), {"kind": "time", "seconds": 600}], {"bleeding": True}),
    (
        "traveller",
        {"full": {"str": 7, "dex": 9, "end": 8}},
        [blow(damage="2D"), blow(damage="1D", location=35), *[{"kind": "round_end"}] * 2],
        {"stopping_power": True},
    ),
    ("d6", {"con": "2D+1"}, [blow(damage="3D", form="bullet"), *[{"kind": "round_end"}] * 4], {}),
]


@pytest.mark.parametrize(("ruleset", "combatant", "events", "options"), SIMULATED)
def test_odds_agree_with_seeded_simulation(ruleset, combatant, events, options):
    runs = 6000
    exact = knockdown.odds(ruleset, combatant, events, options=options)
    results = (knockdown.resolve(ruleset, combatant, events, options=options, seed=str(n)) for n in range(runs))
    seen = Counter(name for result in results for name in result.combatant["conditions"])
    assert len(seen) > 2
    for name in {*seen, *exact.conditions}:
        chance = float(Fraction(exact.conditions[name]))
        assert abs(seen[name] / runs - chance) <= 4 * sqrt(chance * (1 - chance) / runs) + 1 / runs, name


@pytest.mark.parametrize("code", ["1D", "2D+1", "5D"])
def test_the_wild_dies_chances_equal_icepools_up_to_the_cut(code):
    count, _, pips = code.partition("D")
    others = icepool.d6.pool(int(count) - 1)
    again = icepool.d6.explode(depth=WILD_DEPTH + 1)
    cancelled = others.highest(drop=1).sum() if int(count) > 1 else 0
    theirs = icepool.d6.map(
        lambda wild: cancelled if wild == 1 else wild + others.sum() + (again if wild == 6 else 0)
    ) + int(pips or 0)
    ways, power = pool(read_code(code, ""), "cancels").chances()
    assert 6**power - sum(ways.values()) == 6 ** (power - WILD_DEPTH)
    for total in range(6 * WILD_DEPTH):
        assert Fraction(ways.get(total, 0), 6**power) == theirs.probability(total)


def test_a_long_sequence_stays_cheap_because_states_merge(monkeypatch):
    monkeypatch.setattr(engine, "MAX_ODDS_WORK", 10_000)  # unmerged, the damage alone has 6**8 paths
    odds = knockdown.odds("gurps", {"hp_max": 200, "ht": 10}, [blow(damage="1d cr")] * 8)
    assert odds.injury["8"] == f"1/{6**8}"


def test_past_the_budget_it_says_what_would_help(monkeypatch):
    question = {"combatant": AVERAGE, "events": [blow(damage="2d cut", location="random")] * 2}
    exact = knockdown.call("gurps.odds", {**question, "sample": True})
    assert exact["sampled"] is None
    monkeypatch.setattr(engine, "MAX_ODDS_WORK", 1_000)
    monkeypatch.setattr(sampling, "MAX_SAMPLE_RUNS", 2_000)
    error = refusal("gurps.odds", **question)
    assert error.code == OVER_LIMIT
    assert all(words in error.message for words in ("1,000 steps", "name the location", "`sample: true`"))
    found = knockdown.call("gurps.odds", {**question, "sample": True})
    assert found["sampled"] == {"runs": 2_000, "margin": 0.022, "seed": "odds"}
    for name, chance in exact["outcomes"].items():
        assert abs(Fraction(found["outcomes"][name]) - Fraction(chance)) < 0.022
    assert knockdown.call("gurps.odds", {**question, "sample": True}) == found
    assert knockdown.call("gurps.odds", {**question, "sample": True, "seed": "other"})["injury"] != found["injury"]


WOLF, ILSE = (json.loads(sample_file(name)) for name in ("wolf", "ilse"))
FIVE = {"max_dice": 5}
HEAVIER = {
    "four shots at four legs": ("gurps", WOLF, [SHOT] * 4, {}),
    "five shots at a berserker": ("gurps", {**ILSE, "hp_max": 17, "traits": [{"name": "Berserk"}]}, [SHOT] * 5, {}),
    "bleeding with a spear to drop": ("gurps", ILSE, [blow(damage="2d cut"), HOUR], {"bleeding": True}),
    "five dice after two wounds": (
        "traveller",
        {"full": {"str": 7, "dex": 9, "end": 12}},
        [blow(damage=damage, location=row) for damage, row in (("2D", 15), ("1D", 32), ("5D", 64))],
        {"max_dice": 5},
    ),
    "a burn and a day, with no fire": (
        "gurps",
        {"hp_max": 12, "ht": 12},
        [blow(damage="3d burn"), {**HOUR, "seconds": 86400}],
        {"catch_fire": False},
    ),
    "a burn and twenty turns": ("gurps", {"hp_max": 12, "ht": 12}, [blow(damage="3d burn"), *TURN * 20], {}),
    "a large fire and ten minutes": ("gurps", AVERAGE, [blow(damage="3d burn"), {**HOUR, "seconds": 600}], {}),
    "ten turns and a fortnight's rest, as version 0.1.0 answered": (
        "gurps",
        {"hp_max": 12, "ht": 14},
        [blow(damage="14 cr"), *TURN * 10, {**HOUR, "seconds": 13 * 86400, "rest": True}],
        {},
    ),
    "two 4D wounds with a roll to keep hold, as version 0.1.0 answered": (
        "traveller",
        {"full": {"str": 9, "dex": 9, "end": 12}},
        [blow(damage=damage, location=row) for damage, row in (("1D", 35), ("4D", 61), ("4D", 61))],
        {**FIVE, "drop_check": True},
    ),
    "three small wounds, as version 0.1.0 answered": (
        "traveller",
        {"full": {"str": 12, "dex": 9, "end": 10}},
        [blow(damage=damage, location=row) for damage, row in (("1D", 61), ("3D", 35), ("3D-3", 61))],
        {},
    ),
    "unlike blows, of which the later are cheap": (
        "traveller",
        {"full": {"str": 12, "dex": 7, "end": 9}},
        [blow(damage=damage, location=32) for damage in ("4D", "2D", "5D", "1D", 4)],
        FIVE,
    ),
    "two rifle shots": ("traveller", {"full": {"str": 12, "dex": 11, "end": 12}}, [blow(damage="3D")] * 2, {}),
    "a player's 5D": ("traveller", TRAVELLER, [blow(damage="1D"), blow(damage="5D")], {**FIVE, "allocation": "player"}),
    "eight blows, which soon kill": (
        "traveller",
        TRAVELLER,
        [blow(damage=2), *[blow(damage="3D", location=61)] * 8],
        {},
    ),
}


@pytest.mark.parametrize("name", ORDINARY | HEAVIER)
def test_ordinary_questions_are_exact_within_the_budget(name):
    ruleset, combatant, events, options = (ORDINARY | HEAVIER)[name]
    odds = knockdown.odds(ruleset, combatant, events, options=options)
    assert sum(map(Fraction, odds.injury.values())) + Fraction(odds.unresolved) == 1


def test_a_hopeless_question_is_refused_long_before_the_budget_is_spent(budgets):
    tough = {"full": {"str": 15, "dex": 14, "end": 15}}
    assert refusal("traveller.odds", combatant=tough, events=[blow(damage="3D")] * 9).code == OVER_LIMIT
    assert budgets[-1].spent < budgets[-1].most * 0.6


@pytest.mark.parametrize("hp", [10, 25])
def test_a_day_of_bleeding_is_refused_by_its_pace(hp, budgets):
    asked = {"combatant": {"hp_max": hp, "ht": 12}, "events": [blow(damage="2d cut"), {**HOUR, "seconds": 86400}]}
    assert refusal("gurps.odds", **asked, options={"bleeding": True}).code == OVER_LIMIT
    assert budgets[-1].spent < budgets[-1].most * 0.8


@pytest.mark.parametrize(
    ("events", "share"),
    [([blow(damage="4d burn", location="random"), HOUR], 0.8), ([blow(damage="4d cut", location="random")] * 30, 0.7)],
    ids=["a fire", "one blow again and again"],
)
def test_what_repeats_is_refused_by_its_pace(events, share, budgets):
    assert refusal("gurps.odds", combatant={"hp_max": 40, "ht": 12}, events=events, sample=False).code == OVER_LIMIT
    assert budgets[-1].spent < budgets[-1].most * share


@pytest.mark.parametrize(
    ("steps", "minutes", "is_given_up"), [(80_000, 60, True), (70_000, 60, False), (80_000, 300, False)]
)
def test_a_days_wait_is_given_up_only_when_it_has_cost_much_and_quickly(steps, minutes, is_given_up):
    countdown = Countdown(budget := Budget(EveryThrow({}), 100_000))
    countdown.note(1440)
    budget.source.work = steps
    with pytest.raises(TooMuchWorkError) if is_given_up else nullcontext():
        countdown.note(1440 - minutes)


def test_the_mortally_wounded_merge_however_long_they_had_been_out(budgets):
    knockdown.odds("gurps", {"hp_max": 12, "ht": 12}, [blow(damage="2d cut"), HOUR], options={"bleeding": True})
    assert budgets[-1].spent < budgets[-1].most * 0.7


@pytest.mark.parametrize(("flat", "least"), [(0, 0), (2, 0), (-5, 0), (-9, 1), (-14, 0), (-30, 1)])
def test_travellers_dice_read_one_by_one_mean_what_they_do_together(flat, least):
    for faces in product(range(1, 7), repeat=4):
        whole = damage._from_faces(faces, flat, least)
        expected = whole.total, whole.critical, damage.onto_highest((9, 7, 4), whole)
        assert damage._by_effect((9, 7, 4), 4, flat, least)(faces) == expected


@pytest.mark.parametrize("base", ["classic", "cepheus"])
@pytest.mark.parametrize("given", [{}, {"0.allocation": "dex"}, {"0.allocation.2": "dex"}])
def test_a_players_allocation_has_the_odds_of_every_throw(base, given, monkeypatch):
    hurt = {**TRAVELLER, "stats": {"str": 7, "dex": 4, "end": 6}}
    options = {"allocation": "player", "base": base}
    asked = {"combatant": hurt, "events": [blow(damage="3D-2", location=35)], "options": options, "given": given}
    grouped = knockdown.call("traveller.odds", asked)
    monkeypatch.setattr(damage, "_alike", lambda *_: None)
    assert knockdown.call("traveller.odds", asked) == grouped


def test_the_command_line_estimates_past_the_budget_and_says_so(monkeypatch):
    monkeypatch.setattr(engine, "MAX_ODDS_WORK", 100)
    monkeypatch.setattr(sampling, "MAX_SAMPLE_RUNS", 400)
    shown = CliRunner().invoke(odds_command, ["--hp", "12", "--ht", "12", "--at", "random", "3d cut"]).output
    assert "Estimated from 400 runs, to within about 4.9 points." in shown
