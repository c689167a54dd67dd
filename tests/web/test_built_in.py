"""The page on the built-in rules: as a static site, and when its service goes away."""

from types import SimpleNamespace

import pytest
from playwright.async_api import expect

from knockdown.service.runtime import files_under
from tests.sheets.samples import FIXTURES
from tests.web.driver import ANN, ORC, START, say
from tests.web.host import Host
from tests.web.relay import Relay
from tools.build_site import site_files

LOADING_MS = 60_000
LOOK_FOR_UPDATE = "document.dispatchEvent(new Event('visibilitychange'))"
NO_WASM = "delete window.WebAssembly;"
# A Worker gets no message until `release()`, in a page that was loaded with `held` set.
HOLD = """if (sessionStorage.held) {
  const [post, released] = [Worker.prototype.postMessage, new Promise((done) => (window.release = done))];
  Worker.prototype.postMessage = function (text) { released.then(() => post.call(this, text)); };
  sessionStorage.clear();
}"""


@pytest.fixture(scope="module")
def site(runtime):
    return site_files(files_under(runtime))


def address(url):
    return SimpleNamespace(url=url)


async def uses(gm, rules):
    await expect(gm.page.locator("#rules")).to_have_text(rules, timeout=LOADING_MS)


async def saved_for_offline(gm):
    await gm.page.wait_for_function("() => navigator.serviceWorker.controller?.scriptURL.startsWith(location.href)")


async def hit(gm, points):
    return await gm.play({"kind": "apply", "who": "orc", "events": [{"kind": "blow", "injury": points}]})


async def standing(gm):
    return (await gm.view())["entries"], (await gm.sheet("orc"))["hp"]


async def test_the_site_plays_offline_and_updates_in_mid_fight(open_page, site, runtime):
    newer = site_files({**files_under(runtime), "new.txt": b"Only the second build has this."})
    [new_file] = [name for name in newer if name.endswith("new.txt")]
    async with Host({"/club/kd/": site, "/club/": site}) as host:
        gm = await open_page(address(f"{host.origin}/club/kd"), before=HOLD, ready=False)
        gm.page.on("websocket", lambda socket: host.missing.append(socket.url))
        await uses(gm, "Built-in rules")
        await gm.ready()
        await gm.set_dice("auto")
        await gm.play(ANN, ORC, START)
        await saved_for_offline(gm)
        session = await gm.page.context.new_cdp_session(gm.page)
        faults = (await session.send("Page.getInstallabilityErrors"))["installabilityErrors"]
        assert {fault["errorId"] for fault in faults} <= {"in-incognito"}

        other = await open_page(address(f"{host.origin}/club"), beside=gm, before=NO_WASM, ready=False)
        await saved_for_offline(other)
        assert host.missing == []

        await host.stop()
        await gm.page.evaluate("sessionStorage.held = 'yes'")
        await gm.reload()
        assert await hit(gm, 2) == "waiting"
        await uses(gm, "Loading rules…")
        await gm.page.evaluate("release()")
        await uses(gm, "Built-in rules")
        assert await standing(gm) == (4, 12)
        await gm.show("roster")
        await gm.tap("Add a fighter", gm.roster)
        await gm.tap("From files")
        await gm.dialog.locator("[type=file]").set_input_files(FIXTURES[0])
        await gm.tap("Add")
        await expect(gm.roster.get_by_role("heading", level=3)).to_have_count(3)
        asked = {"combatant": {"hp_max": 10, "ht": 10}, "events": [{"kind": "blow", "injury": 6}]}
        odds = await gm.desk("(desk, asked) => desk.call('gurps.odds', asked)", asked)
        assert odds["conditions"]["prone"] == "1/2"
        await gm.tap("Who wins?")
        await expect(gm.dialog.locator(".kd-verdict")).to_be_visible(timeout=LOADING_MS)
        assert await hit(gm, 0) == "done"
        await gm.tap("Close")
        await gm.desk("(desk) => desk.undo()")
        await gm.tap("Share")
        await expect(gm.dialog).to_contain_text("Sharing needs a Knockdown service")
        await gm.tap("Close")
        await gm.tap("Menu")
        await expect(gm.dialog).to_contain_text("This page works offline.")
        await gm.tap("Close")

        # An upload that is only half done is not taken.
        host.sites["/club/kd/"] = {**newer, new_file: b"Only the sec"}
        await host.start()
        outcome = await gm.page.evaluate("""async () => {
            const { installing } = await (await navigator.serviceWorker.ready).update();
            return new Promise((done) => installing.addEventListener("statechange", () => done(installing.state)));
        }""")
        assert outcome == "redundant"
        await expect(gm.notices).to_be_empty()

        host.sites["/club/kd/"], host.asked = newer, []
        await gm.page.evaluate(LOOK_FOR_UPDATE)
        await expect(gm.notices).to_contain_text("A new version is ready.", timeout=LOADING_MS)
        assert not [path for path in host.asked if path.endswith(".wasm")]
        await host.stop()
        await gm.check_access()
        await gm.set_dice("real")
        assert await gm.play(say("hit orc 1d cr")) == "asked"
        before = await gm.view()
        # Another tab follows, even one whose rules are still loading.
        tab = await open_page(address(f"{host.origin}/club/kd"), beside=gm, before=f"sessionStorage.held = 1; {HOLD}")
        await expect(tab.notices).to_contain_text("A new version is ready.", timeout=LOADING_MS)
        async with gm.page.expect_event("load"), tab.page.expect_event("load"):
            await gm.tap("Update")
        await tab.page.close()
        await gm.ready()
        await uses(gm, "Built-in rules")
        script = await gm.page.locator("script").get_attribute("src")
        assert script == f"./{new_file.partition('/')[0]}/web/main.js"
        assert (await gm.view())["ask"] == before["ask"]
        await gm.desk("(desk) => desk.answer({[desk.view.ask.key]: 3})")
        await gm.changed(before["revision"], before["ask"]["key"])
        assert await standing(gm) == (6, 9)

        # The site beside it has kept its own files, and has none of this fight.
        await other.page.reload()
        await expect(other.notices).to_contain_text("no WebAssembly")
        names = await other.page.evaluate("async () => [await caches.keys(), await indexedDB.databases()]")
        assert [len(each) for each in names] == [2, 2]


async def test_the_site_says_what_it_cannot_do_without_https_or_webassembly(open_page, site):
    async with Host({"/": site}) as host:
        gm = await open_page(address(f"http://club.lan.test:{host.port}"), before=NO_WASM, ready=False)
        await expect(gm.notices).to_contain_text("no WebAssembly", timeout=LOADING_MS)
    await expect(gm.notices).to_contain_text("cannot work offline, because its address is plain http")
    await gm.check_access()


async def test_a_served_page_carries_on_when_its_service_stalls_or_goes(open_page, service_with_runtime):
    async with Relay(service_with_runtime) as link:
        gm = await open_page(link)
        await uses(gm, "Service's rules")
        await gm.set_dice("auto")
        await gm.play(ANN, ORC, START)
        await gm.page.evaluate("async () => (await import('./web/main.js')).rules.builtIn.call('rpc.discover')")

        link.stall("down")  # the service makes the move, and its answer is lost
        await hit(gm, 1)
        await hit(gm, 2)
        await uses(gm, "Built-in rules")
        assert await standing(gm) == (5, 11)
        await expect(gm.notices).to_be_empty()

        link.mend()
        await uses(gm, "Service's rules")
    await hit(gm, 3)
    await uses(gm, "Built-in rules")
    assert await standing(gm) == (6, 8)
    await gm.tap("Share")
    await gm.tap("Start sharing")
    await expect(gm.dialog).to_contain_text("Sharing needs the service")
