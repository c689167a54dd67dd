"""A Traveller's attack. The figures are those of the Cepheus Engine SRD's chapter on personal combat."""

import pytest

import knockdown
from tests.fight.table import START, conditions, join, refused
from tests.support import refusal

RIFLE, BLADE = {"name": "Rifle", "skill": 1, "damage": "3D"}, {"name": "Blade", "damage": "2D", "melee": True}


def started(*more, **ann):
    joins = [join("ann", "traveller", "crew", **{"weapons": [RIFLE], **ann})]
    joins += [join(who, "traveller", "foes") for who in ("pirate", *more)]
    order = START | {"id": "start", "order": [each["who"] for each in joins]}
    return knockdown.play("traveller", [*joins, order], options={"base": "cepheus"})


def say(text):
    return {"kind": "say", "id": "a", "text": text}


def test_a_hit_adds_its_effect_and_takes_the_turn():
    result = started(conditions=["prone"])
    offer = result.legal[0]
    assert (offer.label, offer.score) == ("Attack with Rifle", "7+")
    given = {"4.ann.attack": 10, "4.ann.damage": [1, 1, 1], "4.ann.location": 34}
    done = knockdown.play(result.fight, [offer.command | {"modifier": -1, "stand": True}], given=given)
    assert done.line.startswith("Ann gets up. Ann hits Pirate with Rifle: 10 against 8. Pirate takes 5 damage")
    assert conditions(done, "ann") == []
    assert "already attacked" in refused(done.fight, offer.command).message
    bad = join("cy", "traveller", weapons=[{"name": "Rifle", "damage": "lots"}])
    assert "weapons[0].damage" in refusal("fight.play", ruleset="traveller", commands=[bad]).message


def test_melee_takes_the_better_of_str_and_dex_and_a_preview_reads_as_the_offer_does():
    result = started(weapons=[RIFLE, BLADE], full={"str": 12, "dex": 5, "end": 7})
    offers = result.legal[:2]
    assert [each.score for each in offers] == ["8+", "6+"]
    commands = [each.command | {"modifier": 1} for each in offers]
    forecasts = knockdown.call("fight.preview", {"fight": result.fight, "commands": commands})["forecasts"]
    assert [each["score"] for each in forecasts] == ["7+", "5+"]


def test_the_prone_get_up_to_attack_in_melee():
    result = started(weapons=[BLADE], conditions=["prone"])
    assert "must get up first" in refused(result.fight, say("attack")).message
    assert result.legal[0].label == "Get up and attack with Blade"
    assert conditions(knockdown.play(result.fight, [result.legal[0].command]), "ann") == []


@pytest.mark.parametrize(
    ("text", "target"),
    [
        ("attack pirate", 7),
        ("attack", 7),
        ("Ann shoots the pirate with rifle", 7),
        ("shoot at pirate -2 +1", 8),
        ("stand and attack pirate -2 with rifle", 9),
    ],
)
def test_an_attack_can_be_typed(text, target):
    result = knockdown.play(started().fight, [say(text)], given={"a.ann.attack": 2})
    assert result.line == f"Ann misses Pirate with Rifle: 2 against {target}."


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("attack", "say whom to attack: Pirate or Robot"),
        ("attack pirat with rifel", "The nearest is 'Rifle'"),
        ("attack pirate at head", "could not make sense of 'at head'"),
        ("stand", "stand and attack WHO"),
    ],
)
def test_a_typed_slip_is_named(text, words):
    assert words in refused(started("robot").fight, say(text)).message


def test_with_no_foe_standing_the_fallen_can_be_attacked():
    over = knockdown.play(started().fight, [{"kind": "edit", "who": "pirate", "add": ["unconscious"]}])
    assert [move.targets for move in over.legal if move.group == "attack"] == [["pirate"]]
