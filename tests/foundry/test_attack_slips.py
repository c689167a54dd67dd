"""Slips and second thoughts in the middle of an attack."""

from playwright.async_api import expect

from tests.foundry.exchange import CLUB, attack, npc_defends, prompts, sit_down, throw
from tests.foundry.sheets import fighter, roll


async def test_a_reroll_is_asked_for_and_the_dialog_replaces_the_damage_that_it_had_dealt(table):
    hero, orc = fighter(table, "Ann", "ann", hp=60), fighter(table, "Orc", melee=[CLUB])
    gm, ann = await sit_down(table, "ann")
    await gm.setting("cards", "changes")
    await attack(gm, orc, hero, "Club")
    await throw(ann, "Dodge (9)", 5, 5, 5)
    await roll(ann, hero, "Dodge", total=5)
    await expect(ann.page.locator("#notifications li")).to_contain_text(["That roll was not used"])
    await gm.click("Amend")
    await gm.click("Reroll Defense")
    assert await prompts(ann) == 1
    await ann.type_dice(15)
    await gm.type_dice(7)
    await gm.click("Amend")
    await gm.click("Reroll Damage")
    await gm.hit(hero, 4)
    assert (await gm.hp(hero), await prompts(gm)) == (56, 0)
    await gm.click("Undo")
    assert await gm.hp(hero) == 60

    await attack(gm, orc, hero, "Club")
    await ann.click("No defense")
    await gm.type_dice(2)
    await ann.set_hp(hero, 56)  # she writes it down as well
    await expect(ann.cards.last).to_contain_text("If this is the same blow")

    # A dodge that waits for the GM's Apply did not cause damage that comes meanwhile.
    await gm.setting("confirm", True)
    await attack(gm, orc, hero, "Club")
    await throw(ann, "Dodge (9)", 2, 2, 2)
    await gm.hit(hero, 1)
    await expect(gm.cards.last).to_contain_text("Ann dodges")


async def test_a_burst_with_real_dice_names_each_hit_and_tells_the_attacker_of_a_slip(table):
    hero, orc = fighter(table, "Ann", "ann"), table.token(fighter(table, "Orc", hp=60))
    gm, ann = await sit_down(table, "ann")
    await npc_defends(gm, 14)
    await attack(ann, hero, orc, "SMG", shots=3)
    await ann.type_dice(5, 25)
    await expect(ann.cards).to_contain_text("25 is not possible")
    await expect(ann.cards).to_contain_text("Hit 2. Damage")
    await ann.type_dice(6, 7)
    assert await gm.hp(orc) == 42

    await attack(ann, hero, orc)
    await expect(ann.cards.last).to_contain_text("Waiting for")
    await roll(gm, orc, "Axe")
    await gm.do("(token) => token.delete()", *table.tokens_of(orc))
    await expect(gm.cards).to_contain_text(["has been deleted"] * 2)
    await expect(ann.cards.last).to_contain_text("has been deleted")
    await expect(ann.cards.last).not_to_contain_text("Waiting for")
