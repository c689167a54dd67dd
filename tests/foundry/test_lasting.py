"""Fire, poison and Regeneration: they tick by themselves, show as statuses, and keep the chat readable."""

import asyncio

import pytest
from playwright.async_api import expect

from tests.foundry.table import FLAGS, game_aid_sheet
from tests.foundry.test_statuses import ACTIONS, DEFENSES, OLD_AID, changed, changed_by

REGENERATES = ["Regeneration (Very Fast)"]


def send(tab, actor, **event):
    return tab.do("(actor, event) => game.modules.get('knockdown').api.send(actor, event)", actor, event)


def wait(gm, seconds):
    return gm.do("(seconds) => game.time.advance(seconds)", seconds)


async def fire_dice(gm, actor):
    history = (await gm.ledger(actor))["history"]
    return [roll for past in history for key, roll in past["entry"]["given"].items() if key.endswith(".fire")]


async def until_ticking(gm, actor):
    script = "async (actor) => { while (!FLAGS.ledgerOf(actor).ticking) await standin.ping(); }"
    await asyncio.wait_for(gm.do(script.replace("FLAGS", FLAGS), actor), 15)


async def test_a_fire_burns_each_turn_until_its_status_is_cleared(table):
    troll = table.actor("Troll", hp=500)
    gm = await table.join("gm")
    await table.fight(gm, troll)
    await gm.hit(troll, 10, type="burn")
    assert await gm.statuses(troll) == "ablaze burn"
    assert await changed(gm, troll) == dict.fromkeys(("DX", "melee", "ranged"), 11)
    await gm.next_turn(3)
    burns = [result["wounds"][0]["injury"] for result in (await gm.results())[1:]]
    assert len(await fire_dice(gm, troll)) == 3
    assert (await gm.hp(troll), 0 in burns) == (490 - sum(burns), False)
    await gm.toggle(troll, "burn", False)
    await gm.next_turn(2)
    assert (await gm.hp(troll), await gm.statuses(troll)) == (490 - sum(burns), "")


async def test_a_fire_that_armor_stops_posts_no_cards_and_keeps_its_dice(table):
    knight, orc = table.actor("Knight", dr=6), table.actor("Orc")
    gm = await table.join("gm")
    await table.fight(gm, knight, orc)
    await gm.toggle(knight, "burn", True)
    await gm.next_turn(5)
    dice = await fire_dice(gm, knight)
    assert (len(dice), await gm.results()) == (3, [])
    await gm.previous_turn()
    assert len((await gm.ledger(knight))["spare"]) == 1
    await gm.next_turn()
    assert await fire_dice(gm, knight) == dice


async def test_a_fire_lit_by_hand_runs_its_course_in_world_time(table):
    troll = table.actor("Troll", hp=500)
    gm = await table.join("gm")
    await gm.toggle(troll, "burn", True)
    await until_ticking(gm, troll)
    await wait(gm, 60)
    assert await gm.statuses(troll) == ""
    assert [result["removed"] for result in await gm.results()] == [["on_fire"]]


async def test_a_player_puts_out_the_fire_from_the_card_and_the_gm_with_water(table):
    hero = table.actor("Hero", owner="ann", hp=99)
    gm, ann = await table.join("gm"), await table.join("ann")
    await gm.hit(hero, 3, type="burn")
    await ann.click("Put out the fire")
    await ann.type_dice(5)
    assert await gm.statuses(hero) == ""
    await expect(ann.page.get_by_role("button", name="Put out the fire")).to_have_count(0)
    await gm.hit(hero, 3, type="burn")
    await gm.open_panel(hero)
    await gm.window.get_by_label("Water").check()
    await gm.click("Put out the fire", gm.window)
    assert (await gm.statuses(hero), await gm.rolls()) == ("", ["put_out"])
    await expect(gm.window.get_by_label("Water")).to_have_count(0)


async def test_poison_ticks_in_world_time_and_with_the_tracker_and_clearing_it_cures(table):
    troll = table.actor("Troll", hp=99)
    gm = await table.join("gm")
    await send(gm, troll, kind="poison", damage=2, cycles=5, interval=60)
    await wait(gm, 30)
    assert (await gm.hp(troll), await gm.statuses(troll), len(await gm.results())) == (97, "poison", 1)
    await wait(gm, 90)
    assert (await gm.hp(troll), len(await gm.results())) == (93, 2)
    await gm.toggle(troll, "poison", False)
    await wait(gm, 600)
    assert (await gm.hp(troll), await gm.statuses(troll)) == (93, "")
    await table.fight(gm, troll)
    await send(gm, troll, kind="poison", damage=1, cycles=9, interval=1)
    await gm.next_turn(2)
    assert (await gm.hp(troll), "poison" in await gm.statuses(troll)) == (90, True)
    await gm.toggle(troll, "poison", False)
    await gm.next_turn(2)
    assert (await gm.hp(troll), await gm.statuses(troll)) == (90, "")


async def test_regeneration_follows_a_wound_typed_on_the_sheet_with_one_card_at_its_end(table):
    troll = table.actor("Troll", hp=19, traits=REGENERATES)
    gm = await table.join("gm")
    await gm.set_hp(troll, 14)
    assert await gm.statuses(troll) == "regenerating1 shock4"
    await wait(gm, 1)
    await wait(gm, 1)
    await table.fight(gm, troll)
    await gm.toggle(troll, "shock2", True)  # as the Game Aid's own button does, and forgets
    await gm.next_turn(2)
    assert (await gm.hp(troll), await gm.statuses(troll), len(await gm.results())) == (18, "regenerating1", 1)
    await gm.next_turn(2)
    assert await gm.statuses(troll) == ""
    await expect(gm.cards).to_have_count(2)
    await expect(gm.cards.last).to_contain_text("HP 18 to 19")
    await gm.click("Undo", gm.cards.first)
    assert await gm.hp(troll) == 19


async def test_regeneration_added_in_the_panel_starts_at_once(table):
    troll = table.actor("Troll", hp=19)
    gm = await table.join("gm")
    await gm.set_hp(troll, 14)
    await wait(gm, 1)
    await gm.open_panel(troll)
    await gm.window.get_by_label("Another trait").select_option(REGENERATES[0])
    await gm.click("Add", gm.window)
    await until_ticking(gm, troll)
    assert await gm.statuses(troll) == "regenerating1"
    await gm.toggle(troll, "regenerating1", False)  # only its icon: the trait goes on
    await wait(gm, 3)
    assert (await gm.hp(troll), await gm.statuses(troll)) == (17, "")


async def test_each_penalty_counts_once(table):
    orc = table.actor("Orc")
    gm = await table.join("gm")
    await gm.reload()
    await gm.connected()
    assert await changed_by(gm, orc, "severe_pain") == {"DX": 10, "IQ": 10}  # the Game Aid's own
    assert await changed_by(gm, orc, "burn") == dict.fromkeys(("DX", "melee", "ranged"), 12)
    for status in ("agony", "paralyzed"):
        assert await changed_by(gm, orc, status) == dict.fromkeys(ACTIONS, -85) | dict.fromkeys(DEFENSES, 10)


@pytest.mark.parametrize(
    ("label", "fields", "said"),
    [
        ("Fright check", {"Modifier": -2}, "fright check"),
        ("Fall", {"Yards": 5}, "falls 5 yards"),
        ("Poison", {"Damage each cycle": 3}, "HP 490 to 487"),
        ("Roll First Aid", {"The medic's First Aid": 12, "TL": 3}, "first aid"),
    ],
)
async def test_the_panel_sends_hazards(open_table, label, fields, said):
    async with open_table(*OLD_AID) as table:
        troll = table.actor("Troll", hp=500)
        gm = await table.join("gm")
        await gm.set_hp(troll, 490)
        await gm.open_panel(troll)
        await gm.window.get_by_text("Fright, falls").click()
        await gm.window.get_by_role("button", name=label, exact=True).click()
        for name, value in fields.items():
            await gm.window.get_by_label(name, exact=True).fill(str(value))
        await gm.window.get_by_role("button", name=label, exact=True).click()
        await expect(gm.cards.nth(1).locator(".kd-summary")).to_contain_text(said, ignore_case=True)


async def test_dashes_stars_and_roll_links_on_a_sheet_are_read(open_table):
    async with open_table(*OLD_AID) as table:
        names = ['["Berserk (9)" CR:9 Berserk]', "[HT] High Pain Threshold", "['Hard to Kill 2' HT+2] [PDF:B58]"]
        sheet = game_aid_sheet(False, hp=30, dr=6, traits=names)
        sheet["system"]["FP"] |= {"value": "-", "max": "—"}
        sheet["system"]["hitlocations"]["00005"]["dr"] = "6*"
        skeleton = table.token(table.actor("Skeleton", data=sheet))
        gm = await table.join("gm")
        now = await gm.read("(actor) => game.modules.get('knockdown').api.inspect(actor)", skeleton)
        assert [trait["name"] for trait in now["traits"]] == ["Berserk", "Hard to Kill", "High Pain Threshold"]
        assert now["combatant"]["fp_max"] == 0
        await send(gm, skeleton, kind="blow", damage="5 cr", location="Left Leg")
        assert await gm.hp(skeleton) == 30
        await send(gm, skeleton, kind="blow", damage="5 cr", location="Torso")
        assert await gm.hp(skeleton) == 29
