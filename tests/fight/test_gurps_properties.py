"""What holds of every GURPS fight. For a longer run: --hypothesis-profile long."""

import json
import re
from copy import deepcopy

from hypothesis import Phase, given, settings
from hypothesis import strategies as st

import knockdown
from knockdown.engine.errors import ILLEGAL
from knockdown.rules.gurps.combat import stance
from tests.fight.gurps_moves import ACTS, IDS, MEDDLING, SHEETS, WEAPONS
from tests.fight.table import NEXT, START, join
from tests.rules.fights import options

NAMES = dict(zip(IDS, ("Hild", "Grub", "Tam"), strict=True))
NOT_FOR_PEOPLE = re.compile(rf"\b({'|'.join(IDS)}|None)\b|[a-z]_[a-z]|[a-z0-9]\.[a-z]|[\[\]{{}}]")
few = settings(max_examples=settings().max_examples // 10, phases=[Phase.generate])  # shrinking a fight takes minutes


def play(fight, command, dice):
    """Answers each question with any of its options, and throws any total, so that criticals are common."""
    answers = {}
    while True:
        params = {"fight": fight, "commands": [command], "given": answers, "seed": str(fight["revision"])}
        result = knockdown.call("fight.play", {**params, "ask": len(answers) < 12})
        if result["status"] == "done":
            for text in (result["line"], result["summary"], *(move["label"] for move in result["legal"])):
                assert not NOT_FOR_PEOPLE.search(text), text
            return result
        answers[result["ask"]["key"]] = answer(result["ask"], dice)


def answer(ask, dice):
    offered = [option["id"] for option in ask.get("options", ())]
    whole = [name for name in offered if not name.startswith("+")] or ask.get("choices")
    if "dice" in ask and not (whole and dice.random() < 0.3):
        count, add, times = re.fullmatch(r"(\d+)d6([+-]\d+)?(?:x(\d+))?", ask["dice"]).groups()
        return (dice.randint(int(count), 6 * int(count)) + int(add or 0)) * int(times or 1)
    choice = dice.choice(whole)
    extras = [name for name in offered if name == "+feverish" or (name == "+acrobatic" and "dodge" in choice[:5])]
    return choice + "".join(name for name in extras if dice.random() < 0.3)


def begin(data):
    joins = [
        {"kind": "join", "who": who, "side": name, "combatant": {**data.draw(SHEETS), "name": name}}
        for who, name in NAMES.items()
    ]
    joins[0]["combatant"].pop("hp", None)  # someone must be able to fight
    request = {"ruleset": "gurps", "commands": [*joins, START], "options": data.draw(options("gurps")), "seed": "s"}
    return knockdown.call("fight.play", request)


def legal_play(data, dice, turns):
    """Each result of a fight in which fighters take what is offered, while the GM meddles."""
    result = begin(data)
    for _ in range(turns):
        if dice.random() < 0.3:
            result = play(result["fight"], data.draw(MEDDLING), dice)
        for _ in range(10):
            yield result
            moves = [move["command"] for move in result["legal"] if move["command"]["kind"] == "act"]
            if not moves or (result["fight"]["acting"] and moves == [{"kind": "act", "maneuver": "do_nothing"}]):
                break
            attacks = [move for move in moves if "attacks" in move]
            result = play(result["fight"], dice.choice(attacks if attacks and dice.random() < 0.6 else moves), dice)
        else:
            raise AssertionError("This turn never runs out of moves.")
        result = play(result["fight"], NEXT, dice)


def dice_from(data):
    return data.draw(st.randoms(use_true_random=True))


@few
@given(st.data())
def test_whatever_is_offered_is_accepted_and_every_turn_can_end(data):
    dice = dice_from(data)
    for result in legal_play(data, dice, 9):
        assert knockdown.call("fight.play", {"fight": result["fight"]})["legal"] == result["legal"]
        for move in dice.sample(result["legal"], min(3, len(result["legal"]))):
            command = json.dumps(move["command"])
            if "targets" in move:
                command = re.sub(r'"target": "\w+"', f'"target": "{dice.choice(move["targets"])}"', command)
            assert play(result["fight"], json.loads(command), dice)["line"]


@few
@given(st.data())
def test_any_act_is_made_or_refused_with_a_reason_and_a_refusal_changes_nothing(data):
    dice = dice_from(data)
    for result in legal_play(data, dice, 5):
        fight, before = result["fight"], deepcopy(result["fight"])
        for command in data.draw(st.lists(ACTS, min_size=2, max_size=2)):
            try:
                after = play(fight, command, dice)
            except knockdown.KnockdownError as error:
                refusal = error
            else:
                play(after["fight"], NEXT, dice)
                continue
            assert refusal.code in (ILLEGAL, -32602), refusal.message
            assert refusal.code != ILLEGAL or (
                refusal.message.endswith(".") and not NOT_FOR_PEOPLE.search(refusal.message)
            ), refusal.message
            assert fight == before
            assert knockdown.call("fight.play", {"fight": fight})["legal"] == result["legal"]


def test_each_offer_lists_only_the_foes_that_it_can_reach():
    ann = join("ann", side="us", basic_speed=7, weapons=[WEAPONS[0], WEAPONS[3]])
    shot = {"kind": "act", "attacks": [{"target": "far", "weapon": "Rifle", "distance": 30}]}
    commands = [ann, join("far", side="them"), join("near", side="them"), START, shot, *[NEXT] * 3]
    result = knockdown.play("gurps", commands, given={"5.ann.attack": 15})
    targets = {move.label: list(move.targets) for move in result.legal if move.label.startswith("Attack: ")}
    assert targets["Attack: Sword (Swung), 1d+1 cut"] == ["near"]
    assert targets["Attack: Rifle at 30 yards, 2d pi"] == ["far"]
    assert targets["Attack: Rifle at 10 yards, 2d pi"] == ["near"]


_word = st.sampled_from([*IDS, "", "?", "sword", "rifle", "attack", "all_out_attack", "wait", "double", "aim", "feint"])
_value = _word | st.booleans() | st.sampled_from([0, 1, 2, 10**6]) | st.lists(_word | st.tuples(_word, st.just(99)))
_parts = {"stance": stance.Stance, "focus": stance.Focus, "hold": stance.Hold, "gear": stance.Gear}
_sound = {"focus": {"kind": "feint", "target": "orc", "amount": 1}, "hold": {"by": "orc"}}


@few
@given(st.data())
def test_a_fight_with_corrupted_memory_goes_on_or_is_refused(data):
    dice = dice_from(data)
    for result in legal_play(data, dice, 4):
        fight = deepcopy(result["fight"])
        memory = fight["fighters"][data.draw(st.sampled_from(IDS))]["combatant"]["memory"]
        part = data.draw(st.sampled_from(sorted(_parts)))
        forged = data.draw(st.dictionaries(st.sampled_from(_parts[part].__struct_fields__), _value, max_size=1))
        memory[part] = {**_sound.get(part, {}), **memory.get(part, {}), **json.loads(json.dumps(forged))}
        for command in (dice.choice(result["legal"])["command"], data.draw(ACTS), NEXT):
            try:
                fight = knockdown.call("fight.play", {"fight": fight, "commands": [command], "seed": "s"})["fight"]
            except knockdown.KnockdownError as error:
                code = error.code
                assert code != -32603
