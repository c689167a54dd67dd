"""deploy/nginx.conf, run by nginx."""

import asyncio
import io
import itertools
import os
import re
import signal
import socket
import subprocess
import time
from contextlib import aclosing, contextmanager

import aiohttp
import pytest
from aiohttp import web

import knockdown
from knockdown.rpc.limits import MAX_FILE_BYTES
from tests.support import HJALMARR, ROOT, Service, blow, rpc
from tools.install_test_programs import nginx

pytestmark = pytest.mark.skipif(not nginx() and not os.environ.get("CI"), reason="nginx is not installed")
REQUESTS = [
    {"combatant": HJALMARR, "events": [blow(damage="3d cut", location="random")], "seed": str(n)} for n in range(1000)
]


@contextmanager
def proxy(folder, *services, read_timeout="75s"):
    with socket.create_server(("127.0.0.1", 0)) as spare:
        port = spare.getsockname()[1]
    site = (ROOT / "deploy/nginx.conf").read_text().replace("listen 3420", f"listen 127.0.0.1:{port}")
    ports = itertools.cycle(service.port for service in services)
    site = re.sub(r"(?<=server 127.0.0.1:)\d+", lambda _: str(next(ports)), site)
    site = site.replace("proxy_read_timeout 75s", f"proxy_read_timeout {read_timeout}")
    scratch = "".join(f"{kind}_temp_path {folder};" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi"))
    main = f"daemon off; master_process off; pid {folder}/pid; events {{}} http {{ access_log off; {scratch}\n{site} }}"
    (folder / "nginx.conf").write_text(main)
    with subprocess.Popen([nginx(), "-c", folder / "nginx.conf", "-e", folder / "errors.log"]) as process:
        try:
            while not (folder / "pid").exists():
                assert process.poll() is None, (folder / "errors.log").read_text()
                time.sleep(0.02)
            yield f"http://127.0.0.1:{port}"
        finally:
            process.terminate()


async def over_http(session, url, requests, answered):
    for params in requests:
        async with session.post(f"{url}/rpc", json=rpc("gurps.resolve", params)) as response:
            answered(await response.json())


async def over_websocket(session, url, requests, answered):
    """A socket dies with its replica, so the client opens another and asks again."""
    left = list(requests)
    for _ in range(5):
        async with session.ws_connect(f"{url}/ws") as connection:
            while left:
                await connection.send_json(rpc("gurps.resolve", left[0]))
                if (message := await connection.receive()).type is not aiohttp.WSMsgType.TEXT:
                    break
                answered(message.json())
                left.pop(0)


@pytest.mark.parametrize("client", [over_http, over_websocket])
async def test_killing_a_replica_changes_no_answer(tmp_path, client):
    with (
        Service("--log-level", "debug") as doomed,
        Service("--log-level", "debug") as survivor,
        proxy(tmp_path, doomed, survivor) as url,
    ):
        answers = {}

        def answered(reply):
            answers[reply["result"]["seed"]] = reply["result"]
            if len(answers) == 400:
                # Frozen first, so that it dies with requests in hand.
                doomed.process.send_signal(signal.SIGSTOP)
                asyncio.get_running_loop().call_later(0.05, doomed.kill)

        async with aiohttp.ClientSession() as session, asyncio.timeout(120):
            await asyncio.gather(*(client(session, url, REQUESTS[start::8], answered) for start in range(8)))
        assert 0 < doomed.log.count("answered") < survivor.log.count("answered")
    assert answers == {params["seed"]: knockdown.call("gurps.resolve", params) for params in REQUESTS}


async def test_slow_requests_are_not_sent_twice_and_take_no_replica_out(aiohttp_server, tmp_path):
    arrived = []

    async def replica(request):
        arrived.append(await request.text())
        if arrived[-1] == "slow":
            await asyncio.Event().wait()
        return web.Response()

    app = web.Application()
    app.router.add_post("/rpc", replica)
    with proxy(tmp_path, await aiohttp_server(app), await aiohttp_server(app), read_timeout="5100ms") as url:
        async with aiohttp.ClientSession(url) as session:
            slow = await asyncio.gather(*(session.post("/rpc", data="slow") for _ in range(2)))  # one for each
            quick = await session.post("/rpc", data="quick")
            assert [each.status for each in (*slow, quick)] == [504, 504, 200]
    assert arrived == ["slow", "slow", "quick"]


async def test_what_is_too_large_is_refused_as_the_service_itself_would(service, tmp_path):
    async def refusal(url):
        async with aiohttp.ClientSession(headers={"Origin": "https://foundry.example"}) as session:
            response = await session.post(url, data=io.BytesIO(b" " * (MAX_FILE_BYTES + 1)))
            return response.status, "Access-Control-Allow-Origin" in response.headers, await response.json()

    with proxy(tmp_path, service) as url:
        for path in ("/rpc", "/import"):
            assert (
                await refusal(url + path) == await refusal(f"{url}/tables{path}") == await refusal(service.url + path)
            )


async def test_tables_are_kept_by_one_service_beside_the_replicas(tmp_path):
    with (
        Service("--no-tables", "--token", "sesame") as replica,
        Service("--token", "sesame") as keeper,
        proxy(tmp_path, replica, replica, keeper) as url,
    ):
        async with knockdown.Client(url, "sesame") as rules, knockdown.Client(f"{url}/tables/", "sesame") as tables:
            with pytest.raises(knockdown.KnockdownError, match="keeps no tables"):
                await rules.open_table("gurps")
            gm = await tables.open_table("gurps")
            async with aclosing(gm.watch()) as views:
                await anext(views)
                assert await gm.play("add Orc hp 12 ht 11") == await anext(views)
            keeper.kill()
            assert (await rules.call("gurps.describe"))["label"] == "GURPS"
