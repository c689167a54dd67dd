import os
import socket
import ssl
from types import SimpleNamespace

import aiohttp
import pytest
import trustme

from knockdown.rpc.openrpc import ALL_METHODS
from knockdown.service import access, lan, limits
from knockdown.service.access import Access
from knockdown.service.app import make_app
from tests.support import Service, rpc, run_cli

TOKEN = "open-sesame-4711"
BEARER = {"Authorization": f"Bearer {TOKEN}"}
FORGE = "https://game.example.com"


@pytest.fixture
async def locked(aiohttp_client):
    return await aiohttp_client(make_app(Access(TOKEN)))


async def ask(connection, method, params=None):
    await connection.send_json(rpc(method, params))
    return await connection.receive_json()


@pytest.mark.parametrize("headers", [{}, {"Authorization": "Bearer wrong"}, {"Authorization": TOKEN}])
async def test_no_call_but_hello_works_without_the_token(locked, headers):
    async with locked.ws_connect("/ws", headers=headers) as connection:
        assert (await ask(connection, "service.hello"))["result"]["authorized"] is False
        assert (await ask(connection, "service.hello", {"token": TOKEN[:-1]}))["error"]["code"] == -32002
        for name in set(ALL_METHODS) - {"service.hello"}:
            response = await locked.post("/rpc", json=[rpc(name, ALL_METHODS[name].example)], headers=headers)
            assert (response.status, (await response.json())[0]["error"]["code"]) == (401, -32002)
            assert (await ask(connection, name, ALL_METHODS[name].example))["error"]["code"] == -32002
    assert (await locked.post("/import", data=b"{}", headers=headers)).status == 401
    assert (await locked.get("/health")).status == 200


async def test_the_token_comes_in_a_header_or_in_hello_and_opens_that_connection_alone(locked):
    async with locked.ws_connect("/ws") as first, locked.ws_connect("/ws") as second:
        await ask(first, "service.hello", {"protocol": 1, "token": TOKEN})
        assert ("result" in await ask(first, "d6.describe"), "result" in await ask(second, "d6.describe")) == (
            True,
            False,
        )
    assert (await locked.post("/rpc", json=rpc("d6.describe"), headers=BEARER)).status == 200


def test_tokens_are_compared_in_constant_time_whatever_their_length(monkeypatch):
    compared = []
    monkeypatch.setattr(access, "compare_digest", lambda *pair: compared.append(tuple(map(len, pair))))
    for guess in ("", "é", TOKEN * 9):
        Access(TOKEN).accepts(guess)
    assert compared == [(32, 32)] * 3


async def test_a_connection_that_gives_no_token_in_time_is_closed(locked, monkeypatch):
    monkeypatch.setattr(limits, "TOKEN_DEADLINE_SECONDS", 1)
    async with locked.ws_connect("/ws") as prompt:
        await ask(prompt, "service.hello", {"token": TOKEN})
        async with locked.ws_connect("/ws") as silent:
            assert (await silent.receive()).data == aiohttp.WSCloseCode.POLICY_VIOLATION
        assert "result" in await ask(prompt, "d6.describe")


async def test_any_origin_is_welcome_unless_some_are_listed(http, aiohttp_client):
    assert (await http.get("/health", headers={"Origin": FORGE})).headers["Access-Control-Allow-Origin"] == FORGE
    narrow = await aiohttp_client(make_app(Access(None, (f"{FORGE}/",))))
    preflight = await narrow.options("/rpc", headers={"Origin": FORGE})
    assert (preflight.status, preflight.headers["Access-Control-Allow-Origin"]) == (204, FORGE)
    assert "Authorization" in preflight.headers["Access-Control-Allow-Headers"]
    for origin, status in ((str(narrow.make_url("")), 200), (f"{FORGE}.example.net", 403), ("null", 403)):
        response = await narrow.post("/rpc", json=rpc("service.hello"), headers={"Origin": origin})
        assert (response.status, "Access-Control-Allow-Origin" in response.headers) == (status, status == 200)
    with pytest.raises(aiohttp.WSServerHandshakeError, match="403"):
        await narrow.ws_connect("/ws", origin="https://example.net")


async def test_tls(tmp_path):
    authority, trusting = trustme.CA(), ssl.create_default_context()
    authority.configure_trust(trusting)
    issued = authority.issue_cert("127.0.0.1")
    issued.cert_chain_pems[0].write_to_path(cert := tmp_path / "cert.pem")
    issued.private_key_pem.write_to_path(key := tmp_path / "key.pem")
    with Service("--cert", cert, "--key", key) as service:
        address = service.ws.replace("ws:", "wss:")
        assert address in service.banner
        async with aiohttp.ClientSession() as session, session.ws_connect(address, ssl=trusting) as connection:
            assert "result" in await ask(connection, "service.hello")
    assert "its own private key" in run_cli("serve", "--cert", key, "--key", cert).stderr


async def test_no_token_reaches_the_log_and_a_clients_text_stays_on_its_line():
    with Service("--log-level", "debug", env={**os.environ, "KNOCKDOWN_TOKEN": f"{TOKEN} "}) as service:
        async with (
            aiohttp.ClientSession(headers=BEARER) as session,
            session.ws_connect(f"{service.ws}?token={TOKEN}") as connection,
        ):
            for params in ({"token": TOKEN}, {"token": TOKEN + "x"}, {"protocol": TOKEN}, {TOKEN: 1}, {"a\nb\x1b": 1}):
                await ask(connection, "service.hello", params)
            await ask(connection, TOKEN)
        with socket.create_connection(("127.0.0.1", service.port)) as raw:
            raw.sendall(f"GET / HTTP/1.1\r\nAuthorization: Bearer {TOKEN}\x01\r\n\r\n".encode())
            assert b" 400 " in raw.recv(100)
        log = service.log_with("bad http request")
    assert TOKEN not in log + service.banner
    assert all(event in log for event in ("connected", "answered", "refused", "bad http request"))
    assert all(line.startswith("timestamp=") and line.isprintable() for line in log.splitlines())


def test_by_default_calls_are_not_logged():
    with Service() as service:
        service.call("service.hello")
        service.process.terminate()
        assert (service.process.wait(20), service.log) == (0, "")


@pytest.mark.parametrize(
    "path", ["/web/../api.py", "/web/%2e%2e/api.py", "/module/module.json", "/module/scripts/main.js"]
)
async def test_only_the_pages_own_files_are_served(http, path):
    assert (await http.get(path)).status == 404


def test_the_lan_address_is_read_from_the_interfaces_real_networks_first(monkeypatch):
    found = {
        "lo": "127.0.0.1",
        "docker0": "172.17.0.1",
        "eth1": "169.254.3.4",
        "eth0": ("fe80::1", 0, 0),
        "wlan0": "192.168.1.5",
    }
    adapters = [SimpleNamespace(nice_name=name, ips=[SimpleNamespace(ip=ip)]) for name, ip in found.items()]
    monkeypatch.setattr(lan.ifaddr, "get_adapters", lambda: adapters)
    assert lan.addresses() == ["192.168.1.5", "172.17.0.1"]
