"""A client that leaves, or stops reading, takes its work and its memory with it."""

import asyncio
import json
import socket
import ssl
import threading
import tracemalloc

import aiohttp
import pytest
import trustme
from aiohttp.test_utils import TestServer

from knockdown.fight.simulation.runs import Simulation
from knockdown.service import limits
from knockdown.service.app import make_app
from knockdown.service.session import OneAtATime
from tests.fight.simulating import endless
from tests.service.test_limits import BLOW, HEAVY
from tests.support import rpc

ENDLESS = [HEAVY] * 100  # about a minute of work
LIGHT = rpc("gurps.odds", BLOW["params"])


async def until(holds):
    async with asyncio.timeout(30):
        while not holds():  # noqa: ASYNC110
            await asyncio.sleep(0.02)


async def by_closing_frame(http, behind=()):
    """As a browser does: the connection stays open until the service answers the frame."""
    connection = await http.ws_connect("/ws", timeout=aiohttp.ClientWSTimeout(ws_close=60))
    for message in (ENDLESS, *behind):
        await connection.send_json(message)
    return connection.close


async def by_closing_frame_behind_other_calls(http):
    return await by_closing_frame(http, [BLOW] * 20)


async def by_vanishing_behind_more_calls_than_are_read(http):
    connection = await http.ws_connect("/ws")
    for message in (ENDLESS, *[rpc("service.hello", {"token": "x" * 600_000})] * 4):
        await connection.send_json(message)

    async def leave():
        connection.get_extra_info("socket").shutdown(socket.SHUT_RDWR)

    return leave


async def by_dropping_a_post(http):
    posted = asyncio.ensure_future(http.post("/rpc", json=ENDLESS))

    async def leave():
        posted.cancel()

    return leave


@pytest.mark.parametrize(
    "ask",
    [
        by_closing_frame,
        by_closing_frame_behind_other_calls,
        by_vanishing_behind_more_calls_than_are_read,
        by_dropping_a_post,
    ],
)
async def test_a_batch_of_odds_stops_when_its_client_leaves(http, monkeypatch, ask):
    working, turn = [], OneAtATime.turn
    monkeypatch.setattr(OneAtATime, "turn", lambda queue: working.append(asyncio.current_task()) or turn(queue))
    leave = await ask(http)
    await until(lambda: working)
    async with asyncio.timeout(30):
        await leave()
    await until(working[0].done)
    assert len(working) < len(ENDLESS) / 2


@pytest.mark.parametrize(
    ("method", "game"), [("simulate", "gurps"), ("simulate", "d6"), ("simulate", "traveller"), ("compare", "gurps")]
)
async def test_a_simulation_lets_a_blow_by_and_stops_when_its_client_leaves(http, monkeypatch, method, game):
    begun, run = [], Simulation.run
    monkeypatch.setattr(Simulation, "run", lambda *given: begun.append(asyncio.current_task()) or run(*given))
    set_up = {"fight": endless(game), "max_rounds": 1_000}  # left alone, it makes 1,000 runs of 2,000 turns
    params = set_up if method == "simulate" else {"first": set_up, "second": set_up}
    async with http.ws_connect("/ws") as connection:
        await connection.send_json(rpc(f"fight.{method}", {**params, "runs": 1_000}))
        await until(lambda: begun)
        assert "result" in await (await http.post("/rpc", json=BLOW)).json()
    await until(begun[0].done)
    assert len(begun) < 500


async def test_calls_sent_during_a_long_one_are_answered_in_order_and_pings_at_once(http, monkeypatch):
    monkeypatch.setattr(limits, "LONG_CALL_SECONDS", 0)
    monkeypatch.setattr(limits, "MAX_READ_AHEAD", 3)
    async with http.ws_connect("/ws", autoping=False) as connection:
        await connection.send_json(HEAVY)
        await connection.ping(b"there?")
        for number in range(2, 10):
            await connection.send_json({**(LIGHT if number % 2 else BLOW), "id": number})
        assert (await connection.receive()).data == b"there?"
        answered = []
        while len(answered) < 9:
            if (message := await connection.receive()).type is aiohttp.WSMsgType.TEXT:
                answered.append(message.json()["id"])
        assert answered == list(range(1, 10))


async def test_a_file_being_read_keeps_its_turn_though_its_client_has_left():
    queue, begun, may_end = OneAtATime(), threading.Event(), threading.Event()
    abandoned = asyncio.ensure_future(queue.in_thread(lambda: (begun.set(), may_end.wait(30))))
    await until(begun.is_set)
    abandoned.cancel()
    following = asyncio.ensure_future(queue.in_thread(may_end.is_set))
    await asyncio.wait([following], timeout=0.1)
    may_end.set()
    assert (await following, abandoned.cancelled()) == (True, True)


@pytest.mark.parametrize("secure", [False, True], ids=["http", "https"])
async def test_an_http_client_that_stops_reading_is_dropped_and_its_answer_freed(http, monkeypatch, secure):
    monkeypatch.setattr(limits, "SEND_DEADLINE_SECONDS", 0.3)
    authority, ours, theirs = trustme.CA(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER), ssl.create_default_context()
    authority.issue_cert("127.0.0.1").configure_cert(ours)
    authority.configure_trust(theirs)
    body = json.dumps([rpc("rpc.discover")] * 100)
    server = TestServer(make_app())
    await server.start_server(ssl=ours if secure else None)
    await http.post("/rpc", json=rpc("rpc.discover"))  # the document is built once and kept, which is no leak
    tracemalloc.start()
    try:
        reader, deaf = await asyncio.open_connection("127.0.0.1", server.port, ssl=theirs if secure else None)
        deaf.write(f"POST /rpc HTTP/1.1\r\nHost: here\r\nContent-Length: {len(body)}\r\n\r\n{body}".encode())
        assert b" 200 " in await reader.readline()
        await until(lambda: not server.runner.server.connections)
        await until(lambda: tracemalloc.get_traced_memory()[0] < limits.MAX_BATCH_REPLY_BYTES / 2)
        assert tracemalloc.get_traced_memory()[1] > limits.MAX_BATCH_REPLY_BYTES
        deaf.transport.abort()
    finally:
        tracemalloc.stop()
        await server.close()


async def test_an_http_client_that_reads_keeps_its_connection(http, monkeypatch):
    monkeypatch.setattr(limits, "SEND_DEADLINE_SECONDS", 0.05)
    await (await http.get("/health")).read()
    await asyncio.sleep(0.1)
    assert len(http.server.runner.server.connections) == 1
