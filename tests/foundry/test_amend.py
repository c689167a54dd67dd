"""The Amend window."""

import pytest
from playwright.async_api import expect

from tests.foundry.table import game_aid_sheet
from tests.support import Service

AID = ("gurps", "0.18.22", 13)


@pytest.fixture
async def table(open_table):
    async with open_table(*AID) as opened:
        yield opened


async def amend(gm, card=None, **choices):
    await gm.click("Amend", card or gm.cards.last)
    for name, value in choices.items():
        await gm.window.locator(f"[name={name}]").select_option(value)


async def save(gm):
    await gm.click("Amend", gm.window)
    await expect(gm.window).to_have_count(0)
    await gm.table.settle()


async def test_it_lists_this_body_once_and_opens_once(table):
    sheet = game_aid_sheet(False)
    sheet["system"]["hitlocations"] = {
        f"{index:05}": {"where": where, "roll": "-", "dr": "0"}
        for index, where in enumerate(["Skull", "Torso", "Wing", "Wing", "Stinger"])
    }
    orc, wyvern = table.actor("Orc"), table.actor("Wyvern", data=sheet)
    gm = await table.join("gm")
    await gm.hit(orc, 1, location="Left Arm")
    await gm.cards.get_by_role("button", name="Amend").dblclick()
    await expect(gm.window).to_have_count(1)
    places = await gm.window.locator("[name=location] option").all_text_contents()
    assert (places.count("Torso"), places.count("Left arm"), len(places), "Wing" in places) == (1, 1, 15, False)
    await expect(gm.window.locator("[name=location]")).to_have_value("left_arm")
    await gm.window.locator("[name=injury]").fill("2")
    await gm.click("Amend", gm.cards)
    await expect(gm.window.locator("[name=injury]")).to_have_value("2")
    await save(gm)
    await gm.hit(wyvern, 1)
    await amend(gm)
    await expect(gm.window.locator("[name=location] option")).to_have_text(
        ["Skull", "Torso", "Wing", "Stinger", "Large area", "Random"]
    )


async def test_a_bad_amendment_is_refused_in_the_window_and_the_result_stands(table):
    orc = table.actor("Orc")
    gm = await table.join("gm")
    await gm.hit(orc, 2)
    await amend(gm)
    await gm.window.locator("[name=injury]").fill("-3")
    await gm.click("Amend", gm.window)
    await expect(gm.window.locator("form .kd-problem")).to_have_text("Injury: must be at least 0.")
    assert (await gm.hp(orc), await gm.statuses(orc)) == (8, "shock2")
    await gm.window.locator("[name=injury]").fill("3")
    await save(gm)
    assert (await gm.hp(orc), await gm.statuses(orc)) == (7, "shock3")


async def test_it_says_when_it_is_too_late(table):
    orc = table.actor("Orc", hp=20)
    gm = await table.join("gm")
    await gm.hit(orc, 11)
    await amend(gm, location="skull")
    await gm.click("Undo")
    for label in ("Amend", "Reroll Knockdown"):
        await gm.click(label, gm.window)
    await expect(gm.window.get_by_text("It is too late to amend this")).to_have_count(2)
    assert await gm.hp(orc) == 20


async def test_it_stays_open_when_the_service_is_down(open_table):
    with Service() as service:
        async with open_table(*AID, service=service) as table:
            orc = table.actor("Orc")
            gm = await table.join("gm")
            await gm.hit(orc, 2)
            await amend(gm, location="skull")
            service.kill()
            await gm.click("Amend", gm.window)
            await expect(gm.window).to_contain_text("cannot reach its rules")
            assert await gm.statuses(orc) == "shock2"


async def test_an_injury_typed_on_the_sheet_is_not_promised_a_reworking(table):
    orc = table.actor("Orc")
    gm = await table.join("gm")
    await gm.set_hp(orc, 8)
    await amend(gm)
    await expect(gm.window).to_contain_text("the injury stays wherever the blow lands")
    await expect(gm.window.get_by_label("Work it out again")).to_have_count(0)


async def test_directly_applied_damage_is_reworked_when_the_gm_says_so(table):
    orc = table.actor("Orc", hp=30, dr=2)
    gm = await table.join("gm")
    await gm.hit(orc, 6, direct=True, type="cut")
    await amend(gm, location="face")
    await save(gm)
    assert await gm.hp(orc) == 24
    await amend(gm, location="neck")
    await gm.window.get_by_label("Work it out again from the damage: 6 cutting").check()
    await save(gm)
    assert await gm.hp(orc) == 22  # (6 - 2) x 2


async def test_a_players_dice_survive_an_amendment_that_needs_none(table):
    hero = table.actor("Hero", "ann", hp=20)
    gm, ann = await table.join("gm"), await table.join("ann")
    await gm.hit(hero, 3, location="Face")
    await ann.type_dice(17)
    await amend(gm, location="torso")
    await save(gm)
    assert await gm.statuses(hero) == "shock1"
    await expect(gm.cards.locator(".kd-warnings")).to_have_count(0)
    await amend(gm, location="face")
    await expect(gm.window.get_by_role("button", name="Reroll")).to_have_count(0)
    await save(gm)
    (result,) = await gm.results()
    assert [roll["total"] for roll in result["rolls"]] == [17]


async def test_an_earlier_result_can_be_amended_after_a_newer_has_arrived(table):
    orc = table.actor("Orc", hp=15)
    gm = await table.join("gm")
    await gm.hit(orc, 1)
    await amend(gm)
    await gm.window.locator("[name=injury]").fill("2")
    await gm.hit(orc, 1)
    await save(gm)
    assert (await gm.hp(orc), await gm.statuses(orc)) == (12, "shock3")
