"""The odds merge states, and reuse what a stage did. That must give what replaying every path in full gives.

`KNOCKDOWN_QUESTIONS=2000` asks more.
"""

import os
from collections import Counter
from copy import copy
from fractions import Fraction

import pytest
from msgspec import convert
from msgspec.structs import astuple

import knockdown
from knockdown.engine.stages import then
from knockdown.engine.throws import EveryThrow
from knockdown.rules import RULESETS
from tests.rules.questions import TRAVELLER, question
from tests.support import TURN, blow

QUESTIONS = int(os.environ.get("KNOCKDOWN_QUESTIONS", "30"))


def plainly(name, params, budget):
    """Nothing is blurred or reused, and states merge only when equal in every field. None if past the budget."""
    ruleset = RULESETS[name]
    request = convert(params, ruleset.request)
    source = EveryThrow(request.given)
    bout = ruleset.begin(request, source)
    bout.explaining, kind = False, type(bout.state)
    worlds = Counter({(astuple(bout.state), 0): Fraction(1)})
    for bout.event, event in enumerate(request.events):
        if type(event) not in ruleset.handlers:
            continue
        first = then(ruleset.handlers[type(event)], event)
        running, worlds = {(*world, first, ()): chance for world, chance in worlds.items()}, Counter()
        while running:
            now, running = running, Counter()
            for (fields, injury, stage, repeats), chance in now.items():
                more = True
                while more:
                    bout.state, bout.injury, bout.repeats = copy(kind(*fields)), injury, dict(repeats)
                    left = stage.run(bout)
                    later = (left, tuple(bout.repeats.items()) if request.given else ()) if left else ()
                    share = chance * Fraction(source.ways, 6**source.power)
                    (running if left else worlds)[astuple(bout.state), bout.injury, *later] += share
                    more = source.next_path()
                if source.work > budget:
                    return None
    conditions, injuries = Counter(), Counter()
    for (fields, injury), chance in worlds.items():
        injuries[str(injury)] += chance
        conditions.update(dict.fromkeys(kind(*fields).conditions, chance))
    return [{key: str(chance) for key, chance in each.items()} for each in (conditions, injuries)]


def agrees(ruleset, params, budget):
    expected = plainly(ruleset, params, budget)
    if expected:
        odds = knockdown.call(f"{ruleset}.odds", params)
        assert [odds["conditions"], odds["injury"]] == expected, params
    return bool(expected)


@pytest.mark.parametrize("ruleset", RULESETS)
def test_random_questions(ruleset):
    assert sum(agrees(ruleset, question(ruleset, seed), 5_000) for seed in range(QUESTIONS)) > QUESTIONS // 2


def cripple(part):
    return blow(injury=4, location=part)


MAN, WAIT = {"hp_max": 6, "ht": 10, "dx": 10, "dodge": 8}, {"kind": "time", "seconds": 1}
SPIDER, HEAL = {**MAN, "legs": 4}, {"kind": "heal", "amount": 9}
SHIELDED = {**MAN, "db": 2, "held": [{"name": "Shield", "kind": "shield"}]}
LATER_READS = {
    "two eyes blind": ("gurps", MAN, [cripple("left eye"), cripple("right eye")]),
    "legs are counted": ("gurps", SPIDER, [cripple("leg"), cripple("leg"), *TURN]),
    "legs of no side add up": ("gurps", {**MAN, "hp_max": 18, "legs": 6}, [cripple("leg")] * 4),
    "a severed leg is counted once": ("gurps", {**SPIDER, "hp_max": 8}, [cripple("left leg")] * 3 + [cripple("foot")]),
    "each part is rolled for": ("gurps", MAN, [cripple("left arm"), {"kind": "combat_end"}, HEAL]),
    "a numb arm mends": ("gurps", MAN, [blow(injury=1, location="arm", critical=True), {**WAIT, "seconds": 9}]),
    "shock hinders": ("gurps", {**MAN, "conditions": ["on_fire"]}, [blow(injury=2), {"kind": "put_out"}]),
    "time ends shock first": ("gurps", {**MAN, "conditions": ["on_fire"]}, [blow(injury=2), {**WAIT, "seconds": 2}]),
    "waking on the last second": ("gurps", MAN, [blow(injury=4), {**WAIT, "seconds": 900}]),
    "a mortal wound's half hour": ("gurps", MAN, [blow(injury=12), {**WAIT, "seconds": 1800}]),
    "reeling that the GM has set": ("gurps", {**MAN, "conditions": ["reeling"]}, [blow(injury=1)]),
    "a quick waking": ("gurps", {**MAN, "traits": [{"name": "Recovery"}]}, [blow(injury=4), *TURN * 15]),
    "off balance does nothing": ("gurps", {**MAN, "hp": 0}, [blow(injury=1, location="face", critical=True), *TURN]),
    "a blackout's end": ("d6", {"con": "1D"}, [blow(damage=5, location="brain"), {**WAIT, "seconds": 420}]),
    "armor on some rows": ("traveller", {**TRAVELLER, "armor": {"rigid": 1, "covers": [11, 35]}}, [blow(damage="1D")]),
    "a crippled leg is a fall": ("gurps", MAN, [cripple("left leg")]),
    "a shield helps to dodge a shot": ("gurps", SHIELDED, [{"kind": "attacked", "by": "bullet", "damage": "3 pi"}]),
    "legs on each side add up": ("gurps", {**MAN, "legs": 6}, [cripple("left leg"), cripple("right leg")] * 2),
    "a jarring blow to the face": ("gurps", {**MAN, "hp_max": 30}, [blow(damage="1d cr", location="face")] * 2),
    "bleeding": ("traveller", {"full": {"str": 4, "dex": 4, "end": 4}}, [blow(damage=5), {**WAIT, "seconds": 40}]),
}


def test_a_fire_burns_out_on_its_last_second():
    tough = {"hp_max": 200, "ht": 10, "dr": 5, "conditions": ["on_fire", "unconscious"]}
    burning = knockdown.resolve("gurps", tough, [{**WAIT, "seconds": 57}], seed="a").combatant
    for seconds, chance in ((2, "1"), (3, None)):
        assert knockdown.odds("gurps", burning, [{**WAIT, "seconds": seconds}]).conditions.get("on_fire") == chance


def test_a_limb_that_is_mending_is_told_from_the_other():
    events, lasting = (
        [cripple("left arm"), {"kind": "combat_end"}],
        {"0.knockdown": 5, "1.crippling": 12, "1.months": 1},
    )
    hurt = knockdown.resolve("gurps", MAN, events, given=lasting).combatant
    healed = knockdown.resolve("gurps", hurt, [HEAL]).combatant
    assert agrees("gurps", {"combatant": healed, "events": [events[0], {**WAIT, "seconds": 40 * 86400}]}, 20_000)


@pytest.mark.parametrize(("earlier", "codes"), [("left arm", ["assumed_side"]), ("right arm", [])])
def test_the_odds_warn_of_an_arm_with_no_side_only_if_something_may_be_held(earlier, codes):
    armed, passes = {**MAN, "held": [{"name": "Axe"}]}, {"0.knockdown": 5}
    notices = knockdown.odds("gurps", armed, [cripple(earlier), cripple("arm")], given=passes).notices
    assert [each.code for each in notices] == codes


def test_a_burst_at_an_arm_with_no_side_warns_too():
    burst = {"kind": "attacked", "by": "bullet", "damage": "4 pi", "hits": 2, "location": "arm"}
    assert [each.code for each in knockdown.odds("gurps", SHIELDED, [burst]).notices] == ["assumed_side"]


@pytest.mark.parametrize("hits", [2, 3, 4])
@pytest.mark.parametrize("more", [{}, {"critical": True}, {"location": "arm"}])
def test_a_burst_is_followed_one_hit_after_another(hits, more):
    burst = {"kind": "attacked", "by": "bullet", "damage": "3 pi", "hits": hits, **more}
    assert agrees("gurps", {"combatant": MAN, "events": [burst]}, 20_000)


@pytest.mark.parametrize("name", LATER_READS)
def test_what_a_later_rule_reads_is_not_blurred(name):
    ruleset, combatant, events = LATER_READS[name]
    assert agrees(ruleset, {"combatant": combatant, "events": events}, 20_000)


def hit(damage, row=61):
    return blow(damage=damage, location=row)


UNEVEN, HURT = {"str": 9, "dex": 3, "end": 6}, {"str": 2, "dex": 3, "end": 5}
CEPHEUS, LONG = {"base": "cepheus"}, {**WAIT, "seconds": 11_000}
NAMED_STATS = {
    "none is named": ({}, {}, [hit("1D"), hit("2D"), LONG]),
    "keeping hold changes no condition": ({}, {"drop_check": True}, [hit("1D"), hit("1D", 15), hit("1D")]),
    "standing is by END": ({}, {"stopping_power": True}, [hit("1D"), hit("1D")]),
    "damage in order": ({"stats": HURT}, {"allocation": "in_order"}, [hit("1D"), hit("1D")]),
    "Cepheus asks if every stat is damaged": ({}, CEPHEUS, [hit("1D"), hit("1D"), hit("1D")]),
    "Cepheus wakes by END": (
        {"stats": {**HURT, "dex": 2}, "conditions": ["unconscious"]},
        CEPHEUS,
        [{**WAIT, "seconds": 60}],
    ),
    "waking heals each stat": (
        {"stats": {**UNEVEN, "str": 0}, "conditions": ["unconscious"]},
        {},
        [LONG, hit("1D", 32)],
    ),
    "the tabletop names the stat": ({"stats": HURT}, {}, [blow(lost={"str": 2}, location=61)]),
    "so does healing": ({"stats": HURT}, {}, [{"kind": "heal", "amount": {"dex": 3}}, hit("2D")]),
}


@pytest.mark.parametrize("name", NAMED_STATS)
def test_travellers_stats_are_told_apart_where_a_rule_names_one(name):
    sheet, options, events = NAMED_STATS[name]
    assert agrees("traveller", {"combatant": {"full": UNEVEN, **sheet}, "events": events, "options": options}, 50_000)


def test_a_traveller_whom_rest_wakes_may_be_knocked_out_for_less_long():
    sheet = {"full": UNEVEN, "stats": {"str": 0, "dex": 0, "end": 6}}
    rested = knockdown.resolve("traveller", sheet, [{**WAIT, "seconds": 3 * 86400 - 10, "rest": True}]).combatant
    events = [{**WAIT, "seconds": 20, "rest": True}, hit(9), {**WAIT, "seconds": 700}, hit(10)]
    assert agrees("traveller", {"combatant": {**rested, "conditions": ["unconscious"]}, "events": events}, 50_000)
