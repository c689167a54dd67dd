"""The protocol, as its clients meet it."""

import json
import subprocess

import jsonschema
import pytest
from jsonrpc_websocket import Server
from structlog.testing import capture_logs

from knockdown.rpc import methods
from tests.support import AVERAGE, HJALMARR, TURN, TWO_BLOWS, blow, rpc

FIGHT = {"combatant": HJALMARR, "events": TWO_BLOWS, "given": {"0.knockdown": 12, "1.knockdown": 15}}


async def test_an_off_the_shelf_client_plays_the_hjalmarr_fight(service):
    server = Server(service.ws)
    await server.ws_connect()
    try:
        assert "gurps" in (await server.service.hello(protocol=1))["rulesets"]
        hit = await server.gurps.resolve(**FIGHT)
        worse = await server.gurps.resolve(**{**FIGHT, "given": {"0.knockdown": 12, "1.knockdown": 16}})
        later = await server.gurps.resolve(combatant=hit["combatant"], events=TURN, given={"1.stun_recovery": 13})
    finally:
        await server.close()
    assert [(roll["target"], roll["success"]) for roll in hit["rolls"]] == [(16, True), (11, False)]
    assert (hit["added"], worse["added"]) == (["prone", "reeling", "stunned"], ["prone", "reeling", "unconscious"])
    assert (later["rolls"][0]["target"], later["combatant"]["conditions"]) == (13, ["prone", "reeling"])
    assert all(step["page"].startswith("B") for step in hit["steps"])


def test_plain_curl_works(service):
    command = ["curl", "-sS", "--noproxy", "*", f"{service.url}/rpc", "-d", json.dumps(rpc("gurps.resolve", FIGHT))]
    assert json.loads(subprocess.check_output(command))["result"]["summary"] == "Hjalmarr is stunned and falls prone."


@pytest.mark.parametrize(
    ("message", "code"),
    [
        ("", -32700), ("{", -32700), ("5 5", -32700), ("5", -32600), ("[]", -32600), ("{}", -32600),
        ('{"jsonrpc":"1.0","id":1,"method":"service.hello"}', -32600),
        ('{"jsonrpc":"2.0","id":{},"method":"service.hello"}', -32600),
        (json.dumps(rpc("gurps.resolv")), -32601),
        (json.dumps(rpc("gurps.resolve", [1])), -32602),
        (json.dumps(rpc("gurps.resolve")), -32602),
        ('{"jsonrpc":"2.0","id":1,"method":"gurps.resolve","params":{"seed":1e999}}', -32602),
        (json.dumps(rpc("service.hello", {"protocol": 2})), -32001),
        (b"\x00", -32600),
    ],
)  # fmt: skip
async def test_bad_input_gets_its_code_and_the_connection_lives(http, message, code):
    async with http.ws_connect("/ws") as socket:
        await (socket.send_bytes if isinstance(message, bytes) else socket.send_str)(message)
        assert (await socket.receive_json())["error"]["code"] == code
        await socket.send_json(rpc("gurps.resolve", FIGHT, "next"))
        assert (await socket.receive_json())["id"] == "next"


async def test_a_batch_answers_each_call_and_no_notification(http):
    notice = {"jsonrpc": "2.0", "method": "gurps.resolve"}
    replies = await (
        await http.post("/rpc", json=[rpc("service.hello", call_id=None), notice, 7, rpc("nope", call_id=2)])
    ).json()
    assert [(each["id"], each.get("error", {}).get("code")) for each in replies] == [
        (None, None),
        (None, -32600),
        (2, -32601),
    ]
    assert (await http.post("/rpc", json=notice)).status == 204
    assert (await http.post("/rpc", json=[notice])).status == 204


async def test_a_bug_of_ours_is_an_error_reply_and_the_connection_lives(over_ws, monkeypatch):
    with monkeypatch.context() as patch, capture_logs() as logged:
        patch.setattr(methods, "resolve", lambda *_: 1 / 0)
        assert (await over_ws("gurps.resolve", FIGHT))["error"]["code"] == -32603
    assert "internal error" in [line["event"] for line in logged]
    assert "result" in await over_ws("gurps.resolve", FIGHT)


async def test_another_process_gives_the_same_bytes_for_a_seed(http, service):
    events = [blow(damage="2d cut", location="random"), *TURN] * 3
    body = json.dumps(
        rpc("gurps.resolve", {"combatant": AVERAGE, "events": events, "seed": "s", "given": {"a": 1, "b": 2}})
    )
    assert await (await http.post("/rpc", data=body)).read() == service.get("/rpc", body.encode())


async def test_every_method_has_an_example_that_runs_and_fits_its_schemas(over_ws):
    document = (await over_ws("rpc.discover"))["result"]
    assert {"service.hello", "rpc.discover", "gurps.resolve", "gurps.odds", "gurps.describe"} <= {
        m["name"] for m in document["methods"]
    }
    for method in (each for each in document["methods"] if not each["name"].startswith("table.")):  # tests/tables
        (example,) = method["examples"]
        params = {each["name"]: each["value"] for each in example["params"]}
        result = (await over_ws(method["name"], params))["result"]
        assert example["result"]["value"].items() <= result.items()
        checks = [(params[each["name"]], each["schema"]) for each in method["params"] if each["name"] in params]
        for value, schema in [*checks, (result, method["result"]["schema"])]:
            jsonschema.Draft202012Validator({**schema, "components": document["components"]}).validate(value)


def test_on_start_it_says_where_it_listens_and_what_to_do(service):
    assert f"listening on {service.url}" in service.banner
    assert service.ws in service.banner
    assert "install-module" in service.banner
