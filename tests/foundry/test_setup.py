"""The badge, and Check set-up."""

import json
import re
import signal

import pytest
from playwright.async_api import expect

from knockdown.rpc.methods import VERSION
from tests.support import ROOT, Service

MODULE = ROOT / "foundry-module"
OLD_AID = ("gurps", "0.18.22", 13)


async def failures(gm):
    await gm.open_menu("checkSetup")
    await expect(gm.window.locator(".kd-checking")).to_have_count(0, timeout=15_000)
    return " ".join(await gm.window.locator(".kd-failed span").all_text_contents())


async def test_all_is_well(table):
    orc = table.actor("Orc", traits=["Hard to Kill 2"])
    gm = await table.join("gm", address=f" localhost:{table.service.port}/ ")
    await gm.run("(actor) => canvas.tokens.controlled.push({ actor })", orc)
    assert await failures(gm) == ""
    await expect(gm.window).to_contain_text("Orc's sheet was read: Hard to Kill 2.")
    texts = "() => [...game.settings.settings.values(), ...game.settings.menus.values()].flatMap((each) => [each.name, each.hint, ...Object.values(each.choices ?? {})]).filter(Boolean).map(game.i18n.localize)"  # noqa: E501
    assert "Service address" in await gm.read(texts)


async def test_a_blank_sheet_and_a_lost_status_are_named(table):
    blank = table.actor("Blank", hp=0)
    gm = await table.join("gm")
    await gm.run("(actor) => canvas.tokens.controlled.push({ actor })", blank)
    await gm.run("() => { CONFIG.statusEffects.find(({ id }) => id === 'stun').id = 'x'; }")
    found = await failures(gm)
    assert "statuses are missing or cannot be switched on: stun" in found
    assert "maximum HP is 0" in found


async def test_tagged_modifiers_that_are_switched_off_are_named(table):
    gm = await table.join("gm")
    await gm.setting("use-tagged-modifiers", {"autoAdd": False}, "gurps")
    await failures(gm)
    await expect(gm.window).to_contain_text("shock and stun change no roll")


async def test_attacks_are_offered_to_the_gm_until_answered_and_then_checked(table):
    gm, ann = await table.join("gm"), await table.join("ann")
    offer = gm.page.locator(".kd-attacks-offer")
    await expect(ann.page.locator(".kd-attacks-offer")).to_have_count(0)
    await failures(gm)
    await expect(gm.window).to_contain_text("“Run attacks” is off")
    await gm.reload()
    await gm.click("Switch on", offer)
    await expect(offer).to_have_count(0)
    assert await failures(gm) == "Select a token and check again, to test its sheet."
    await expect(gm.window).to_contain_text("“Run attacks” is on.")
    await expect(gm.window).to_contain_text("read as they are rolled on the sheet")
    await gm.run("""async () => {
      const { description } = await import('/modules/knockdown/scripts/service.js');
      description.events = description.events.filter(({ id }) => id !== "attacked");  // as an older service has it
    }""")
    await gm.click("Check again")
    await expect(gm.window.locator(".kd-failed").first).to_contain_text("service is too old")
    await gm.setting("attacks", False)
    await expect(offer).to_have_count(0)


async def test_a_declined_offer_of_attacks_does_not_come_back(open_table):
    async with open_table(*OLD_AID) as table:
        gm = await table.join("gm")
        await gm.click("No thanks")
        await gm.reload()
        await gm.connected()
        await expect(gm.page.locator(".kd-attacks-offer")).to_have_count(0)
        assert await gm.read("() => game.settings.get('knockdown', 'attacks')") is False


async def test_a_missing_token_is_named_and_stays_out_of_the_world(open_table):
    with Service("--token", "sesame") as service:
        async with open_table(*OLD_AID, service=service) as table:
            gm = await table.join("gm", connect=False)
            await expect(gm.page.locator(".kd-badge")).to_have_text("Knockdown: needs its token")
            assert "Service token" in await failures(gm)
            await gm.setting("token", "sesame")
            await gm.connected()
            assert "sesame" not in json.dumps([table.world.settings, table.world.documents])


async def test_a_refused_origin_is_named(open_table):
    with Service("--allow-origin", "https://example.com") as service:
        async with open_table(*OLD_AID, service=service) as table:
            assert f"--allow-origin {table.url}" in await failures(await table.join("gm", connect=False))


@pytest.mark.parametrize(
    ("page", "address", "advice"),
    [
        ("http://localhost:30000", "ws://127.0.0.1:3420/ws", []),
        ("http://192.168.1.5:30000", "ws://127.0.0.1:3420/ws", ["insecurePage"]),
        ("https://game.example.com", "ws://localhost:3420/ws", ["localPermission", "safari"]),
        ("https://game.example.com", "ws://192.168.1.5:3420/ws", ["mixedContent"]),
        ("https://game.example.com", "wss://dice.example.com/ws", ["certificate"]),
    ],
)
async def test_the_browsers_blocks_are_explained(open_table, page, address, advice):
    """The addresses are only compared, never contacted."""
    async with open_table(*OLD_AID) as table:
        ann = await table.join("ann")
        script = "async (page, address) => (await import('/modules/knockdown/scripts/ui/check-rules.js')).browserBlocks(new URL(page), new URL(address))"  # noqa: E501
        assert await ann.read(script, page, address) == advice


async def test_a_stopped_service_shows_on_the_badge(shaky_table):
    gm = await shaky_table.join("gm")
    await expect(gm.page.locator(".kd-badge")).to_have_text("Knockdown: using the service")
    shaky_table.service.kill()
    await gm.click("Knockdown: built-in rules missing, and no service")  # a checkout has no runtime
    await expect(gm.window).to_contain_text("Start Knockdown")
    await expect(gm.window).to_contain_text("has no built-in rules, so it needs the service")
    await gm.setting("rules", "built-in")
    await expect(gm.page.locator(".kd-badge")).to_have_text("Knockdown: built-in rules missing")
    await gm.click("Check again")
    await expect(gm.window).to_contain_text("or set “Rules” to Automatic")
    await gm.setting("rules", "service")
    await expect(gm.page.locator(".kd-badge")).to_have_text("Knockdown: not connected")


@pytest.mark.skipif(not hasattr(signal, "SIGSTOP"), reason="freezes a process")
async def test_a_frozen_service_is_named_and_never_called_connected(open_table):
    with Service() as service:
        async with open_table(*OLD_AID, service=service) as table:
            gm = await table.join("gm")
            service.process.send_signal(signal.SIGSTOP)
            await gm.open_menu("checkSetup")
            at_once = await gm.window.text_content()
            assert "Asking the rules" in at_once
            assert "Foundry 13" in at_once
            await expect(gm.window).to_contain_text("has stopped answering", timeout=10_000)
            await gm.connected(False)
            await gm.click("Check again")
            await expect(gm.window).to_contain_text("it is stuck", timeout=10_000)
            await expect(gm.window).not_to_contain_text("Connected")
            service.process.send_signal(signal.SIGCONT)
            await gm.connected()
            await gm.click("Check again")
            await expect(gm.window).to_contain_text("Connected")


async def test_a_listed_status_that_makes_no_effect_is_named(open_table):
    async with open_table(*OLD_AID) as table:
        gm = await table.join("gm")
        await gm.run("""() => {
          const effects = CONFIG.ActiveEffect.documentClass, make = effects.fromStatusEffect;
          effects.fromStatusEffect = (id) => make.call(effects, id === "unconscious" ? "nonesuch" : id);
        }""")
        assert "cannot be switched on: unconscious." in await failures(gm)


async def test_a_bad_sheet_is_named_in_its_own_words(open_table):
    async with open_table(*OLD_AID) as table:
        orc = table.actor("Orc", ht=0)
        gm = await table.join("gm")
        await gm.run("(actor) => canvas.tokens.controlled.push({ actor })", orc)
        assert await failures(gm) == "Orc's sheet cannot be used. HT: must be at least 1."


def test_the_module_carries_the_services_version():
    assert json.loads((MODULE / "module.json").read_text())["version"] == VERSION
    assert f'version = "{VERSION}"' in (ROOT / "pyproject.toml").read_text()


def test_every_text_that_the_scripts_name_is_in_the_language_file():
    words = json.loads((MODULE / "lang/en.json").read_text("utf-8"))["KNOCKDOWN"]
    keys = {key for path in MODULE.rglob("*.js") for key in re.findall(r'\bt\("([\w.]+)"', path.read_text("utf-8"))}
    assert len(keys) > 40
    for key in keys:
        found = words
        for part in key.split("."):
            found = found[part]
        assert isinstance(found, str)
