"""A GM and players at one table, each in a browser of their own."""

import json
import re
import sys
from contextlib import AsyncExitStack

import pytest
from playwright.async_api import expect

from tests.pictures import picture
from tests.support import ROOT, Service
from tests.web.driver import ANN, AXE, LAPTOP, NEXT, ORC, START, join, say
from tests.web.relay import Relay

TOKEN = "the-gms-own-token"
SEED = "loaded-dice"
# A roll depends on its seed and its key, so with one seed throughout, the fight is the same however often it is resent.
SEEDED = f"import knockdown.cli, knockdown.tables.hall as h; h.new_seed = lambda: '{SEED}'; knockdown.cli.main()"
SECRETS = [TOKEN, SEED, r"\b7919\b", "Hidden dirk", '"seed"']
DIRK = {**AXE, "name": "Hidden dirk"}
CHIEF = join("orc", "foes", hp_max=1, fp_max=7919, ht=3, dx=11, basic_speed=5.75, dodge=3, weapons=[AXE, DIRK])
FAST_ANN = join("ann", "heroes", hp_max=30, ht=14, dx=12, basic_speed=9, dodge=9, weapons=[AXE])
LOOK_AGAIN = "dispatchEvent(new Event('online'))"
SCAN = """(image) => {
  const canvas = new OffscreenCanvas(400, 400).getContext("2d");
  canvas.drawImage(image, 0, 0, 400, 400);
  return jsQR(canvas.getImageData(0, 0, 400, 400).data, 400, 400).data;
}"""


@pytest.fixture(scope="module")
def keeper(tmp_path_factory):
    data = tmp_path_factory.mktemp("tables") / "tables.sqlite"
    with Service("--token", TOKEN, "--data", data, command=[sys.executable, "-c", SEEDED]) as running:
        yield running


@pytest.fixture
async def relay(keeper):
    async with AsyncExitStack() as stack:
        yield lambda *name: stack.enter_async_context(Relay(keeper, *name))


async def share(gm):
    await gm.tap("Share")
    await gm.tap("Start sharing")
    await expect(gm.page.get_by_role("dialog", name="Players")).to_be_visible(timeout=15_000)


async def invite(gm, name, plays="Their choice"):
    """Leaves the link on the screen, and returns its fragment."""
    await gm.dialog.get_by_label("Player's name").fill(name)
    await gm.dialog.get_by_role("combobox").select_option(label=plays)
    await gm.tap("Invite a player")
    return "#" + (await gm.page.get_by_role("textbox", name="Link").input_value()).partition("#")[2]


async def cued(driver, words):
    await expect(driver.page.locator("#cue")).to_contain_text(words, timeout=20_000)


async def roll(driver, what, total):
    await expect(driver.page.locator("#question")).to_contain_text(re.compile(what, re.I), timeout=20_000)
    await driver.move.locator(".prompt input").fill(str(total))
    await driver.tap(driver.move.locator(".prompt [type=submit]"))


async def strike(driver, target):
    await driver.tap(target, driver.move.get_by_role("group", name="Target"))
    await driver.tap(driver.move.locator(".strike button").first)


async def reached(driver, serial):
    """Its view, once it is connected and has seen that much."""
    until = """(desk, serial) => new Promise((done, fail) => {
      setTimeout(() => fail(new Error(`Still at ${desk.view.serial}: ${document.body.innerText}`)), 30000);
      const isIdle = () => desk.rules.status === "connected" && !desk.pending.length;
      desk.subscribe((view) => isIdle() && view.serial >= serial && done(view));
    })"""
    return await driver.desk(until, serial)


async def agreed(*drivers):
    """The view of the first, the GM, once everyone has caught up."""
    serial = max([(await reached(each, 0))["serial"] for each in drivers])
    first, *others = [await reached(each, serial) for each in drivers]
    for other in others:
        assert other["revision"] == first["revision"]
        assert all(other["fight"].get(part) == first["fight"].get(part) for part in ("round", "acting", "order"))
        for who in other["yours"]:
            assert (
                other["fight"]["fighters"][who]["combatant"].items()
                <= first["fight"]["fighters"][who]["combatant"].items()
            )
    return first


async def play_on(driver):
    """Whatever is wanted next: an answer, an attack on the orc, or the end of the turn."""
    view = await driver.view()
    if view["ask"]:
        by_dice = driver.move.get_by_role("button", name="Roll for me")
        await driver.tap(by_dice if view["ask"].get("dice") else driver.move.locator(".prompt .buttons button").first)
    elif view["role"] == "player" and await driver.move.locator(".strike button").count():
        await strike(driver, "Orc")
    else:
        await driver.tap("Next turn")
    await reached(driver, view["serial"] + 1)


async def test_a_gm_and_two_players_fight_to_the_end(open_page, keeper, relay):
    frames = []

    async def listen(page):
        page.on("websocket", lambda socket: socket.on("framereceived", lambda frame: frames.append(frame)))

    home, wifi = await relay("gm.localhost"), await relay()
    gm = await open_page(home, screen=LAPTOP, fragment=f"#token={TOKEN}")
    await gm.play(FAST_ANN, CHIEF)
    await gm.set_dice("real", "orc")
    await share(gm)
    assert "#" not in gm.page.url
    await gm.dialog.get_by_role("checkbox", name="Ann").check()

    # Sam scans the code and takes Ann. Kim brings a file.
    sams = await invite(gm, "Sam")
    await expect(gm.page.locator("[aria-label='Link: Sam']")).to_be_attached()
    await gm.page.evaluate((ROOT / "node_modules/jsqr/dist/jsQR.js").read_text("utf-8"))
    assert await gm.dialog.get_by_role("img").evaluate(SCAN) == f"{home.url}/{sams}"
    sam = await open_page(wifi, fragment=sams, prepare=listen)
    await expect(gm.dialog).to_contain_text("Connected")
    await gm.check_access()
    await gm.tap("Close")
    await sam.check_access()
    await sam.page.get_by_label("I roll my own dice").check()
    await sam.tap("Play Ann")
    kims = await invite(gm, "Kim")
    await gm.tap("Close")
    kim = await open_page(keeper, fragment=kims, prepare=listen)
    await kim.tap("Bring my character")
    await kim.dialog.locator("[type=file]").set_input_files(ROOT / "tests/sheets/fixtures/ogre-xml.gcs")
    await expect(kim.dialog.get_by_role("checkbox").first).to_be_checked()
    await kim.tap("Add")
    await cued(kim, "Waiting for the GM to start")
    await expect(gm.dialog.get_by_role("listitem")).to_contain_text(["Sam Connected", "Kim Connected"])
    await gm.check_access()
    await gm.tap("Close")
    await gm.tap("Start the fight")

    # Sam's attack is lost on its way, and then he reloads.
    await cued(sam, "Your turn")
    await cued(kim, "Waiting for Ann")
    await sam.check_access()
    wifi.stall()
    await strike(sam, "Orc")
    await expect(sam.page.locator("#waiting")).to_contain_text("Axe")
    await sam.reload()
    await expect(sam.page.locator("#waiting")).to_contain_text("Axe")
    assert (await gm.view())["asking"] is None
    wifi.mend()
    await sam.reload()
    await roll(sam, "attack", 16)

    # He taps Next turn three times. It arrives, but its answer is lost, and the service is killed.
    await expect(sam.page.locator("#question")).to_be_hidden()
    wifi.stall("down")
    await sam.double_tap(sam.bar.get_by_role("button", name="Next turn"))
    await sam.tap("Next turn")
    await expect(gm.move).to_contain_text("Orc’s turn")
    revision = (await gm.view())["revision"]
    keeper.kill()
    keeper.start()
    wifi.mend()
    await gm.reload()
    await kim.reload()
    assert (await agreed(gm, sam, kim))["revision"] == revision
    await expect(sam.notices).to_be_empty()

    # The orc attacks while Sam's phone has a dead socket, which it notices when it wakes.
    wifi.stall("down")
    await strike(gm, "Ann")
    await roll(gm, "attack", 10)
    await cued(gm, "Waiting for Sam")
    await expect(gm.move.locator(".prompt")).to_contain_text("10 against 15")
    wifi.mend()
    await sam.page.evaluate(LOOK_AGAIN)
    await cued(sam, "Your defense")
    await expect(sam.move.locator(".prompt")).to_contain_text("Orc attacks Ann with Axe.")
    await sam.check_access()
    await picture(sam.page, "page-player")
    await sam.tap(sam.move.get_by_role("button", name="Dodge 9"))
    await expect(gm.page.locator("#question")).to_contain_text("Dodge")
    await expect(gm.page.locator("#question")).to_be_focused()  # and not the field, since the dice are Sam's
    await roll(sam, "dodge", 12)
    await roll(gm, "damage", 3)
    await expect(gm.latest).to_contain_text("4 injury")
    await expect(sam.move.locator(".card.fighter")).to_contain_text("HP 26/30")
    await expect(sam.log.locator(".harm")).to_have_text("Ann · Torso · 4")
    await expect(kim.log.locator(".harm")).to_have_count(0)

    for _ in range(60):
        view = await agreed(gm, sam, kim)
        fighters, who = view["fight"]["fighters"], (view["ask"] or {}).get("who") or view["fight"]["acting"]
        if not view["ask"] and {"unconscious", "dead"} & set(fighters["orc"]["combatant"].get("conditions", ())):
            break
        holder = {"orc": gm, "ann": sam}.get(who, kim)
        await play_on(holder if (await holder.view())["ask"] or not view["ask"] else gm)
    else:
        pytest.fail("The orc never fell.")
    await gm.tap(gm.move.get_by_role("button", name="End"))
    await gm.tap("End it")
    await expect(kim.bar).to_contain_text("Not in a fight")
    view = await agreed(gm, sam, kim)

    entries = json.loads(await gm.desk("(desk) => desk.export()"))["entries"]
    turns = [(entry.get("round"), entry.get("acting"), entry["commands"][0]["kind"]) for entry in entries[4:]]
    assert turns[:2] == [(1, "ann", "act"), (1, "ann", "next")]
    assert len(set(turns)) == len(turns)
    assert {who for _, who, kind in turns if kind == "act"} == set(view["fight"]["order"])
    views = [each.get("params") or each.get("result") or {} for each in map(json.loads, frames)]
    orcs = [each["fight"]["fighters"]["orc"] for each in views if "serial" in each]
    assert len(orcs) > 15
    assert not [orc for orc in orcs if re.search(r"\d", json.dumps(orc))]
    assert [secret for secret in SECRETS if any(re.search(secret, frame) for frame in frames)] == []
    assert [key for key in (sams, kims) if key[5:] in keeper.log] == []

    await gm.tap(gm.page.get_by_role("button", name="Players"))
    await gm.tap("Withdraw: Kim")
    await gm.tap("Withdraw")
    await expect(kim.page.locator("#door")).to_contain_text("The GM has withdrawn your key")
    await kim.check_access()
    await kim.page.reload()
    await expect(kim.page.locator("#door")).to_contain_text("This link no longer works")
    await gm.tap("Stop sharing")
    await gm.tap_to_leave("Stop sharing")
    await expect(sam.page.locator("#door")).to_contain_text("This table has been closed")
    back = await gm.view()
    assert (back["table"], back["fight"], back["entries"]) == (None, view["fight"], view["entries"])


async def test_an_open_ask_and_a_players_own_fight_outlast_sharing(open_page, keeper, relay):
    gm = await open_page(keeper, fragment=f"#token={TOKEN}")
    crowd = [join(f"extra{n}", hp_max=9, ht=9, basic_speed=1, weapons=[AXE] * 30) for n in range(50)]
    await gm.play(ANN, ORC, *crowd, START)
    assert len(await gm.desk("(desk) => desk.export()")) > 256 * 1024  # so it goes in parts
    await gm.set_dice("real", "ann")
    assert await gm.play(say("attack orc with axe")) == "asked"
    await roll(gm, "attack", 9)
    await expect(gm.page.locator("#question")).to_contain_text("Orc")
    asked = (await gm.view())["ask"]
    await share(gm)
    await expect(gm.dialog).to_contain_text("knockdown serve --lan")
    assert (await gm.view())["ask"] == asked
    assert await gm.play(join("late", hp_max=9, ht=9, basic_speed=1)) == "waiting"  # for the ask to close

    await gm.tap("Open on another device")
    gms = await gm.page.get_by_role("textbox", name="Link").input_value()
    await expect(gm.page.get_by_text("Scan it")).to_have_count(0)  # there is no code to scan
    await gm.tap("Close")
    tablet = await open_page(keeper, fragment=gms.removeprefix(f"{keeper.url}/"))
    assert "#" not in tablet.page.url
    await tablet.reload()
    await tablet.tap("Call off the move")
    await expect(tablet.latest).to_contain_text("Late joins")

    wifi = await relay()
    sam = await open_page(wifi, fragment=f"#token={TOKEN}")
    await sam.play(join("mine", hp_max=10, ht=10))
    await sam.page.goto(f"{wifi.url}/{await invite(gm, 'Sam', 'Ann')}")
    await cued(sam, "Your turn")
    for hidden in ("Undo", "Share", "Time", "Add a fighter", "End the fight"):
        await expect(sam.page.get_by_role("button", name=hidden, exact=True)).to_have_count(0)

    # The GM ends the turn while a typed move is stuck on the way.
    wifi.stall()
    await sam.move.get_by_label("Type a move").fill("attack orc at neck")
    await sam.tap("Do it")
    await tablet.play(NEXT)
    wifi.mend()
    await expect(sam.notices).to_contain_text("“attack orc at neck”. The fight moved on", timeout=20_000)
    await cued(sam, "Waiting for Orc")

    await sam.tap("You")
    await sam.tap_to_leave("Leave the table")
    assert (await sam.view())["fight"]["order"] == ["mine"]


async def test_share_says_what_it_needs(open_page):
    with Service("--no-tables") as replica:
        gm = await open_page(replica)
        await gm.tap("Share")
        await gm.tap("Start sharing")
        await expect(gm.dialog).to_contain_text("--no-tables")
        await gm.check_access()
    await gm.tap("Start sharing")
    await expect(gm.dialog).to_contain_text("Sharing needs the service")
