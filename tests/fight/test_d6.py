"""D6's attack, hold, step in and challenge."""

import pytest

from knockdown import KnockdownError, play
from tests.fight.table import NEXT, START, conditions, edit, hit, join, refused, turns

NAMES = ("ace", "bex", "cy", "dee")


def act(action, **fields):
    return {"kind": "act", "action": action, **fields}


@pytest.fixture
def fight():
    """At revision 5, with Ace acting."""
    joins = [join(who, "d6", "red" if who == "ace" else "blue") for who in NAMES]
    return play("d6", [*joins, START], given={f"5.{who}.initiative": 15 - i for i, who in enumerate(NAMES)}).fight


def test_an_attack_asks_each_fighter_for_their_own_dice_and_wounds_the_target(fight):
    answers = {"defense_choice": "dodge", "defense": 12, "attack": 14, "location": 10, "damage": 15, "resistance": 10}
    given, asked = {}, []
    while hasattr(result := play(fight, [act("attack", target="bex", range="short")], ask=True, given=given), "ask"):
        asked.append(result.ask.key)
        given[result.ask.key] = answers[result.ask.purpose]
    assert asked == [
        "6.bex.defense_choice",
        "6.bex.defense",
        "6.ace.attack",
        "6.ace.location",
        "6.ace.damage",
        "6.bex.resistance",
    ]
    assert result.line.startswith("Ace hits Bex with Blaster: 14 against 12. Bex ")
    assert (conditions(result, "bex"), result.fight["acting"]) == (["prone", "wounded"], "ace")


def test_wounds_declared_actions_and_challenges_all_cost_dice(fight):
    def pool(*commands):
        return next(roll.dice for roll in play(fight, commands).rolls if roll.purpose == "attack")

    assert pool(act("attack", target="bex")) == "5D"
    assert pool(edit("ace", level="wounded"), act("attack", target="bex", actions=2)) == "3D"
    assert pool(act("challenge", who="cy"), act("attack", target="ace", who="cy", overrule=True)) == "4D"


@pytest.mark.parametrize(("rules", "loses_the_turn"), [("classic", True), ("opend6", False)])
def test_a_wound_costs_the_rest_of_the_round_on_the_classic_chart(fight, rules, loses_the_turn):
    wound = hit("bex", damage=15, resistance=10, location="torso")
    hurt = play(fight, [wound, NEXT], options={"wound_rules": rules})
    assert any(move.group == "attack" for move in hurt.legal) != loses_the_turn
    if loses_the_turn:
        assert "wounded this round" in refused(hurt.fight, act("attack", target="ace")).message
    assert play(hurt.fight, [NEXT] * 4).legal[0].label == "Attack with Blaster"


def test_no_more_attacks_than_were_declared(fight):
    shot = act("attack", target="bex", actions=2, difficulty=1000)
    after = play(fight, [shot, shot])
    assert [move.label for move in after.legal] == ["Next turn", "End the fight"]
    assert refused(after.fight, shot).message == "Ace declared 2 actions, and has none left."


def test_a_holder_steps_in_keeps_that_slot_and_the_interrupted_turn_comes_after(fight):
    result = play(fight, [act("hold"), NEXT, act("step_in", who="ace")])
    assert (result.fight["acting"], result.fight["order"]) == ("ace", ["bex", "ace", "cy", "dee"])
    assert turns(result.fight, 4) == ["cy", "dee", "bex", "ace"]


def test_a_holder_from_last_round_who_steps_in_early_does_not_also_get_their_old_slot(fight):
    result = play(fight, [NEXT, NEXT, act("hold"), NEXT, act("step_in", who="cy")])
    assert turns(result.fight, 4) == ["ace", "bex", "dee", "cy"]


@pytest.mark.parametrize(
    ("rolls", "order", "acting"),
    [
        ((12, 12, 11, 9), "cy ace bex dee", "cy"),
        ((12, 12, 9, 11), "ace cy bex dee", "ace"),
        ((9, 12), "ace bex cy dee", "ace"),
    ],
)
def test_a_challenge_for_two_slots_is_owed_won_or_lost(fight, rolls, order, acting):
    keys = ("6.cy.challenge", "6.bex.opposition", "6.cy.challenge.2", "6.ace.opposition")
    result = play(fight, [act("challenge", who="cy", slots=2)], given=dict(zip(keys, rolls, strict=False)), ask=True)
    assert (result.fight["order"], result.fight["acting"], "owes 2 actions" in result.line) == (
        order.split(),
        acting,
        True,
    )


@pytest.mark.parametrize(
    ("commands", "why"),
    [
        ([act("attack", who="bex", target="ace")], "It is not Bex's turn."),
        ([act("step_in", who="bex")], "Bex is not holding."),
        ([act("challenge", who="dee")], "Only someone one or two slots behind"),
        ([act("challenge", who="bex", slots=2)], "cannot challenge that many"),
        ([act("attack", target="bex", aim="eye")], "Less than 1D is left"),
        ([edit("ace", level="incapacitated"), act("attack", target="bex")], "Ace is incapacitated"),
        ([act("attack", target="dee"), act("challenge", who="bex")], "Ace has already acted"),
    ],
)
def test_what_is_not_allowed_says_why(fight, commands, why):
    error = refused(fight, *commands)
    assert (error.code, why in error.message) == (-32007, True)


@pytest.mark.parametrize("damage", [{"effects": {"penalty": None}}, {"marks": {"declared": "x", "owed": [1]}}])
def test_damage_to_the_opaque_parts_of_a_fighter_is_passed_over(fight, damage):
    command = act("attack", target="bex", range="short")
    whole = play(fight, [command], seed="1")
    fight["fighters"]["ace"] |= damage
    assert play(fight, [command], seed="1").rolls == whole.rolls


def test_an_impossible_roll_names_the_fighter(fight):
    with pytest.raises(KnockdownError) as refusal:
        play(fight, [act("attack", target="bex", range="short")], given={"6.ace.attack": "dod"})
    assert refusal.value.data["plain"].startswith("Ace, Attack: ")


def test_whoever_was_shot_at_last_is_still_offered_at_that_range(fight):
    shot = play(fight, [act("attack", target="cy", range="long", actions=2)], given={"6.ace.attack": 4})
    offered = [(move.command["range"], move.targets) for move in shot.legal if move.group == "attack"]
    assert offered == [("long", ["cy"]), ("medium", ["bex", "dee"])]


@pytest.mark.parametrize("text", ["stand", "stand up", "get up"])
def test_someone_who_is_prone_can_get_up_and_still_attack(fight, text):
    fallen = play(fight, [edit("ace", add=["prone"])])
    assert "Get up" in [move.label for move in fallen.legal]
    risen = play(fallen.fight, [{"kind": "say", "text": text}])
    assert (risen.line, conditions(risen, "ace")) == ("Ace gets up.", [])
    assert {move.group for move in risen.legal} & {"attack", "stand"} == {"attack"}
    assert "Ace is not prone" in refused(risen.fight, act("stand")).message
