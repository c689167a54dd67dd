"""A log whose first entries are kept by the client, and summed up in `earlier`."""

import json

import pytest

import knockdown
from tests.support import refusal

JOINS = [{"kind": "join", "who": who, "combatant": {"hp_max": 30, "ht": 11}} for who in ("ann", "orc")]
MOVES = [{"kind": "say", "text": text} for text in ("start", "hit orc 2d cut", "next", "hit ann 2d cr", "next")]
WHOLE = knockdown.call("log.play", {"ruleset": "gurps", "commands": JOINS + MOVES, "seed": "parts"})["log"]


def without_first(count):
    front = knockdown.call("log.open", {"log": {**WHOLE, "entries": WHOLE["entries"][:count]}})
    return {**WHOLE, "earlier": {"entries": count, "fight": front["fight"]}, "entries": WHOLE["entries"][count:]}


@pytest.mark.parametrize(
    ("method", "params"),
    [
        ("log.open", {}),
        ("log.undo", {}),
        ("log.play", {"commands": [{"kind": "say", "text": "hit orc 3d cut"}], "seed": "more"}),
        ("log.amend", {"entry": 6, "given": {"6.ann.damage": 12}}),
        ("log.reroll", {"key": "6.ann.damage", "seed": "luck"}),
        ("log.remove", {"entry": 5}),
    ],
)
def test_the_end_of_a_log_does_what_the_whole_does(method, params):
    whole, part = (knockdown.call(method, {"log": log, **params}) for log in (WHOLE, without_first(4)))
    assert part.pop("log")["entries"] == whole.pop("log")["entries"][4:]
    assert part == whole


def test_what_is_left_out_cannot_be_corrected_and_no_file_may_leave_anything_out():
    log = without_first(4)
    assert "too far back" in refusal("log.remove", log=log, entry=4).message
    assert "too far back" in refusal("log.correct", log=log, who="ann", combatant={"ht": 9}).message
    assert knockdown.call("log.open", {"log": without_first(7)})["undo"] is None
    with pytest.raises(knockdown.KnockdownError, match="only the end"):
        knockdown.SavedFight.load(json.dumps(log))


def test_a_blow_moved_to_another_fighter_keeps_its_damage():
    log = knockdown.call("log.amend", {"log": WHOLE, "entry": 4, "given": {"4.orc.damage": 2}})["log"]
    moved = knockdown.call(
        "log.amend", {"log": log, "entry": 4, "commands": [{"kind": "say", "text": "hit ann 2d cut"}]}
    )
    assert [(roll["key"], roll["total"]) for roll in moved["rolls"]] == [("4.ann.damage", 2)]
