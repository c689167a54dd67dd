"""The order of turns, and who gets one."""

import pytest

from knockdown import play
from knockdown.engine.wire import NewTurn
from tests.fight.table import END, NEXT, START, conditions, edit, hit, join, refused, trio, turns


def test_only_those_who_tie_throw_a_die_and_a_latecomer_throws_against_theirs():
    fighters = [join("ann", basic_speed=6), join("bo", basic_speed=6), join("cy", basic_speed=5)]
    result = play("gurps", [*fighters, START], given={"4.ann.initiative": 2, "4.bo.initiative": 5})
    assert (result.fight["order"], [roll.who for roll in result.rolls]) == (["bo", "ann", "cy"], ["ann", "bo"])
    late = play(result.fight, [join("di", basic_speed=6)], given={"5.di.initiative": 3})
    assert (late.fight["order"], len(late.rolls)) == (["bo", "di", "ann", "cy"], 1)


def test_without_basic_speed_it_comes_from_dx_and_ht():
    assert play("gurps", [join("ann", dx=12), join("bo", ht=13), START]).fight["order"] == ["bo", "ann"]


@pytest.mark.parametrize(
    ("total", "then"), [(20, ["bo", "cy", "ann"]), (9, ["cy", "bo", "ann"]), (3, ["bo", "cy", "ann"])]
)
def test_a_d6_latecomer_in_the_first_turn_gives_nobody_two_turns(total, then):
    given = {"3.ann.initiative": 12, "3.bo.initiative": 8, "4.cy.initiative": total}
    result = play("d6", [join("ann", "d6"), join("bo", "d6"), START, join("cy", "d6")], given=given)
    assert (result.fight["acting"], turns(result.fight, 3)) == ("ann", then)


def test_a_d6_group_shares_one_roll_on_its_best_code():
    troopers = [join(who, "d6", group="troopers", perception=code) for who, code in (("t1", "2D"), ("t2", "4D"))]
    result = play("d6", [troopers[0], join("dash", "d6"), troopers[1], START], given={"4.t2.initiative": 30})
    assert (result.fight["order"], [roll.dice for roll in result.rolls]) == (["t1", "t2", "dash"], ["4D", "3D"])


def test_the_fallen_and_the_fled_are_passed_over_but_their_time_runs():
    result = play("gurps", [*trio(), hit("bo", injury=2), edit("bo", add=["unconscious"]), edit("cy", status="fled")])
    later = play(result.fight, [NEXT, NEXT])
    bo = later.fight["fighters"]["bo"]
    assert (later.fight["acting"], later.fight["round"]) == ("ann", 3)
    assert (bo["effects"]["shock"], bo["combatant"]["memory"]["wake_clock"]) == (0, 2)
    assert turns(play(later.fight, [edit("cy", status="fighting")]).fight, 2) == ["cy", "ann"]


@pytest.mark.parametrize("going", [{"kind": "leave", "who": "ann"}, edit("ann", status="surrendered")])
def test_when_the_acting_fighter_goes_the_next_turn_begins(going):
    result = play("gurps", [*trio(), going])
    assert (result.fight["acting"], turns(result.fight, 2)) == ("bo", ["cy", "bo"])


def test_with_nobody_left_to_act_each_next_is_one_round():
    down = [edit(who, add=["unconscious"]) for who in ("ann", "bo", "cy")]
    result = play("gurps", [*trio(), *down, NEXT, NEXT])
    assert (result.fight["acting"], result.fight["round"], result.line.endswith("Nobody can act.")) == (None, 3, True)
    assert turns(play(result.fight, [edit("bo", remove=["unconscious"])]).fight, 2) == ["bo", "bo"]


@pytest.mark.parametrize(
    ("reorder", "then"),
    [
        ({"who": "ann", "after": "cy"}, ["cy", "bo", "cy", "ann"]),  # she has gone, and does not go again
        ({"who": "cy", "before": "ann"}, ["cy", "cy", "ann", "bo"]),  # he has not, and still does
        ({"order": ["cy", "bo", "ann"]}, ["cy", "cy", "bo", "ann"]),
    ],
)
def test_reordering_in_mid_round_costs_and_gives_no_turn(reorder, then):
    result = play("gurps", [*trio(), NEXT, {"kind": "reorder", **reorder}])
    assert (result.fight["acting"], turns(result.fight, 4)) == ("bo", then)


def test_an_order_set_before_the_start_stands_for_that_fight_alone():
    result = play(
        "gurps", [*trio()[:3], {"kind": "reorder", "who": "cy", "before": "ann"}, START, join("di", basic_speed=9)]
    )
    assert result.fight["order"] == ["cy", "ann", "bo", "di"]
    assert play(result.fight, [END, START]).fight["order"] == ["di", "ann", "bo", "cy"]


def test_the_end_settles_everyones_wounds_and_they_can_fight_again():
    given = {"5.cy.knockdown": 11, "6.cy.crippling": 9}
    result = play("gurps", [*trio(), hit("cy", injury=6, location="left arm"), END], given=given)
    assert (conditions(result, "cy"), result.fight["round"], result.fight["acting"]) == (["crippled", "prone"], 0, None)
    assert [move.command for move in result.legal] == [START]


@pytest.mark.parametrize(
    ("game", "hurt", "effect"),
    [("traveller", {"add": ["stunned"]}, "stun_rounds"), ("d6", {"add": ["stunned"]}, "penalty")],
)
def test_a_round_ends_for_everyone_in_every_game(game, hurt, effect):
    result = play(game, [join("ann", game), join("bo", game), START, edit("bo", **hurt)])
    assert result.fight["fighters"]["bo"]["effects"][effect] == 1
    assert conditions(play(result.fight, [NEXT] * 3), "bo") == ["stunned"]
    assert conditions(play(result.fight, [NEXT] * 4), "bo") == []


@pytest.mark.parametrize(
    ("game", "commands", "why"),
    [
        ("gurps", [START], "Nobody has joined the fight yet."),
        ("gurps", [join("ann"), NEXT], "The fight has not started yet."),
        ("gurps", [join("ann"), END], "The fight has not started yet."),
        ("gurps", [*trio(), START], "The fight has already started."),
        ("d6", [join("ann", "d6", perception=None), START], "Ann needs a Perception for initiative."),
    ],
)
def test_a_move_against_the_rules_says_why(game, commands, why):
    error = refused(game, *commands)
    assert (error.code, error.message, error.data["command"]) == (-32007, why, len(commands) - 1)


def test_an_ask_says_which_turn_it_has_begun():
    fight = play("gurps", trio(hp=0)).fight
    blow_asked = play(fight, [hit("bo", injury=6)], ask=True).ask
    turn_asked = play(fight, [NEXT, NEXT], ask=True).ask
    assert (blow_asked.new_turn, turn_asked.new_turn) == (None, NewTurn(round=1, acting="cy"))
