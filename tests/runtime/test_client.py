"""The browser's client of the built-in rules: where it runs, and what it does when they fail."""

import pytest

from tests.service.test_limits import HEAVY
from tests.support import HJALMARR, TWO_BLOWS

BLOWS = {"combatant": HJALMARR, "events": TWO_BLOWS}
OPEN = """([url, times]) => {
  window.heard = [];
  window.client = new BuiltInClient(url, (status) => heard.push(status), times);
  client.open();
}"""
HP_AFTER = "(params) => outcome(client.call('gurps.resolve', params).then((result) => result.combatant.hp))"


async def test_from_another_origin_over_plain_http_through_long_odds_and_a_crash(page, host):
    assert await page.evaluate("isSecureContext") is False
    await page.evaluate(OPEN, [host.url("runtime/worker.js", machine="assets"), {}])
    assert await page.evaluate(HP_AFTER, BLOWS) == 6  # made before the Worker is ready

    await page.evaluate(
        """(params) => {
          window.stop = new AbortController();
          window.odds = outcome(client.call("gurps.odds", params, undefined, stop.signal));
        }""",
        HEAVY["params"],
    )
    assert await page.evaluate(HP_AFTER, BLOWS) == 6
    too_large = {**BLOWS, "seed": "x" * 2**20}
    assert await page.evaluate(HP_AFTER, too_large) == "Refusal: The message is over the limit of 1 MiB."
    assert (await page.evaluate("stop.abort(), odds")).startswith("DOMException")  # so they had not finished

    await page.workers[-1].evaluate(
        "(code) => void pyodide.runPython(code)",
        "import os, knockdown.rpc.dispatch as d; d.Dispatcher.admit = lambda *_: os.abort()",
    )
    async with page.expect_worker():
        assert await page.evaluate(HP_AFTER, BLOWS) == 6
    assert await page.evaluate("heard") == ["connected"]


@pytest.mark.parametrize("killer", ["crash", "hang"])
async def test_a_call_that_kills_two_workers_fails_alone(page, host, killer):
    started = []
    page.on("worker", lambda worker: started.append(worker))
    await page.evaluate(OPEN, [host.url("scripted.js"), {"tick": 50, "hang": 1500}])
    odds, first, fatal, last = await page.evaluate(
        """(killer) => Promise.all(
          ["gurps.odds", "first", killer, "last"].map((method) => outcome(client.call(method, { ms: 200 }))))""",
        killer,
    )
    assert (odds, first, last, len(started)) == ("odds", "first", "last", 3)
    assert fatal.startswith("Refusal: The built-in rules crashed or hung twice on this request")


async def test_a_worker_that_is_only_busy_is_left_to_finish(page, host):
    await page.evaluate(OPEN, [host.url("scripted.js"), {"tick": 50, "hang": 1000}])
    assert await page.evaluate("outcome(client.call('gurps.odds', { ms: 1500 }))") == "odds"


@pytest.mark.parametrize("name", ["worker.js", "pyodide.asm.js", "pyodide.asm.wasm", "rules.zip"])
async def test_a_file_that_is_missing_or_cut_short_is_reported(page, host, name):
    whole = host.files.pop(f"runtime/{name}")
    for _ in ("missing", "cut short"):
        await page.evaluate(OPEN, [host.url("runtime/worker.js"), {"firstRetry": 600_000}])
        said = await page.evaluate(HP_AFTER, BLOWS)
        assert said.startswith("Unreachable: ")
        assert "missing or incomplete. Reload" in said
        assert name in said or name == "worker.js"
        assert await page.evaluate("heard") == ["down"]
        host.files[f"runtime/{name}"] = whole[: len(whole) // 2]


async def test_files_that_come_back_are_loaded_unasked(page, host):
    await page.evaluate(OPEN, [host.url("late.js"), {"firstRetry": 20, "slowestRetry": 20}])
    await page.wait_for_function("heard.length")
    host.files["late.js"] = host.files["scripted.js"]
    await page.wait_for_function("heard.join() === 'down,connected'")


async def test_a_worker_that_never_starts_is_given_up(page, host):
    host.files["empty.js"] = b""
    await page.evaluate(OPEN, [host.url("empty.js"), {"tick": 20, "start": 200}])
    assert "did not finish loading" in await page.evaluate(HP_AFTER, BLOWS)


async def test_webassembly_that_is_forbidden_or_absent_is_named(page, host):
    host.headers["Content-Security-Policy"] = "default-src 'self'"
    await page.evaluate(OPEN, [host.url("runtime/worker.js"), {}])
    assert "WebAssembly is too old, or is switched off" in await page.evaluate(HP_AFTER, BLOWS)
    assert await page.evaluate("heard") == ["blocked"]
    await page.evaluate("delete window.WebAssembly")
    await page.evaluate(OPEN, [host.url("runtime/worker.js"), {}])
    assert "has no WebAssembly" in await page.evaluate(HP_AFTER, BLOWS)
    assert await page.evaluate("heard") == ["blocked"]
