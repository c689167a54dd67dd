"""deploy/nginx.conf, with a replica dying in mid-run."""

import asyncio
import os
import signal
import socket
import subprocess
from contextlib import contextmanager

import aiohttp
import pytest

import knockdown
from tests.support import HJALMARR, ROOT, Service, blow, rpc
from tools.install_test_programs import nginx

REQUESTS = [
    {"combatant": HJALMARR, "events": [blow(damage="3d cut", location="random")], "seed": str(n)} for n in range(1000)
]


@contextmanager
def proxy(folder, first, second):
    with socket.create_server(("127.0.0.1", 0)) as spare:
        port = spare.getsockname()[1]
    site = (ROOT / "deploy/nginx.conf").read_text().replace("listen 3420", f"listen 127.0.0.1:{port}")
    site = site.replace(":3421", f":{first.port}").replace(":3422", f":{second.port}")
    scratch = "".join(f"{kind}_temp_path {folder};" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi"))
    main = f"daemon off; master_process off; pid {folder}/pid; events {{}} http {{ access_log off; {scratch}\n{site} }}"
    (folder / "nginx.conf").write_text(main)
    with subprocess.Popen([nginx(), "-c", folder / "nginx.conf", "-e", folder / "errors.log"]) as process:
        try:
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


@pytest.mark.skipif(not nginx() and not os.environ.get("CI"), reason="nginx is not installed")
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
            while not (tmp_path / "pid").exists():  # noqa: ASYNC110
                await asyncio.sleep(0.05)
            await asyncio.gather(*(client(session, url, REQUESTS[start::8], answered) for start in range(8)))
        assert 0 < doomed.log.count("answered") < survivor.log.count("answered")
    assert answers == {params["seed"]: knockdown.call("gurps.resolve", params) for params in REQUESTS}
