"""Choosing between a service and the built-in rules. Both are scripted, so that each answer shows who gave it."""

import asyncio

import pytest
from aiohttp import web

from knockdown.rpc.methods import VERSION

OPEN = """([sources, allowed]) => {
  window.rules = new Chooser({ token: "", ...sources }, () => {});
  rules.allowBuiltIn(allowed);
  rules.open();
}"""
HELD_TIMERS = """() => {
  let last = 10 ** 6;
  window.timers = new Map();
  window.setTimeout = (...timer) => timers.set(++last, timer) && last;
  window.clearTimeout = (id) => timers.delete(id);
}"""


class Service:
    """It answers a socket's calls in order, as the real one does, and never finishes `held` or the odds."""

    def __init__(self):
        self.up, self.version, self.sockets = True, VERSION, set()
        self.holding, self.left = asyncio.Event(), asyncio.Event()

    async def serve(self, request):
        if not self.up:
            raise web.HTTPServiceUnavailable
        socket, stuck = web.WebSocketResponse(), False
        await socket.prepare(request)
        self.sockets.add(socket)
        async for message in socket:
            call = message.json()
            if call["method"] in ("held", "gurps.odds"):
                stuck = True
                self.holding.set()
            elif not stuck:
                greeting = {"version": self.version, "authorized": True}
                result = greeting if call["method"] == "service.hello" else "served"
                await socket.send_json({"id": call["id"], "result": result})
        self.left.set()
        return socket

    async def stop(self):
        self.up = False
        for socket in self.sockets:
            await socket.close()


@pytest.fixture
async def scripted(aiohttp_server):
    service, app = Service(), web.Application()
    app.router.add_get("/ws", service.serve)
    service.url = f"ws://service.lan.test:{(await aiohttp_server(app)).port}/ws"
    return service


@pytest.fixture
def choose(page, host, scripted):
    async def open_rules(mode="automatic", worker="scripted.js", allowed=True):
        await page.evaluate(OPEN, [{"mode": mode, "url": scripted.url, "worker": host.url(worker)}, allowed])

    return open_rules


async def ask(page):
    return await page.evaluate("async () => [await outcome(rules.call('own')), rules.using, rules.status]")


SERVED, BUILT_IN = ["served", "service", "connected"], ["own", "built-in", "connected"]


async def test_automatic_changes_over_both_ways_with_calls_in_flight(page, scripted, choose):
    await choose()
    await page.wait_for_function("rules.using === 'service'")
    await page.evaluate("void (window.held = outcome(rules.call('held')))")
    await scripted.holding.wait()
    await scripted.stop()
    assert await page.evaluate("held") == "held"
    assert await ask(page) == BUILT_IN

    await page.evaluate("void (window.odds = outcome(rules.call('d6.odds', { ms: 1000 })))")
    scripted.up = True
    await page.evaluate("rules.probe()")
    await page.wait_for_function("rules.using === 'service'")
    assert (await ask(page), await page.evaluate("odds")) == (SERVED, "odds")


async def test_a_call_that_waits_for_the_worker_goes_to_a_service_that_comes_first(page, host, scripted, choose):
    host.files["slow.js"], scripted.up = b"", False
    await choose(worker="slow.js")
    await page.wait_for_function("rules.using === 'built-in' && rules.status === 'connecting'")
    scripted.up = True
    assert await ask(page) == SERVED


async def test_no_worker_starts_unless_it_is_allowed_and_needed(page, scripted, choose):
    # Timers wait to be fired, or a slow machine could outlast the service's time to say hello.
    await page.evaluate(HELD_TIMERS)
    await page.evaluate("window.started = 0; void (Worker = class extends Worker { count = started++ })")
    await choose()
    assert await ask(page) == SERVED
    await page.evaluate("rules.allowBuiltIn(false)")
    await scripted.stop()
    assert await ask(page) == ["Unreachable: Not connected.", None, "down"]
    assert await page.evaluate("started") == 0
    await page.evaluate("rules.allowBuiltIn()")
    assert (await ask(page), await page.evaluate("started")) == (BUILT_IN, 1)

    scripted.up = True
    await page.evaluate("rules.probe()")
    while await ask(page) != SERVED:
        pass
    await page.evaluate("for (const [fire, ms] of [...timers.values()]) if (ms === 60_000) fire()")
    assert (await ask(page), await page.evaluate("rules.builtIn.status")) == (SERVED, "connecting")


@pytest.mark.parametrize(
    ("version", "choice", "expected"),
    [
        ("0.0.9", {}, BUILT_IN),
        ("0.0.9", {"worker": "absent.js"}, SERVED),
        ("0.0.9", {"mode": "service"}, SERVED),
        ("0.100.0", {"allowed": False}, SERVED),
        (VERSION, {"mode": "built-in"}, BUILT_IN),
    ],
)
async def test_the_setting_and_the_services_version(page, scripted, choose, version, choice, expected):
    scripted.version = version
    await choose(**choice)
    assert await ask(page) == expected


async def test_a_worker_on_standby_outlives_the_host_of_its_files(page, host, scripted):
    sources = {"mode": "automatic", "url": scripted.url, "worker": host.url("scripted.js"), "standby": True}
    await page.evaluate(OPEN, [sources, True])
    await page.wait_for_function("rules.using === 'service' && rules.builtIn.status === 'connected'")
    host.files.clear()
    await scripted.stop()
    assert await ask(page) == BUILT_IN


async def test_a_call_made_while_the_socket_is_closing_goes_to_the_built_in_rules(page, scripted, choose):
    await page.evaluate("void (WebSocket = class extends WebSocket { latest = (window.socket = this) })")
    await choose()
    assert await ask(page) == SERVED
    scripted.up = False
    assert await page.evaluate("socket.close(), outcome(rules.call('own'))") == "own"


async def test_with_the_setting_at_service_nothing_stands_in_for_it(page, scripted, choose):
    scripted.up = False
    await choose("service")
    assert await ask(page) == ["Unreachable: Not connected.", None, "down"]


async def test_a_services_long_odds_hold_up_no_blow_and_can_be_abandoned(page, scripted, choose):
    await choose("service")
    await page.evaluate(
        """() => {
          window.stop = new AbortController();
          window.odds = outcome(rules.call("gurps.odds", {}, undefined, stop.signal));
        }"""
    )
    await scripted.holding.wait()
    assert await ask(page) == SERVED
    assert (await page.evaluate("stop.abort(), odds")).startswith("DOMException")
    await scripted.left.wait()
