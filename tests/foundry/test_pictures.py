"""Sets the scenes of the GM's guide. With KNOCKDOWN_PICTURES=1 the pictures in docs/images are taken anew."""

import pytest
from playwright.async_api import expect

from tests.foundry.exchange import attack, throw
from tests.foundry.sheets import fighter
from tests.foundry.test_areas import open_area
from tests.pictures import picture, serious_faults


@pytest.mark.parametrize("theme", ["light", "dark"])
async def test_cards_and_windows_are_legible(open_table, theme):
    async with open_table("gurps", "0.18.22", 13) as table:
        hjalmarr = fighter(table, "Hjalmarr", "ann", hp=20, ht=13, traits=["High Pain Threshold", "Hard to Kill 2"])
        brenna = fighter(table, "Brenna", "ann", hp=12, dr=2)
        pattern = fighter(table, "Orc warrior", hp=12, ht=12, dr=1)
        orcs = [table.token(pattern, name="Orc") for _ in range(2)]
        gm, ann = await table.join("gm"), await table.join("ann")
        for tab in (gm, ann):
            await tab.run("(theme) => { document.body.className = `theme-${theme}`; }", theme)

        async def show(locator, name):
            await expect(locator).to_be_visible()
            assert await serious_faults(locator.page, ".knockdown") == []
            assert await locator.evaluate("(element) => element.scrollWidth <= element.clientWidth")
            if name in ("offer", "check"):
                return  # taken on the built-in rules, in test_built_in.py
            if theme == "light" or name in ("prompt", "card", "house-rules"):
                await picture(locator, f"{name}-{theme}")

        async def blast():
            await open_area(gm, hjalmarr, *orcs)
            await gm.window.get_by_label("Damage").fill("4d [2d] cr ex")
            await gm.window.get_by_label("Centred on").select_option("Orc #1")

        await show(gm.page.locator("#players"), "offer")
        await gm.click("Switch on")
        await gm.hit(hjalmarr, 5, location="Vitals", type="imp")
        await show(ann.page.locator(".chat-message"), "prompt")
        await ann.type_dice(15)
        await gm.cards.get_by_text("Working").click()
        await show(gm.page.locator(".chat-message"), "card")
        await gm.run("(actor) => canvas.tokens.controlled.push({ actor })", hjalmarr)
        windows = {
            "house-rules": lambda: gm.open_menu("houseRules"),
            "check": lambda: gm.open_menu("checkSetup"),
            "panel": lambda: gm.open_panel(hjalmarr),
            "amend": lambda: gm.click("Amend"),
            "area": blast,
        }
        for name, open_it in windows.items():
            await open_it()
            await expect(gm.window.locator(".kd-checking")).to_have_count(0)
            await show(gm.window, name)
            await gm.window.evaluate("(element) => element.remove()")

        await attack(gm, orcs[0], brenna, mods=["-2 to hit Right Arm"])
        await show(ann.page.locator(".chat-message:has(.kd-card)").last, "defense")
        await throw(ann, "Dodge (9)", 4, 4, 3)
        await throw(gm, "Roll", 1, 2)
        await show(gm.page.locator(".chat-message:has(.kd-card)").last, "exchange")
