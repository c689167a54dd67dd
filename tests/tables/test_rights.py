"""What a key may do, and who may reach a table at all."""

import pytest
from aiohttp import WSMsgType

from tests.fight import table as small
from tests.support import Service, rpc
from tests.tables.party import ANN, NEXT, ORC, Key, Party, attack, call, hurt, join, pushed, refusal

TOKEN = {"Authorization": "Bearer the-token"}
RULINGS = {"skill": 30, "damage": "9d cut", "modifiers": {"value": 9}, "unaware": True, "from": "behind", "moved": 9}


def say(text):
    return {"kind": "say", "text": text}


async def test_what_only_the_gm_may_do_is_refused_and_changes_nothing(party):
    ann, before = party.ann, await party.gm("view")
    commands = [
        *([attack("orc", **{name: value})] for name, value in RULINGS.items()),
        *([attack("orc") | more] for more in ({"overrule": True}, {"who": "orc"}, {"who": "bob"}, {"id": "lucky"})),
        *([{"kind": kind}] for kind in ("start", "end")),
        *([{"kind": kind, "who": "ann"}] for kind in ("leave", "edit", "reorder")),
        *([say(text)] for text in ("orc is prone", "hit orc 5", "attack orc +5", "end", "orc waits")),
        [hurt("orc")],
        [hurt("ann")],
        [NEXT, NEXT],
        [NEXT, attack("bob")],
        [attack("orc"), attack("orc")],
        [attack("orc"), join("cat", ANN)],
        [join("cat", ANN) | {"copies": 2}],
        [join(f"cat{number}", ANN) for number in range(10)],
    ]
    calls = [
        *(("play", {"commands": each}) for each in commands),
        ("play", {"commands": [attack("orc")], "seed": "a good one"}),
        ("play", {"commands": [attack("orc")], "given": {"5.orc.defense": 18}}),
        ("play", {"options": {"bleeding": True}}),
        ("play", {"ask": {"orc": True}}),
        *((verb, {}) for verb in ("undo", "redo", "cancel", "export", "close", "invite")),
        *((verb, {"entry": 1}) for verb in ("amend", "remove")),
        ("reroll", {"roll": "4.ann.initiative"}),
        ("correct", {"who": "ann", "combatant": {"ht": 20}}),
        ("offer", {"fighters": ["orc"]}),
        ("take", {"who": "orc"}),
        ("withdraw", {"invite": party.bob.invite}),
    ]
    for verb, params in calls:
        refused = await refusal(ann(verb, **params))
        assert (refused.code, refused.word) == (-32002, "forbidden"), (verb, params, refused)
    for command in (NEXT, attack("orc"), say("next"), say("attack orc")):
        assert (await refusal(party.bob.play(command))).code == -32002
    assert (await refusal(party.bob.play(attack("orc") | {"who": "bob"}))).code == -32007
    assert await party.gm("view") == before


async def test_a_player_is_offered_and_may_send_their_own_moves(party):
    everything, hers = (await party.gm("view"))["legal"], (await party.ann("view"))["legal"]
    assert hers == [move for move in everything if move["command"]["kind"] in ("act", "next")]
    assert (await party.bob("view"))["legal"] == []
    await party.ann.play(attack("orc", location="neck", unaware=False, modifiers=[]) | {"overrule": False})
    await party.gm("undo")
    view = await party.ann.play(say("all-out defense dodge"), NEXT)
    assert (view["fight"]["acting"], view["log"][-2]["commands"][0]["maneuver"]) == ("orc", "all_out_defense")


async def test_a_player_gives_only_the_roll_that_is_asked_of_them(party):
    await party.orc_hits_ann()
    assert (await refusal(party.bob.play(given={"6.ann.defense_choice": "none"}))).code == -32002
    assert (await refusal(party.ann.play(given={"6.ann.defense_choice": "none", "6.orc.damage": 2}))).code == -32002
    assert (await refusal(party.ann.play(given={"6.orc.attack": 18}))).word == "not_asked"
    await party.ann.play(given={"6.ann.defense_choice": "dodge"}, ask=True)
    roll = {"6.ann.defense": 5}
    assert (await refusal(party.ann.play(given={"6.ann.defense_choice": "parry", **roll}))).code == -32002
    assert (await party.ann.play(given={"6.ann.defense_choice": "dodge", **roll}))["revision"] == 6


async def test_a_move_that_passes_the_turn_does_not_also_end_the_next(http):
    gm = await Key.open(http, ruleset="d6")
    await gm.play(*(small.join(who, "d6") for who in "abc"), {"kind": "start", "order": list("abc")})
    view = await (await gm.guest("a")).play({"kind": "act", "action": "hold"}, NEXT)
    assert view["fight"]["acting"] == "b"


async def test_the_first_to_take_an_offered_fighter_has_it(party):
    await party.gm("offer", fighters=["orc"])
    offered = await party.ann("view")
    assert (offered["offered"], offered["fight"]["fighters"]["orc"]["combatant"]) == (["orc"], {"conditions": []})
    taken = await party.bob("take", who="orc")
    assert (taken["yours"], taken["offered"], taken["revision"]) == (["orc", "bob"], [], 4)
    assert taken["fight"]["fighters"]["orc"]["combatant"]["hp"] == 713
    assert (await refusal(party.ann("take", who="orc"))).code == -32002
    await party.gm("take", who="orc")
    assert (await party.bob("view"))["yours"] == ["bob"]


async def test_an_id_that_is_used_again_shows_nobody_anothers_numbers(party):
    await party.gm.play(hurt("orc"), {"kind": "leave", "who": "orc"}, {"kind": "leave", "who": "bob"})
    assert (await refusal(party.ann.play(join("orc", ANN)))).word == "duplicate"
    brought = await party.ann.play({"kind": "join", "name": "Orc", "hp_max": 9, "ht": 9, "basic_speed": 1})
    assert brought["yours"] == ["ann", "orc-2"]
    await party.gm.play(join("bob", ORC))
    for view in (brought, await party.bob("view")):
        assert "713" not in str({**view, "table": ""})
    await party.gm("undo")
    await party.gm("undo")
    await party.gm("redo")
    assert (await party.ann("view"))["yours"] == ["ann", "orc-2"]


async def test_a_newcomer_rolls_their_own_initiative(http):
    gm = await Key.open(http, ruleset="traveller")
    await gm.play(small.join("thug", "traveller"), small.START)
    player = await gm.guest()
    assert (await player.play(small.join("kim", "traveller"), ask=True))["ask"]["key"] == "3.kim.initiative"
    assert (await player.answer(12))["yours"] == ["kim"]


async def test_a_key_stands_in_for_the_token_until_it_is_withdrawn(serve):
    http = await serve(token="the-token")
    party, other = await Party.at(http, TOKEN), await Key.open(http, TOKEN)
    ann, sheet = party.ann, '{"name": "Cat", "system": {"HP": {"max": 9}, "attributes": {"HT": {"value": 9}}}}'
    hers = {"Authorization": f"Bearer {ann.key}"}
    assert (await call(http, "gurps.describe", hers))["id"] == "gurps"
    assert (await call(http, "character.read", hers, text=sheet))["combatant"]["name"] == "Cat"
    assert (await http.post("/import", data=sheet, headers=hers)).status == 200
    assert (await call(http, "service.hello", token=ann.key))["authorized"]
    for headers in (hers, {"Authorization": f"Bearer {party.gm.key}"}, None):
        for method, params in (("table.open", {"ruleset": "d6"}), ("table.upload", {"base64": ""}), ("fight.play", {})):
            assert (await refusal(call(http, method, headers, **params))).code == -32002
    for table, key in ((other.table, ann.key), (other.table, other.table + ann.key[12:]), (ann.table, "the-token")):
        assert (await refusal(call(http, "table.view", TOKEN, table=table, key=key))).word == "no_such_key"

    socket = await ann.watch()
    await socket.send_json(rpc("gurps.describe"))
    assert "result" in await socket.receive_json()
    await party.gm("withdraw", invite=ann.invite)
    assert await pushed(socket) == ("table.closed", {"table": ann.table, "plain": "The GM has withdrawn your key."})
    assert (await socket.receive()).type is WSMsgType.CLOSE
    assert (await refusal(ann("view"))).code == (await refusal(call(http, "gurps.describe", hers))).code == -32002
    assert (await http.post("/import", data=sheet, headers=hers)).status == 401


@pytest.mark.parametrize(
    ("access", "origin", "host", "opens"),
    [
        ({}, "http://127.0.0.1:3420", "127.0.0.1:3420", True),
        ({}, "http://localhost:3420", "localhost:3420", True),
        ({}, "http://[::1]:3420", "[::1]:3420", True),
        ({}, "https://elsewhere.example", "127.0.0.1:3420", False),
        ({}, "http://localhost:30000", "localhost:3420", False),
        ({}, "null", "127.0.0.1:3420", False),
        ({}, "http://rebound.example:3420", "rebound.example:3420", False),
        ({}, "http://127.0.0.1.rebound.example", "127.0.0.1.rebound.example", False),
        ({"origins": ("https://ours.example",)}, "https://ours.example", "127.0.0.1:3420", True),
        ({"token": "the-token"}, "https://table.example", "table.example", True),
        ({"token": "the-token"}, "https://elsewhere.example", "table.example", False),
    ],
)
async def test_only_the_services_own_page_opens_a_table(serve, data, access, origin, host, opens):
    http, headers = await serve(**access), {**TOKEN, "Origin": origin, "Host": host}
    async with http.ws_connect("/ws", headers=headers) as socket:
        await socket.send_json([rpc("table.open", {"ruleset": "d6"}), rpc("d6.describe")])
        opened, described = await socket.receive_json()
    posted = await (await http.post("/rpc", json=rpc("table.open", {"ruleset": "d6"}), headers=headers)).json()
    assert [reply.get("error", {}).get("code") for reply in (opened, posted)] == [None if opens else -32002] * 2
    assert "result" in described
    assert data.parent.exists() == opens


def test_no_key_is_logged_or_stored(data):
    with Service("--data", data, "--log-level", "debug") as service:
        gm = service.call("table.open", ruleset="gurps")
        guest = service.call("table.invite", **gm, id="first")
        with pytest.raises(KeyError):
            service.call("table.undo", table=guest["table"], key=guest["key"])
        service.log_with("refused")
        kept = service.log.encode() + b"".join(path.read_bytes() for path in data.parent.iterdir())
    assert gm["table"].encode() in kept
    assert not any(each["key"].partition(".")[2].encode() in kept for each in (gm, guest))
