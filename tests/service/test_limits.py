"""Past a limit the answer is a refusal, and nobody waits for another's heavy work. The benchmark has the times."""

import asyncio
import json
import re
import signal

import aiohttp
import pytest
from structlog.testing import capture_logs

import knockdown
from knockdown.service import limits
from tests.support import AVERAGE, HJALMARR, ROOT, TWO_BLOWS, Service, blow, refusal, rpc, run_cli

BLOW = rpc("gurps.resolve", {"combatant": HJALMARR, "events": TWO_BLOWS})
# Most of the budget, so that it is still running after a few other calls have come and gone.
HEAVY = rpc(
    "gurps.odds", {"combatant": {"hp_max": 40, "ht": 12}, "events": [blow(damage="4d cut", location="random")] * 6}
)


def resolve(**params):
    return json.dumps(rpc("gurps.resolve", {"combatant": AVERAGE, **params}))


PAST_A_LIMIT = {
    "message": (resolve(seed="x" * 2**20), "1 MiB"),
    "nesting": (resolve(combatant={**AVERAGE, "memory": json.loads('{"a":' * 40 + "1" + "}" * 40)}), "32 deep"),
    "bottomless": ("[" * 100_000, "32 deep"),
    "batch": (json.dumps([rpc("service.hello")] * 101), "100 calls"),
    "events": (resolve(events=[{"kind": "turn_end"}] * 1001), "events: expected a list of length <= 1000"),
    "traits": (resolve(combatant={**AVERAGE, "traits": [{"name": "Fit"}] * 501}), "combatant.traits: "),
    "traits read": (resolve(combatant={**AVERAGE, "traits": [{"name": "Fit"}] * 101}), "over 100"),
    "modifiers": (resolve(modifiers={"death": [{"reason": "luck", "value": 1}] * 11}), "modifiers.death: at most 10"),
    "faces": (resolve(given={"0.damage": [1] * 401}), "given.0.damage: "),
    "number": (resolve(events=[blow(injury=10**30)]), "events[0].injury: "),
    "dice": (resolve(events=[blow(damage="101d cr")]), "1 to 100 dice"),
    "time": (resolve(events=[{"kind": "time", "seconds": 10**9}]), "events[0].seconds: "),
    "rolls": (
        resolve(
            combatant={"hp": 0, "hp_max": 10, "ht": 2, "conditions": ["unconscious"]},
            events=[{"kind": "time", "seconds": 3 * 10**7}],
        ),
        "5,000 rolls",
    ),
}


@pytest.mark.parametrize("limit", PAST_A_LIMIT)
async def test_past_a_limit_the_refusal_names_it_and_the_connection_lives(http, limit):
    message, words = PAST_A_LIMIT[limit]
    assert words in (await (await http.post("/rpc", data=message)).json())["error"]["message"]
    async with http.ws_connect("/ws") as connection:
        await connection.send_str(message)
        assert words in (await connection.receive_json())["error"]["message"]
        await connection.send_json(BLOW)
        assert "result" in await connection.receive_json()


async def test_a_batch_whose_replies_grow_too_large_has_the_rest_refused(http):
    replies = await (await http.post("/rpc", json=[rpc("rpc.discover")] * 100)).json()
    assert ("result" in replies[0], "8 MiB" in replies[-1]["error"]["message"], len(replies)) == (True, True, 100)


async def test_a_client_that_has_stopped_reading_is_dropped(http, monkeypatch):
    monkeypatch.setattr(limits, "SEND_DEADLINE_SECONDS", 0.05)
    with capture_logs() as logged:
        deaf = await http.ws_connect("/ws")
        for _ in range(600):
            await deaf.send_json(rpc("rpc.discover"))
        async with asyncio.timeout(30):
            while not any(line["event"] == "disconnected" for line in logged):  # noqa: ASYNC110
                await asyncio.sleep(0.05)
    assert len([message async for message in deaf]) < 600


def test_the_heavy_question_is_heavy(budgets):
    """If the odds get so much faster, the tests that use it become races: give it more blows."""
    knockdown.call(HEAVY["method"], HEAVY["params"])
    assert budgets[-1].spent > budgets[-1].most / 2


async def test_odds_stop_when_whoever_asked_has_gone():
    with Service("--log-level", "debug") as service:
        async with aiohttp.ClientSession() as session:
            abandoned = asyncio.ensure_future(session.post(f"{service.url}/rpc", json=HEAVY))
            for _ in range(10):
                await (await session.get(f"{service.url}/health")).read()
            abandoned.cancel()
            await (await session.post(f"{service.url}/rpc", json=HEAVY)).read()
        assert service.log_with("answered").count("answered") == 1


async def test_brackets_in_text_are_not_nesting(over_ws):
    assert "result" in await over_ws("gurps.resolve", {"combatant": {**AVERAGE, "name": '\\"[{' * 50}})


async def test_a_file_over_the_limit_is_refused_with_or_without_a_stated_length(http, monkeypatch):
    monkeypatch.setattr(limits, "MAX_FILE_BYTES", 2**20)

    async def chunks():
        yield b" " * (2**20 + 1)

    for body in (b" " * (2**20 + 1), chunks()):
        response = await http.post("/import", data=body)
        assert (response.status, "1 MiB" in await response.text()) == (413, True)


async def test_connections_past_the_limit_are_turned_away_until_one_closes(http, monkeypatch):
    monkeypatch.setattr(limits, "MAX_CONNECTIONS", 1)
    async with http.ws_connect("/ws"):
        with pytest.raises(aiohttp.WSServerHandshakeError, match="503"):
            await http.ws_connect("/ws")
    await http.get("/health")
    await (await http.ws_connect("/ws")).close()


async def test_a_client_that_has_gone_silent_is_dropped(http, monkeypatch):
    monkeypatch.setattr(limits, "HEARTBEAT_SECONDS", 0.05)
    async with http.ws_connect("/ws", autoping=False) as connection:
        assert [message.type async for message in connection] == [aiohttp.WSMsgType.PING]


@pytest.mark.parametrize(
    ("row", "game", "combatant", "written"),
    [
        ("D6: a die code", "d6", {"con": "3D"}, "{}D".format),
        ("Traveller: points", "traveller", {"full": {"str": 7, "dex": 7, "end": 7}}, int),
        ("Traveller: points", "traveller", {"full": {"str": 7, "dex": 7, "end": 7}}, str),
        ("Traveller: damage added", "traveller", {"full": {"str": 7, "dex": 7, "end": 7}}, "1D+{}".format),
    ],
)
def test_a_games_cap_on_damage_is_as_the_manual_says(row, game, combatant, written):
    stated = re.search(rf"\| {row}.*\| ([\d,]+)", (ROOT / "docs/service.md").read_text("utf-8"))[1]
    most = int(stated.replace(",", ""))
    assert knockdown.resolve(game, combatant, [blow(damage=written(most))]).steps
    error = refusal(f"{game}.resolve", combatant=combatant, events=[blow(damage=written(most + 1))])
    assert error.data["field"] == "events[0].damage"


async def test_odds_run_one_at_a_time_and_blows_go_between(http, over_ws, monkeypatch):
    monkeypatch.setattr(limits, "MAX_WAITING_JOBS", 1)
    jobs = [asyncio.ensure_future(http.post("/rpc", json=HEAVY)) for _ in range(3)]
    (refused,), _ = await asyncio.wait(jobs, return_when=asyncio.FIRST_COMPLETED)
    assert (await refused.result().json())["error"]["code"] == -32005
    assert "result" in await over_ws("gurps.resolve", BLOW["params"])
    assert sum(job.done() for job in jobs) == 1
    assert sorted([(await (await job).json()).get("error") is None for job in jobs]) == [False, True, True]


async def test_the_openrpc_document_is_never_too_busy(http, monkeypatch):
    monkeypatch.setattr(limits, "MAX_WAITING_JOBS", 0)
    replies = await asyncio.gather(*(http.post("/rpc", json=rpc("rpc.discover")) for _ in range(8)))
    assert [(await reply.json()).get("error") for reply in replies] == [None] * 8


async def test_a_reader_that_never_reads_holds_up_nobody(http, over_ws):
    deaf = await http.ws_connect("/ws")
    for _ in range(60):  # their answers are far more than the sockets' buffers hold
        await deaf.send_json(rpc("rpc.discover"))
    for _ in range(50):
        assert "result" in await over_ws("gurps.resolve", BLOW["params"])
    assert len([await deaf.receive_json() for _ in range(60)]) == 60
    await deaf.close()


@pytest.mark.parametrize("how", [signal.SIGTERM, signal.SIGINT])
async def test_stopping_finishes_what_is_in_flight_and_closes_cleanly(how):
    with Service() as service:
        async with (
            aiohttp.ClientSession() as session,
            session.ws_connect(service.ws) as busy,
            session.ws_connect(service.ws) as idle,
        ):
            await busy.send_json(HEAVY)
            posted = asyncio.ensure_future(session.post(f"{service.url}/rpc", json=HEAVY))
            for _ in range(10):  # by now both are in hand
                await (await session.get(f"{service.url}/health")).read()
            service.process.send_signal(how)
            assert (await idle.receive()).data == aiohttp.WSCloseCode.GOING_AWAY
            assert "result" in await busy.receive_json()
            assert (await busy.receive()).data == aiohttp.WSCloseCode.GOING_AWAY
            assert "result" in await (await posted).json()
        assert await asyncio.to_thread(service.process.wait, 20) == 0
        assert "Traceback" not in service.log


def test_a_port_in_use_gets_one_plain_line(service):
    result = run_cli("serve", "--port", service.port)
    assert (result.returncode, result.stderr.count("\n")) == (1, 1)
    assert f"port {service.port} is in use" in result.stderr
