"""An explosion or a fright check for all the selected tokens."""

import re

from playwright.async_api import expect

from tests.foundry.sheets import fighter
from tests.foundry.test_attacks import throw
from tests.foundry.test_statuses import OLD_AID

SELECT = """async (grid, ...tokens) => {
  if (!tokens[0].object) (await import('/standin/ui.js')).drawTokens();
  (await import('/standin/map.js')).drawMap(grid);
  canvas.tokens.controlled = tokens.map((token) => token.object);
  const hud = document.querySelector('#token-hud');
  hud.firstChild.replaceChildren();
  Hooks.callAll('renderTokenHUD', { document: tokens[0] }, hud);
}"""


async def open_area(gm, *actors, distance=1, units="yd"):
    tokens = [token for actor in actors for token in gm.table.tokens_of(actor)]
    await gm.run(SELECT, {"distance": distance, "units": units}, *tokens)
    await gm.page.get_by_role("button", name="Explosion or fright check").dispatch_event("click")
    await expect(gm.window).to_be_visible()


def yards(gm):
    return gm.window.locator(".kd-caught [type=number]").evaluate_all("(all) => all.map(({ value }) => value)")


async def test_an_explosion_is_measured_applied_and_undone_for_everyone(table):
    hero = table.actor("<b>Hero</b>", "ann", hp=40)
    orcs = table.actor("Orc warrior", hp=40)
    near, far, spared = (table.token(orcs, name="Orc") for _ in range(3))
    blank = table.actor("Crate", hp=0)
    table.token(hero, linked=True)
    gm, ann = await table.join("gm"), await table.join("ann")
    await open_area(gm, hero, near, far, spared, blank, distance=3, units="Ft.")
    await expect(gm.window.locator(".kd-caught label")).to_have_text(
        ["<b>Hero</b>", "Orc #1", "Orc #2", "Orc #3", "Crate"]
    )
    await gm.window.get_by_label("Orc #3", exact=True).uncheck()
    await gm.window.get_by_label("Damage").fill("lots")
    await gm.click("Apply", gm.window)
    await expect(gm.window.get_by_role("alert")).to_have_text("How far away? <b>Hero</b>, Orc #1, Orc #2.")

    await gm.window.get_by_label("Centred on").select_option("Orc #1")
    assert await yards(gm) == ["2", "0", "1", "2"]
    await gm.window.get_by_role("button", name="Pick the spot").click()
    await gm.page.mouse.click(20 + 50, 700 + 25)  # one square from the hero
    assert (await yards(gm), await gm.read("() => canvas.tokens.controlled.length")) == (["1", "1", "2", "3"], 6)
    await gm.click("Apply", gm.window)
    await expect(gm.window.get_by_role("alert")).to_contain_text("lots")
    assert await gm.read("() => game.messages.size") == 0

    await gm.window.get_by_label("Yards to Orc #1").fill("0")
    await gm.window.get_by_label("Damage").fill("18 cr ex")
    await gm.click("Apply", gm.window)
    everyone = (hero, near, far, spared)
    assert [await gm.hp(actor) for actor in everyone] == [34, 22, 37, 40]
    await expect(gm.window).to_have_count(0)
    await expect(gm.page.locator(".kd-area")).to_contain_text("<b>Hero</b> 1 yd, Orc #1 0 yd, Orc #2 2 yd")
    await expect(ann.page.locator(".kd-area")).to_have_count(0)

    await gm.hit(near, 2)
    await gm.do("(actor) => game.modules.get('knockdown').api.undo(actor)", far)
    await gm.reload()
    await gm.connected()
    await gm.click("Undo for everyone")
    assert [await gm.hp(actor) for actor in everyone] == [40, 38, 40, 40]
    await expect(gm.page.locator(".kd-area")).to_contain_text("Nothing was left to undo for Orc #2")


async def test_a_player_dives_from_a_blast_and_rolls_their_own_fright_check(open_table):
    async with open_table(*OLD_AID) as table:
        hero, orc = fighter(table, "Hero", "ann", hp=40, dodge=9), fighter(table, "Orc", hp=40)
        gm, ann = await table.join("gm"), await table.join("ann")
        await gm.setting("attacks", True)
        await open_area(gm, hero, orc, units="squares")
        await expect(gm.window).to_contain_text("type each distance")
        await gm.window.get_by_label("Damage").fill("18 cr ex")
        for name in ("Hero", "Orc"):
            await gm.window.get_by_label(f"Yards to {name}").fill("1")
        await gm.click("Apply", gm.window)
        await expect(ann.page.locator(".kd-ask")).to_contain_text("A blast")
        await throw(ann, "Dive for cover (12)", 4, 4, 4)
        assert (await gm.hp(hero), await gm.hp(orc), "prone" in await gm.statuses(hero)) == (37, 34, True)

        await open_area(gm, hero, orc)
        await gm.window.get_by_role("button", name="Fright check").click()
        await gm.window.get_by_label("Modifier").fill("-3")
        await gm.click("Apply", gm.window)
        await expect(gm.cards.filter(has_text=re.compile("Orc.* the fright check"))).to_have_count(1)
        await expect(ann.page.locator(".kd-ask")).to_contain_text("against 7")
        await gm.click("Undo for everyone")
        await expect(ann.page.locator(".kd-ask")).to_have_count(0)
        assert await gm.hp(hero) == 37
