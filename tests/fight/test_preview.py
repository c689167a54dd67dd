"""What a client's controls are made from: the layout of `legal`, the last attack again, forecasts and bodies."""

import pytest

import knockdown
from tests.fight.table import NEXT, START, hit, join, random_fight

AXE = {"name": "Axe", "skill": 15, "damage": "1d+2 cut", "reach": "1", "parry": "10"}
GUN = {"name": "Gun", "skill": 14, "damage": "2d pi", "range": "100/1000", "rof": 3}


def duel(*commands, given=None, **orc):
    ann, foe = join("ann", side="us", basic_speed=7, weapons=[AXE, GUN]), join("orc", side="them", **orc)
    return knockdown.play("gurps", [ann, foe, START, *commands], given=given or {}, seed="1")


def attack(**fields):
    return {"kind": "act", "attacks": [{"target": "orc", "weapon": "Axe", **fields}]}


def preview(result, *commands, who=None):
    return knockdown.call("fight.preview", {"fight": result.fight, "commands": commands, "who": who})


def parts(result, who):
    return {part["id"]: part for part in preview(result, who=who)["body"]["parts"]}


def grouped(result, group):
    return [move for move in result.legal if move.group == group]


@pytest.mark.parametrize("game", ["gurps", "d6", "traveller"])
def test_every_move_has_a_place_and_its_forecast_is_its_score(game):
    moves = knockdown.call(f"{game}.describe", {})["moves"] or {"groups": [], "forms": []}
    groups, forms = ({each["id"] for each in moves[name]} for name in ("groups", "forms"))
    for _, result in random_fight(game, 3, 40):
        acts = [move for move in result.legal if move.command["kind"] == "act"]
        forecasts = preview(result, *(move.command for move in acts))["forecasts"]
        for move, forecast in zip(acts, forecasts, strict=True):
            assert (move.group in groups, move.form in {"", *forms}, forecast.get("refusal")) == (True, True, None)
            if move.group in ("attack", "again", "determined") and "score" in forecast:
                assert forecast["score"] == move.score
        for who in result.fight["order"][:1]:
            for name in parts(result, who):
                knockdown.play(result.fight, [hit(who, damage="1d", location=name)])


def test_a_forecast_has_the_working_or_the_refusal():
    neck, eye, shot = preview(
        duel(), attack(location="neck", deceptive=0), attack(location="eye"), attack(weapon="Gun")
    )["forecasts"]
    assert neck == {"score": 10, "modifiers": [{"reason": "neck", "value": -5}]}
    assert "cannot be aimed at the eye" in eye["refusal"]
    assert "How many yards away is Orc?" in shot["refusal"]


def test_the_last_attack_is_offered_again_while_it_can_be_made():
    first = attack(location="right_arm", deceptive=1, unaware=True)
    (again,) = grouped(duel(first, NEXT, NEXT, given={"4.ann.attack": 14}), "again")
    assert (again.label, again.score) == ("Again: Attack on Orc with Axe, right arm, Deceptive levels 1", 11)
    assert again.command["attacks"] == [{"target": "orc", "weapon": "Axe", "location": "right_arm", "deceptive": 1}]
    fled = {"kind": "edit", "who": "orc", "status": "fled"}
    assert not grouped(duel(first, fled, NEXT, given={"4.ann.attack": 14}), "again")
    assert not grouped(duel(first, given={"4.ann.attack": 14}), "again")


def test_a_wait_can_be_set_off_in_another_fighters_turn():
    waiting = duel({"kind": "act", "maneuver": "wait"}, NEXT)
    axe, _gun = grouped(waiting, "waited")
    assert (axe.command["who"], axe.score, list(axe.targets)) == ("ann", 15, ["orc"])
    assert not grouped(knockdown.play(waiting.fight, [axe.command], given={"6.ann.attack": 16}), "waited")
    assert not grouped(knockdown.play(waiting.fight, [NEXT]), "waited")


def test_a_body_shows_cost_armor_and_cripplings():
    hurt = duel(hit("orc", injury=7, location="left_leg"), dr={"all": 1, "torso": {"all": 4, "cr": 2}})
    body = parts(hurt, "orc")
    assert body["torso"] == {"id": "torso", "label": "Torso", "spot": "torso", "armor": "DR 4/2"}
    assert (body["skull"]["cost"], body["skull"]["armor"]) == ("-7", "DR 3")
    assert [name for name, part in body.items() if part.get("crippled")] == ["left_leg"]
    wolf = parts(duel(body="quadruped"), "orc")
    assert ("tail" in wolf, any("spot" in part for part in wolf.values())) == (True, False)


def test_one_roll_can_be_thrown_while_the_rest_are_asked_for():
    fight, blow = knockdown.play("traveller", [join("jo", "traveller")]).fight, [hit("jo", damage="3D")]
    asked = knockdown.play(fight, blow, ask=True, given={"2.jo.location": 36}, seed="1")
    assert (asked.ask.purpose, asked.ask.each_die) == ("damage", 3)
    thrown = knockdown.play(fight, blow, ask=True, given={**asked.given, asked.ask.key: "throw"}, seed="1")
    assert thrown.given[asked.ask.key] == knockdown.play(fight, blow, given=asked.given, seed="1").given[asked.ask.key]
    assert thrown.ask.purpose == "pick"
