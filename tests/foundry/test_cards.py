"""What cards show: prompts, links to tokens, plain words, and the offers that follow a result."""

import pytest
from playwright.async_api import expect

from tests.support import Service

AID = ("gurps", "0.18.22", 13)
CANVAS = "async () => (await import('/standin/ui.js')).drawTokens()"
WHERE = "() => [canvas.tokens.controlled[0]?.actor.uuid, canvas.tokens.hover?.actor.uuid, canvas.pivot?.x]"


@pytest.fixture
async def table(open_table):
    async with open_table(*AID) as opened:
        yield opened


def prompts(tab):
    return tab.page.locator(".kd-ask")


async def test_dice_typed_in_an_outage_are_acknowledged_and_no_more_are_taken(open_table):
    with Service() as service:
        async with open_table(*AID, service=service) as table:
            hero = table.actor("Hero", "ann")
            gm, ann = await table.join("gm"), await table.join("ann")
            await gm.hit(hero, 6)
            service.kill()
            await gm.connected(False)
            await prompts(ann).locator("input").fill("12")
            await ann.page.keyboard.press("Enter")
            await expect(ann.cards).to_contain_text("Noted: 12.")
            await ann.reload()
            for tab in (ann, gm):
                await expect(tab.cards).to_contain_text("Noted: 12. Waiting for the rules.")
                await expect(prompts(tab)).to_have_count(0)
            service.start()
            await expect(ann.cards).to_contain_text("is stunned", timeout=15_000)
            await expect(ann.cards).not_to_contain_text("Noted")


async def test_dice_typed_while_no_gm_is_there_are_acknowledged(table):
    hero = table.actor("Hero", "ann")
    gm, ann = await table.join("gm"), await table.join("ann")
    await gm.hit(hero, 6)
    await gm.leave()
    await prompts(ann).locator("input").fill("4 5 3")
    await ann.page.keyboard.press("Enter")
    await expect(ann.cards).to_contain_text("Noted: 4, 5, 3. Waiting for the GM")


async def test_dice_that_land_after_another_answer_are_refused_aloud(table):
    hero = table.actor("Hero", "ann")
    gm, ann = await table.join("gm"), await table.join("ann")
    await gm.hit(hero, 6)
    await ann.run("() => { game.dice3d = { showForRoll: () => new Promise((land) => { window.land = land; }) }; }")
    await ann.click("Roll")
    await gm.type_dice(9)
    await ann.run("() => land()")
    await expect(ann.page.locator("#notifications")).to_contain_text("was not used")


async def test_half_typed_dice_outlast_a_change_to_the_actor(table):
    hero = table.actor("Hero", "ann")
    gm, ann = await table.join("gm"), await table.join("ann")
    await gm.hit(hero, 6)
    await prompts(ann).locator("input").fill("1")
    await gm.hit(hero, 1)
    await expect(prompts(ann).locator("input")).to_have_value("1")


async def test_a_player_has_no_prompt_when_the_gm_rolls_for_everyone(table):
    hero = table.actor("Hero", "ann")
    gm, ann = await table.join("gm"), await table.join("ann")
    await gm.setting("roller", "gm")
    await gm.hit(hero, 6)
    await expect(prompts(gm)).to_have_count(1)
    await expect(ann.cards).to_contain_text("waiting for the dice")
    await expect(prompts(ann)).to_have_count(0)
    await gm.open_panel(hero)
    for roller, count in (("owner", 1), ("gm", 0)):
        await gm.window.get_by_label("Who rolls").select_option(roller)
        await expect(prompts(ann)).to_have_count(count)


async def test_cards_tell_namesakes_apart_and_lead_to_their_tokens(table):
    orc = table.actor("Orc")
    first, second, unseen = (
        table.token(orc, name="Guard"),
        *(table.token(orc, name="Guard", outOfSight=out) for out in (False, True)),
    )
    gm, ann = await table.join("gm"), await table.join("ann")
    for tab in (gm, ann):
        await tab.run(CANVAS)
    for guard in (second, first, unseen):
        await gm.hit(guard, 1)
    mine, hers = gm.cards.get_by_role("link"), ann.cards.get_by_role("link")
    await expect(mine).to_have_text(["Show Guard #2", "Show Guard #1", "Show Guard #3"])
    await expect(hers).to_have_text(["Show Guard"] * 3)
    await mine.first.click()
    assert await gm.read(WHERE) == [second, second, 200]
    await gm.page.mouse.move(0, 0)
    assert await gm.read(WHERE) == [second, None, 200]
    await hers.nth(1).click()
    assert await ann.read(WHERE) == [None, first, 100]
    await hers.last.click()
    assert await ann.read(WHERE) == [None, None, 100]
    await expect(ann.page.locator("#notifications")).to_contain_text("out of your sight")
    await gm.do("(actor) => actor.token.update({ hidden: true })", first)
    await expect(hers).to_have_count(2)


async def test_a_deleted_tokens_prompt_goes_dead_for_everyone(table):
    wolf = table.token(table.actor("Wolf", "ann"))
    gm, ann = await table.join("gm"), await table.join("ann")
    await gm.hit(wolf, 6)
    await expect(prompts(ann)).to_have_count(1)
    await gm.do("(actor) => actor.token.delete()", wolf)
    for reloaded in (False, True):
        for tab in (gm, ann):
            if reloaded:
                await tab.reload()
            await expect(tab.cards).to_contain_text("has been deleted")
            await expect(tab.cards.locator("button, input")).to_have_count(0)


async def test_refusals_name_no_key_or_path(table):
    hero, husk = table.actor("Hero", "ann"), table.actor("Husk", ht=0)
    gm, ann = await table.join("gm"), await table.join("ann")
    await gm.hit(hero, 6)
    for _ in range(2):
        await ann.type_dice(25)
        await expect(ann.cards.locator("> .kd-problem")).to_have_text(
            "Knockdown: 25 is not possible: 3d6 gives 3 to 18."
        )
    await gm.hit(husk, 1)
    await expect(gm.cards.last.locator(".kd-problem")).to_have_text("HT: must be at least 1.")


async def test_clearing_asks_first_and_can_be_undone(table):
    hero = table.actor("Hero", "ann", ht=2)
    gm, ann = await table.join("gm"), await table.join("ann")
    await gm.setting("roller", "automatic")
    await gm.hit(hero, 6, location="Left Leg")
    hurt = await gm.statuses(hero)
    await gm.open_panel(hero)
    await gm.click("Clear all")
    await expect(gm.window.locator(".kd-lost")).to_contain_text("Crippled left leg")
    await gm.click("Keep them")
    assert await gm.statuses(hero) == hurt != ""
    await gm.click("Clear all")
    await gm.click("Yes, clear")
    assert await gm.statuses(hero) == ""
    await expect(gm.cards.last).to_contain_text("Hero: all conditions and injuries were cleared.")
    await expect(gm.cards.last.get_by_role("button", name="Amend")).to_have_count(0)
    await expect(ann.cards).to_have_count(1)
    await gm.click("Undo", gm.cards.last)
    assert await gm.statuses(hero) == hurt
    await expect(gm.window).to_contain_text("Crippled left leg")


async def test_the_gm_is_offered_the_hp_that_knockback_took(table):
    hero = table.actor("Hero", "ann", hp=30)
    gm, ann = await table.join("gm"), await table.join("ann")
    await gm.setting("roller", "automatic")
    await gm.hit(hero, 20, type="kb")
    await expect(gm.cards).to_contain_text("The sheet lost 20 HP that the rules do not take")
    await expect(ann.cards).not_to_contain_text("Give back")
    await gm.click("Give back 20 HP")
    assert await gm.hp(hero) == 30
    await expect(gm.cards).not_to_contain_text("Give back")


async def test_a_turn_that_the_tracker_took_back_says_so(table):
    hero, orc = table.actor("Hero"), table.actor("Orc")
    gm = await table.join("gm")
    await table.fight(gm, hero, orc)
    await gm.setting("roller", "gm")
    await gm.set_hp(orc, 0)
    await gm.type_dice(5)
    await gm.next_turn()
    await gm.type_dice(5)
    await gm.do("() => game.combats.contents[0].previousTurn()")
    await expect(gm.cards.last).to_contain_text("the tracker went back")


async def test_the_gm_reads_where_and_how_much_and_players_only_what_an_npc_shows(table):
    orc = table.actor("Orc", hp=12)
    gm, ann = await table.join("gm"), await table.join("ann")
    await gm.hit(orc, 3, location="Left Leg", type="cr")
    await expect(gm.cards.locator(".kd-summary")).to_contain_text("3 injury to the left leg (HP 12 to 9)")
    await expect(ann.cards.locator(".kd-summary")).to_have_text("Orc is hurt.")
    assert "12" not in await ann.read("() => game.messages.contents[0].content")
