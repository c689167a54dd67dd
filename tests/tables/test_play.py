"""Moves, asks and corrections at a table."""

import asyncio

import jsonschema

import knockdown
from tests.tables.party import ANN, NEXT, ORC, Key, attack, call, hurt, join, pushed, refusal


async def test_an_attack_passes_from_phone_to_phone(party):
    watching = await party.bob.watch()
    gm, ann = party.gm, party.ann
    waiting = await party.orc_hits_ann()
    assert (waiting["revision"], waiting["legal"], waiting["ask"]["key"]) == (5, [], "6.ann.defense_choice")
    assert (await ann("view"))["ask"] == waiting["ask"]
    seen = await party.bob("view")
    assert (seen["ask"], seen["asking"], seen["rolled"]) == (None, {"who": "ann", "text": "Waiting for Ann."}, [])
    assert (await refusal(gm.play(NEXT))).word == (await refusal(gm("undo"))).word == "ask_open"
    assert (await refusal(ann.answer("duck"))).word == "impossible_roll"

    await ann.play(ask=["defense"])
    assert (await ann.answer("dodge"))["ask"]["purpose"] == "defense"
    assert (await refusal(ann.play(given={"6.ann.defense_choice": "parry"}))).word == "not_asked"
    done = await ann.answer(15)
    assert (done["revision"], done["asking"], done["yours"]) == (6, None, ["ann"])
    assert done["fight"]["fighters"]["ann"]["combatant"]["hp"] == 12 - done["log"][-1]["wounds"][0]["injury"] < 12
    while (push := await pushed(watching))[1]["serial"] < done["serial"]:
        pass
    assert push == ("table.changed", await party.bob("view"))


async def test_a_defender_is_told_who_attacks_where_and_with_what(party, http):
    await party.ann.play(attack("bob", location="neck"), ask=["attack"])
    await party.ann.answer(9)
    assert (await party.bob("view"))["ask"]["lead_in"] == "Ann attacks Bob's neck with Sword."

    gm, sheet = await Key.open(http, ruleset="d6"), {"con": "3D", "perception": "3D", "dodge": "3D"}
    sheet["weapons"] = [{"name": "Blaster", "skill": "5D", "damage": "4D"}]
    both = [join(who, {**sheet, "name": who.title()}, who) for who in ("han", "jix")]
    await gm.play(*both, {"kind": "start", "order": ["han", "jix"]})
    jix = await gm.guest("jix")
    await gm.play({"kind": "say", "text": "attack jix at head"})
    assert (await jix("view"))["ask"]["lead_in"] == "Han attacks Jix's head with Blaster."


async def test_the_gm_can_answer_for_a_player_or_cancel(party):
    await party.orc_hits_ann()
    assert (await refusal(party.ann("cancel"))).code == -32002
    cancelled = await party.gm("cancel")
    assert (cancelled["revision"], cancelled["entries"], cancelled["ask"]) == (5, 5, None)
    assert (await refusal(party.gm("cancel"))).code == -32007
    await party.gm.play(attack("ann"), given={"6.orc.attack": 10})
    assert (await party.gm.answer("parry"))["entries"] == 6


async def test_the_gm_throws_real_dice_for_an_npc_in_a_players_move(party):
    await party.gm.play(ask=True)
    await party.ann.play(ask=["attack"])
    await party.ann.play(attack("orc"))
    seen = await party.ann.answer(9)
    assert (seen["ask"], seen["asking"]) == (None, {"who": None, "text": "Waiting for the GM."})
    assert [(roll["purpose"], roll["total"]) for roll in seen["rolled"]] == [("attack", 9)]
    assert (await party.gm("view"))["ask"]["key"] == "5.orc.defense_choice"


async def test_a_repeat_changes_nothing_and_a_stale_move_is_refused(party):
    gm = party.gm
    first, second = await asyncio.gather(*(gm.play(hurt("orc"), id="same", revision=4) for _ in range(2)))
    assert first == second == await gm.play(hurt("orc"), id="same")
    assert first["revision"] == first["entries"] == 5
    stale = await refusal(party.ann.play(NEXT, id="same", revision=4))
    assert (stale.code, stale.error["data"]["revision"]) == (-32008, 5)
    assert (await party.ann.play(NEXT, id="same", revision=5))["revision"] == 6  # each key has ids of its own
    undone = await gm("undo", id="u", revision=6)
    assert await gm("undo", id="u") == undone
    assert (undone["revision"], undone["entries"]) == (7, 5)
    assert await gm("invite", id="i") == await gm("invite", id="i") != await gm("invite", id="j")
    assert ((view := await gm("view"))["revision"], len(view["keys"])) == (7, 4)


async def test_corrections_match_those_of_a_saved_fight(http):
    gm, log = await Key.open(http), None
    steps = [
        ("play", {"commands": [join("ann", ANN), join("orc", ORC), *[hurt("orc")] * 12, hurt("ann", 7)], "seed": "s"}),
        ("amend", {"entry": 3, "commands": [hurt("orc", 5)]}),
        ("remove", {"entry": 4}),
        ("undo", {}),
        ("undo", {}),
        ("redo", {}),
        ("reroll", {"roll": "15.ann.knockdown", "seed": "luck"}),
        ("correct", {"who": "ann", "combatant": {"hp_max": 20}}),
        ("play", {"commands": [hurt("orc")], "seed": "s", "options": {"bleeding": True}}),
        ("undo", {}),
        ("play", {"commands": [hurt("orc", 2)], "seed": "s"}),
    ]
    for verb, params in steps:
        view = await gm(verb, **params)
        own = {"key" if name == "roll" else name: value for name, value in params.items()}
        kept = knockdown.call(f"log.{verb}", {**own, **({"log": log} if log else {"ruleset": "gurps"})})
        log = kept["log"]
        assert (await gm("export"))["log"] == log
        assert all(view[name] == kept[name] for name in ("fight", "legal", "line", "undo", "redo"))
        assert [each["line"] for each in view["log"]] == [each["line"] for each in log["entries"][-10:]]
    assert [each["number"] for each in (await gm("view", before=7))["log"]] == [1, 2, 3, 4, 5, 6]


async def test_a_correction_asks_a_player_for_the_choice_that_it_newly_needs(party):
    await party.ann.play(NEXT)
    await party.gm.play(attack("ann"), given={"6.orc.attack": 16})
    await party.gm("amend", entry=6, given={"6.orc.attack": 10})
    done = await party.ann.answer("none")
    assert (done["line"], done["entries"], done["log"][-1]["wounds"][0]["who"]) == (
        "The GM corrected the log.",
        6,
        "ann",
    )


async def test_house_rules(party):
    assert (await party.gm.play(options={"bleeding": True}))["revision"] == 5
    assert (await party.gm.play(options={"bleeding": True}))["revision"] == 5
    assert (await refusal(party.gm.play(options={"bleding": True}))).code == -32602
    assert (await party.ann("view"))["fight"]["options"] == {"bleeding": True}
    assert (
        await refusal(Key.open(party.gm.http, log=(await party.gm("export"))["log"], options={"x": 1}))
    ).code == -32602


async def test_the_published_examples_run_in_turn_and_fit_their_schemas(http):
    document, known = await call(http, "rpc.discover"), {}
    methods = [method for method in document["methods"] if method["name"].startswith("table.")]
    assert {"table.open", "table.invite", "table.play", "table.view", "table.watch"} <= {m["name"] for m in methods}
    for method in methods:
        (example,) = method["examples"]
        params = {each["name"]: known.get(each["name"], each["value"]) for each in example["params"]}
        if method["name"] in (
            "table.watch",
            "table.cancel",
            "table.advise",
        ):  # over HTTP, no ask, not started
            assert (await refusal(call(http, method["name"], **params))).code in (-32600, -32007)
            continue
        result = await call(http, method["name"], **params)
        jsonschema.validate(result, {**method["result"]["schema"], "components": document["components"]})
        known = {name: result[name] for name in ("table", "key", "invite") if name in result} | known
