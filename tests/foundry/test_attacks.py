"""An attack rolled on a sheet, from the roll to the statuses."""

import asyncio
import re

from playwright.async_api import expect

from tests.foundry.exchange import CLUB, attack, npc_defends, prompts, sit_down, throw
from tests.foundry.sheets import SMG, faces_of, fighter, maneuver, roll, target

COUNT_CLICKS = (
    "addEventListener('click', (event) => { globalThis.clicks = (globalThis.clicks ?? 0) + event.isTrusted; }, true)"
)


async def test_five_rounds_take_one_click_each_for_attack_defense_and_damage(table):
    hero, archer = fighter(table, "Ann", "ann", hp=60), fighter(table, "Bob", "bob", hp=60)
    ogre = fighter(table, "Ogre", hp=200, ht=20, dodge=6, melee=[CLUB])
    gm, ann, bob = tabs = await sit_down(table, "ann", "bob", before=COUNT_CLICKS)
    await table.fight(gm, hero, archer, ogre)
    await npc_defends(gm, 14)

    async def clicks():
        return [
            await tab.read("() => { const n = globalThis.clicks ?? 0; globalThis.clicks = 0; return n; }")
            for tab in tabs
        ]

    for turn in range(5):
        await attack(ann, hero, ogre)
        assert [await prompts(tab) for tab in tabs] == [1, 1, 0]
        await throw(ann, "Roll", 2, 3)  # 2d+1 cut: 9 injury
        assert (await clicks(), await bob.hp(ogre), await bob.statuses(ogre)) == ([0, 2, 0], 191 - 21 * turn, "")
        await ann.next_turn()

        await attack(bob, archer, ogre, "SMG", total=10, shots=3)  # three hits
        await throw(bob, "Roll", 1, 1, 2, 2, 3, 3)
        assert (await clicks(), await bob.hp(ogre)) == ([0, 0, 2], 179 - 21 * turn)
        await expect(bob.cards.last).to_contain_text(
            "Ogre fails to dodge and is hurt.2d pi · Rolled: 2, 4, 6 · Hits: 3"
        )
        await bob.next_turn()

        await attack(gm, ogre, hero, "Club")
        assert [await prompts(tab) for tab in tabs] == [1, 1, 0]
        if turn % 2:
            await throw(ann, "Parry with Axe (10)", *faces_of(10))
            await expect(bob.cards.last).to_contain_text("Ann parries with Axe")
        else:
            await throw(ann, "Dodge and retreat (12)", *faces_of(13))
            await throw(gm, "Roll", 6)
            assert await bob.statuses(hero) == "shock1"
        assert await clicks() == [2 - turn % 2, 1, 0]
        await gm.next_turn()
    assert (await gm.hp(hero), await gm.hp(ogre), await bob.cards.count()) == (39, 95, 15)


async def test_a_hit_with_no_target_or_several_asks_whom_and_strikes_once(table):
    hero, pattern = fighter(table, "Ann", "ann"), fighter(table, "Orc", hp=30)
    first, second = table.token(pattern), table.token(pattern)
    table.token(pattern, name="Lurker", hidden=True)
    gm, ann, bob = await sit_down(table, "ann", "bob")
    await npc_defends(gm, 14)
    await roll(ann, hero, "Axe", total=16)
    assert await gm.cards.count() == 0

    await roll(ann, hero, "Axe")
    await expect(ann.cards.get_by_role("button")).to_have_text(["Orc #1", "Orc #2", "Orc #3", "Nobody"])
    await expect(gm.cards).to_contain_text("Lurker")
    assert await bob.cards.count() == 0
    await ann.click("Nobody")
    assert await gm.cards.count() == 0

    await target(ann, first, second)
    await roll(ann, hero, "Axe", total=8, mods=["-5 to hit Neck"])
    await ann.reload()
    # The player names one, and the GM names the other while her click is on its way.
    table.world.hold = lambda request: "outbox" in str(request)
    await ann.cards.get_by_role("button", name="Orc #2").click()
    await asyncio.wait_for(table.world.was_held.wait(), 10)
    await gm.cards.get_by_role("button", name="Orc #3").click()
    await expect(gm.cards).to_contain_text("It lands")
    table.world.released.set()
    await table.settle()
    await ann.type_dice(3)
    assert (await gm.hp(first), await gm.hp(second), await prompts(gm), await bob.cards.count()) == (30, 24, 0, 1)

    await gm.click("Amend")
    await gm.click("Another target")
    await gm.click("Lurker")
    assert (await gm.hp(first), await gm.hp(second), await prompts(gm), await prompts(ann)) == (30, 30, 1, 0)


async def test_any_part_can_be_amended_and_undo_takes_back_what_was_sent_to_the_attacker(table):
    hero, orc = fighter(table, "Ann", "ann", hp=30), fighter(table, "Orc", hp=30)
    gm, ann = await sit_down(table, "ann")
    await gm.setting("roller", "gm")
    await attack(ann, hero, orc)
    await expect(gm.cards).to_contain_text("Assumed")
    assert await prompts(ann) == 0
    await throw(gm, "Parry with Axe (10)", *faces_of(4))
    await expect(gm.cards.first).to_contain_text("critically parries")
    await gm.type_dice(9)  # the attacker's critical miss: the axe is dropped
    await expect(ann.cards.last).to_contain_text("drops Axe")

    async def amend(button=None, **fields):
        await gm.click("Amend", gm.cards.first)
        for label, value in fields.items():
            field = gm.window.get_by_label(label.replace("_", " "), exact=True)
            await (field.select_option(label=value) if label == "Location" else field.fill(value))
        await gm.click(button or "Amend", gm.window)

    await amend("Reroll Defense")
    await gm.type_dice(10)
    await expect(gm.cards).to_contain_text(["Orc parries", "Ann: undone"])
    await amend(Penalty_to_defend="1", Location="Neck")
    await gm.type_dice(5)
    assert (await gm.hp(orc), await gm.statuses(orc)) == (20, "shock3")
    await expect(gm.cards.first).not_to_contain_text(re.compile("Assumed[^.]*(Location|Penalty)"))
    await amend("Another defense")
    await gm.click("Dodge and retreat (11)")  # the 10 stands
    assert (await gm.hp(orc), await gm.statuses(orc), await prompts(gm)) == (30, "", 0)

    await attack(ann, hero, orc)
    await throw(gm, "Parry with Axe (10)", *faces_of(3))
    await gm.type_dice(16)  # she falls
    assert await gm.statuses(hero) == "prone"
    await gm.click("Undo", gm.cards.nth(2))
    assert await gm.statuses(hero) == ""

    await attack(ann, hero, orc, total=18)
    await expect(ann.cards.last).to_contain_text("Critical miss for Ann, with Axe (Swung).")
    await gm.type_dice(16)
    await expect(ann.cards.last).to_contain_text("Critical miss for Ann, with Axe (Swung).Ann falls prone.")
    assert (await gm.statuses(hero), await gm.cards.count()) == ("prone", 5)


async def test_the_card_says_what_was_read_and_assumed_and_undo_takes_back_the_whole_exchange(table):
    punch = {"name": "Natural Attacks", "mode": "Punch", "level": 14, "damage": "1d-1 cr"}
    hero = fighter(table, "Ann", "ann", melee=[punch], ranged=[SMG | {"name": "Laser", "damage": "3d(2) burn"}])
    orc = fighter(table, "Orc", hp=30)
    gm, ann = await sit_down(table, "ann")
    await gm.setting("roller", "gm")
    await table.fight(gm, hero, orc)
    await maneuver(ann, hero, "aoa_strong")
    retreat = gm.cards.get_by_role("button", name="Dodge and retreat")

    await attack(ann, hero, orc, "Natural Attacks")
    await expect(gm.cards).to_contain_text("Ann attacks Orc with Natural Attacks (Punch).1d-1 cr · A strong blow")
    await throw(gm, "Dodge and retreat (12)", *faces_of(13))
    await throw(gm, "Roll", 6)
    assert (await gm.hp(orc), await gm.statuses(orc)) == (23, "shock2")
    await gm.click("Amend")
    await gm.window.get_by_label("A strong blow").uncheck()
    await gm.window.get_by_label("Damage", exact=True).fill("1d cr")
    await gm.click("Amend", gm.window)
    assert await gm.hp(orc) == 24  # the 6 stands
    await gm.click("Amend")
    await gm.click("Reroll Damage")
    await throw(gm, "Roll", 3)
    assert (await gm.hp(orc), await gm.statuses(orc)) == (27, "shock1")
    await gm.click("Undo")
    assert (await gm.hp(orc), await gm.statuses(orc)) == (30, "")
    await attack(ann, hero, orc, "Natural Attacks")
    await expect(retreat).to_have_count(1)
    await gm.click("Undo")

    # Nothing but the browsers knows of a retreat that answered no card.
    await roll(gm, orc, "Dodge", mods=["+3 retreat"])
    await ann.reload()
    await attack(ann, hero, orc, "Natural Attacks")
    assert (await prompts(gm), await retreat.count()) == (1, 0)
    await gm.click("Undo")

    await attack(ann, hero, orc, "Laser")
    await expect(gm.cards.last).to_contain_text("At or past 1/2D range: no · Kind of attack: bullet or beam")


async def test_the_sheet_and_the_dialog_answer_attacks_in_order_and_nothing_lands_twice(table):
    hero, orc = fighter(table, "Ann", "ann", hp=40), fighter(table, "Orc", melee=[CLUB])
    gm, ann = await sit_down(table, "ann")
    await table.fight(gm, orc, hero)
    for _ in range(3):
        await attack(gm, orc, hero, "Club")
    await expect(ann.cards).to_contain_text(["Which defense", "an earlier card", "an earlier card"])
    await roll(ann, hero, "Block Shield", total=12)
    await roll(ann, hero, "Parry Axe", total=9)
    await gm.next_turn()
    await expect(gm.cards.first).to_contain_text("The tracker has moved on")
    await gm.hit(hero, 4, location="Left Arm")
    await expect(ann.cards).to_contain_text(
        [re.compile("fails to block.*left arm"), "parries with Axe", "Which defense"]
    )
    await expect(ann.cards.last.get_by_role("button", name="Block")).to_have_count(0)
    await expect(ann.cards.last.get_by_role("button", name="Parry with Axe (6)")).to_have_count(1)

    await ann.set_hp(hero, 33)  # nobody defended, and she wrote it down herself
    assert (await gm.hp(hero), await gm.cards.count(), await prompts(gm)) == (33, 3, 0)
    await gm.click("Undo", gm.cards.first)
    assert (await gm.hp(hero), await prompts(gm)) == (37, 0)

    await attack(gm, orc, hero, "Club")
    await ann.page.locator(".kd-ask input[name=dice]").fill("25")
    await ann.click("Dodge (9)")
    await expect(ann.cards.last).to_contain_text("25 is not possible")
    await ann.type_dice(15)
    await gm.type_dice(2)

    await attack(gm, orc, hero, "Club")
    await gm.click("Roll the rest")
    assert (await prompts(gm), (await gm.ledger(hero))["queue"]) == (0, [])


async def test_a_fight_played_on_the_sheets_while_the_service_or_the_gm_is_away_is_counted_once(shaky_table):
    table = shaky_table
    hero, other = fighter(table, "Ann", "ann", hp=40), fighter(table, "Bob", "bob", hp=40)
    gm, ann, bob = await sit_down(table, "ann", "bob")
    await table.fight(gm, hero, other)
    table.service.kill()
    await gm.connected(False)
    for total in (5, 15):
        await attack(ann, hero, other, settle=False)
        await expect(bob.cards).to_have_count(1 + (total > 5))
        await roll(bob, other, "Dodge", total=total, settle=False)
    await gm.hit(other, 6, type="cut", settle=False)
    await gm.leave()
    await attack(ann, hero, other, settle=False)
    await bob.page.evaluate("standin.ping().then(standin.ping)")
    await roll(bob, other, "Block Shield", total=12, settle=False)
    await ann.reload()
    table.service.start()
    gm = await table.join("gm")
    await table.settle()
    await ann.type_dice(4)
    await expect(bob.cards).to_contain_text(["Bob dodges", "fails to dodge", "fails to block"])
    assert (await gm.hp(other), await gm.cards.count(), await prompts(gm)) == (40 - 9 - 6, 3, 0)


async def test_secret_rolls_hidden_tokens_and_npc_scores_stay_secret(table):
    hero, orc = fighter(table, "Ann", "ann", hp=40), fighter(table, "Orc", hp=77, dodge=13)
    lurker = table.token(fighter(table, "Lurker", melee=[CLUB]), hidden=True)
    gm, ann, bob = tabs = await sit_down(table, "ann", "bob")
    await npc_defends(gm, 14)

    async def seen():
        """How many cards each has, and how many prompts."""
        return [(await tab.cards.count(), await prompts(tab)) for tab in tabs]

    async def finish(tab, total):
        """What the two players can read once the damage is in. The chat is then cleared."""
        await tab.type_dice(total)
        texts = [" ".join(await each.page.locator("#chat .kd-card").all_text_contents()) for each in (ann, bob)]
        await gm.do("() => Promise.all(game.messages.map((message) => message.delete()))")
        return texts

    await attack(ann, hero, orc)
    await expect(gm.cards).to_contain_text("Dodge: 14 against 13")
    assert await seen() == [(1, 1), (1, 1), (1, 0)]
    assert not re.search(r"\d", await bob.cards.text_content())
    assert not re.search(r"1[34]|77", await ann.cards.text_content())
    assert not any(re.search(r"1[34]|7\d", text) for text in await finish(ann, 4))

    await attack(ann, hero, orc, keys=["Shift"])
    assert await seen() == [(1, 1), (1, 1), (0, 0)]
    await finish(ann, 4)
    await attack(ann, hero, orc, keys=["Control"])
    assert await seen() == [(1, 1), (0, 0), (0, 0)]
    assert await finish(gm, 4) == ["", ""]
    await attack(ann, hero, orc, keys=["Control"], total=18)
    assert await seen() == [(1, 0), (0, 0), (0, 0)]
    await gm.click("Undo")

    await attack(gm, lurker, hero, "Club")
    await expect(ann.cards).to_contain_text("Something unseen attacks Ann")
    await ann.click("No defense")
    assert not any(re.search("Lurker|Club|1d|Rolled", text) for text in await finish(gm, 4))
    await attack(gm, orc, lurker, total=8)
    assert await finish(gm, 4) == ["", ""]
