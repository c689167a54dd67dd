"""The zip that `make module` builds, unpacked as Foundry would. A Worker takes seconds to start, so tests are few."""

import io
import os
import zipfile
from contextlib import asynccontextmanager
from urllib.parse import urlsplit

import pytest
from playwright.async_api import expect

from knockdown.service.runtime import files_under
from tests.foundry.chaos import play_and_check
from tests.foundry.test_other_hosts import level, spacer
from tests.foundry.test_setup import OLD_AID, failures
from tests.pictures import picture, serious_faults
from tests.support import Service
from tools.build_module import release_files

KILLED = "killed by the test"
# As when the rules are slow to come: the Worker's replies are held back until `release()`.
SLOW_WORKER = """{
  const released = new Promise((resolve) => { globalThis.release = resolve; });
  Worker = class extends Worker {
    set onmessage(hear) { super.onmessage = hear && ((event) => released.then(() => hear(event))); }
  };
}"""


@pytest.fixture(scope="session")
def installed(venue, runtime):
    zipfile.ZipFile(io.BytesIO(release_files(files_under(runtime))["knockdown.zip"])).extractall(venue.installed)


@pytest.fixture
def built(open_table, installed):
    """Under a route prefix, and with no service unless one is given."""

    @asynccontextmanager
    async def opened(*config, service=None):
        async with open_table(*(config or OLD_AID), service=service) as table:
            table.game = f"{table.url}/vtt/game?"
            yield table

    return opened


def badge_says(tab, text):
    return expect(tab.page.locator(".kd-badge")).to_have_text(f"Knockdown: {text}", timeout=40_000)


async def test_with_no_service_or_network_on_plain_http_a_blow_leaves_him_prone_and_stunned(built):
    async with built() as table:
        table.game = table.game.replace("127.0.0.1", "foundry.lan.test")
        hero = table.actor("Hjalmarr", "ann", traits=["Hard to Kill 2"])
        ann = await table.join("ann")
        gm = await table.join("gm", connect=False)
        outside = []

        async def block(route):
            outside.append(route.request.url)
            await route.abort()

        async with await gm.page.context.route(lambda url: urlsplit(url).hostname != "foundry.lan.test", block):
            await gm.page.evaluate("standin.ping()")
            async with await gm.page.add_init_script(SLOW_WORKER):
                await gm.reload()
            assert await gm.read("() => isSecureContext") is False
            await badge_says(gm, "loading the rules…")
            await gm.hit(hero, 6, settle=False)
            await gm.open_panel(hero)
            await expect(gm.window).to_contain_text("Loading the rules…")
            assert (await gm.hp(hero), await gm.cards.count()) == (4, 0)

            await gm.run("() => release()")
            await badge_says(gm, "built-in rules")
            await expect(gm.window).to_contain_text("Hard to Kill")
            await gm.window.evaluate("(element) => element.remove()")
            await ann.type_dice(12)
            assert await ann.statuses(hero) == "prone shock4 stun"
        assert (outside, len(gm.page.workers), len(ann.page.workers)) == ([], 1, 0)

        await gm.run("(actor) => canvas.tokens.controlled.push({ actor })", hero)
        await gm.run("() => { document.body.className = 'theme-light'; }")
        await picture(gm.page.locator("#players"), "offer-light")
        assert await failures(gm) == ""
        await expect(gm.window).to_contain_text("Using the built-in rules")
        assert "service" not in (await gm.page.locator("body").inner_text()).lower()
        assert await serious_faults(gm.page, ".knockdown") == []
        await picture(gm.window, "check-light")


async def test_from_another_origin_only_the_lead_runs_the_rules_and_other_tabs_ask_it(built):
    async with built("gurps", "1.0.0", 14) as table:
        table.game += f"module={table.url.replace('127.0.0.1', 'localhost')}/assets/1.0/&"
        orc = table.actor("Orc", hp=20, traits=["Hard to Kill 2"])
        lead, other = await table.join("gm"), await table.join("gm")
        await badge_says(other, "built-in rules, via another tab")
        await other.hit(orc, 2)
        await other.click("Amend")
        await other.window.get_by_label("Injury", exact=True).fill("3")
        await other.click("Amend", other.window)
        assert (await other.hp(orc), await other.statuses(orc)) == (17, "shock1")
        await other.run("(actor) => canvas.tokens.controlled.push({ actor })", orc)
        assert await failures(other) == ""
        await expect(other.window).to_contain_text("Orc's sheet was read: Hard to Kill 2.")
        await other.run("(orc) => orc.update({ 'system.attributes.HT.value': 0 })", orc)
        await other.click("Check again")
        await expect(other.window).to_contain_text("HT: must be at least 1.")  # a refusal comes through whole
        await other.run("(orc) => orc.update({ 'system.attributes.HT.value': 10 })", orc)
        assert [tab.page.workers != [] for tab in (lead, other)] == [True, False]

        await lead.leave()
        await other.hit(orc, 2)
        await badge_says(other, "built-in rules")
        assert (await other.hp(orc), await other.cards.count()) == (15, 2)


async def test_automatic_changes_over_both_ways_in_mid_fight_with_each_blow_counted_once(built):
    with Service() as service:
        async with built(service=service) as table:
            hero, orc = table.actor("Hero", "ann"), table.actor("Orc", hp=40)
            gm, ann = await table.join("gm", token=""), await table.join("ann")  # all that the first release stored
            await table.fight(gm, hero, orc)
            await gm.hit(hero, 6)
            await badge_says(gm, "using the service")
            assert gm.page.workers == []

            async def flurry():
                for _ in range(3):
                    await gm.hit(orc, 1, settle=False)

            await flurry()
            service.kill()
            await flurry()
            await badge_says(gm, "built-in rules")
            await ann.type_dice(12)  # the service asked for this roll
            assert await ann.statuses(hero) == "prone shock4 stun"
            await failures(gm)
            await expect(gm.window).to_contain_text(f"No service answers at {service.ws}, and none is needed.")

            # The Worker keeps what it is sent until the service has taken over.
            [worker] = gm.page.workers
            await worker.evaluate("() => { self.held = []; self.heard = onmessage; onmessage = (m) => held.push(m); }")
            await flurry()
            service.start()
            await badge_says(gm, "using the service")
            await worker.evaluate("() => { onmessage = heard; held.forEach(heard); }")
            await flurry()
            await table.settle()
            assert (await gm.hp(orc), await gm.cards.count(), await gm.statuses(orc)) == (28, 13, "shock3")

            await gm.setting("rules", "built-in")
            await badge_says(gm, "loading the rules…")


async def test_an_older_service_is_passed_over_and_an_opposed_roll_waits_for_the_rules(built, service):
    older = """{
      const parse = JSON.parse;
      JSON.parse = (text) => parse(text, (key, value) => (value?.authorized ? { ...value, version: "0.0.9" } : value));
    }"""
    async with built("od6s", "1.0.7", 13, service=service) as table:
        dash = spacer(table)
        gm = await table.join("gm", connect=False, before=older + SLOW_WORKER)
        await gm.run("(token) => oppose(token, 15, 10)", table.tokens_of(dash)[0])
        await gm.run("() => release()")
        await badge_says(gm, "built-in rules")
        await expect(gm.cards).to_have_count(1)
        await table.settle()
        assert await level(gm, dash) == 2
        await failures(gm)
        await expect(gm.window).to_contain_text("version 0.0.9, older than the module's")


async def test_a_browser_without_webassembly_says_so_and_leaves_the_work_to_one_with_it(built):
    async with built() as table:
        orc = table.actor("Orc")
        tablet = await table.join("gm", connect=False, before="delete globalThis.WebAssembly;")
        await badge_says(tablet, "this browser cannot run the rules")
        found = await failures(tablet)
        assert "has no WebAssembly" in found
        assert "Nothing answers" not in found
        await tablet.hit(orc, 2, settle=False)
        await table.join("gm")
        await badge_says(tablet, "built-in rules, via another tab")
        await table.settle()
        assert await tablet.statuses(orc) == "shock2"


class WorkerOutage:
    kills = 0

    async def begin(self, gm):
        """It swallows whatever is on its way, and then dies."""
        await badge_says(gm, "built-in rules")
        self.kills += 1
        await gm.page.workers[-1].evaluate(
            "(why) => { onmessage = null; setTimeout(() => { throw why; }, 100); }", KILLED
        )

    async def end(self, gm):
        """The module starts another by itself."""
        await badge_says(gm, "built-in rules")
        await gm.run("() => game.modules.get('knockdown').api.inspect(game.actors.contents[0])")


async def test_a_random_fight_with_the_worker_killed_ends_as_it_would_sent_straight_to_the_service(built, service):
    """KNOCKDOWN_CHAOS_LENGTH=500 plays as long a fight as the service does, in some minutes."""
    async with built() as table:
        outage, length = WorkerOutage(), int(os.environ.get("KNOCKDOWN_CHAOS_LENGTH", "60"))
        await play_and_check(table, outage, service, length, repeats=length > 100)  # most mishaps cost a Worker's start
        assert outage.kills > 1
        table.errors[:] = [error for error in table.errors if KILLED not in error]
