"""Slips and second thoughts in the middle of an attack."""

from functools import partial

from playwright.async_api import expect

from tests.foundry.exchange import CLUB, attack, npc_defends, press_apply, prompts, sit_down, throw
from tests.foundry.sheets import fighter, roll, target
from tests.foundry.table import FLAGS
from tests.foundry.test_other_hosts import until

OUTBOX = f"async (actor) => {FLAGS}.outboxOf(actor)"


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


async def test_a_defense_rolled_while_the_card_asks_whom_counts_if_the_hit_is_theirs(table):
    hero, other = fighter(table, "Ann", "ann", hp=60), fighter(table, "Bob", "bob", hp=60)
    orc = fighter(table, "Orc", melee=[CLUB])
    gm, ann, bob = await sit_down(table, "ann", "bob")
    await table.fight(gm, orc, hero, other)
    await roll(gm, orc, "Club")  # a card that is left open
    await roll(gm, orc, "Club")
    await roll(ann, hero, "Block Shield", total=11, mods=["+1 retreat"])
    await roll(bob, other, "Dodge", total=5)
    await ann.reload()
    await gm.click("Ann", gm.cards.last)
    await expect(ann.cards).to_contain_text("Block: 11 against 10. It lands.")
    await until(partial(gm.read, OUTBOX, hero), [])
    await gm.click("Nobody", gm.cards.first)
    await until(partial(gm.read, OUTBOX, other), [])
    await gm.type_dice(4)
    assert (await gm.hp(hero), await gm.hp(other), await bob.cards.get_by_role("button").count()) == (56, 60, 0)

    await target(gm, hero, other)
    await roll(gm, orc, "Club")
    await roll(ann, hero, "Dodge", total=6)
    await gm.click("Bob", gm.cards.last)
    await expect(bob.cards.last).to_contain_text("Which defense")


async def test_early_defenses_answer_in_order_and_the_roller_hears_of_no_secret_attack(table):
    hero, orc = fighter(table, "Ann", "ann", hp=60), fighter(table, "Orc", melee=[CLUB])
    gm, ann = await sit_down(table, "ann")
    told = ann.page.locator("#notifications li")
    await roll(gm, orc, "Club", keys=["Control"])
    await roll(ann, hero, "Dodge", total=8)
    await gm.click("Ann")
    await expect(gm.cards).to_contain_text("dodges (8 against 9)")
    assert await told.count() == 0

    for _ in range(2):
        await roll(gm, orc, "Club")
    for total in (6, 15, 5):
        await roll(ann, hero, "Dodge", total=total)
    await expect(told).to_contain_text(["is kept", "is kept", "was not used"])
    for place in (1, 2):
        await gm.click("Ann", gm.cards.nth(place))
    await expect(gm.cards).to_contain_text(["8 against 9", "dodges (6 against 9)", "15 against 9"])

    await roll(gm, orc, "Club", keys=["Control"])
    await roll(ann, hero, "Dodge", total=5)  # a second try at the blow that waits for its damage
    await expect(told.last).to_contain_text("was not used")
    assert await gm.read(OUTBOX, hero) == []


async def test_an_early_defense_does_not_give_away_a_hidden_attacker(table):
    hero, lurker = fighter(table, "Ann", "ann"), table.token(fighter(table, "Lurker", melee=[CLUB]), hidden=True)
    gm, ann = await sit_down(table, "ann")
    await roll(gm, lurker, "Club")
    await roll(ann, hero, "Dodge", total=8)
    await gm.click("Ann")
    await expect(ann.cards).to_contain_text("dodges (8 against 9)")
    assert await ann.page.locator("#notifications li").count() == 0


async def test_an_early_defense_outlasts_a_reload_and_a_double_tap_and_can_be_corrected(table):
    hero, orc = fighter(table, "Ann", "ann", hp=60), fighter(table, "Orc", melee=[CLUB])
    gm, ann = await sit_down(table, "ann")
    await table.fight(gm, orc, hero)
    for _ in range(2):
        await roll(gm, orc, "Club")
    await roll(ann, hero, "Dodge", total=10)
    await gm.reload()
    await gm.cards.first.get_by_role("button", name="Ann", exact=True).evaluate("(it) => { it.click(); it.click(); }")
    await table.settle()
    await gm.click("Ann", gm.cards.last)
    await gm.type_dice(4)
    await expect(ann.cards).to_contain_text(["fails to dodge (10 against 9)", "Which defense"])
    await ann.click("No defense")
    await gm.type_dice(2)
    assert await gm.hp(hero) == 54

    await gm.click("Amend", gm.cards.first)
    await gm.click("Another defense")
    await ann.click("Parry with Axe (10)")
    await expect(gm.cards.first).to_contain_text("parries with Axe (10 against 10)")
    assert await gm.hp(hero) == 58
    await gm.click("Undo", gm.cards.last)
    assert await gm.hp(hero) == 60


async def test_an_early_defense_is_for_a_recent_hit_that_could_strike_its_roller(table):
    hero, orc, rat, bat = fighter(table, "Ann", "ann"), *(fighter(table, name) for name in ("Orc", "Rat", "Bat"))
    gm, ann = await sit_down(table, "ann")
    await npc_defends(gm, 14)
    await roll(ann, hero, "Axe")
    await roll(gm, orc, "Axe")
    await target(ann, rat, bat)
    await roll(ann, hero, "Axe")
    await roll(gm, orc, "Dodge", total=7)
    await ann.click("Orc", ann.cards.first)
    await expect(gm.cards.first).to_contain_text("Orc dodges (7 against 9)")

    await ann.run("() => { const now = Date.now; Date.now = () => now() + 6 * 60_000; }")
    await roll(ann, hero, "Dodge", total=6)
    assert await gm.read(OUTBOX, hero) == []


async def hit_while_prone_and_then_stood_up(table, hp):
    hero, orc = fighter(table, "Ann", "ann", hp=hp), fighter(table, "Orc", melee=[CLUB])
    gm, ann = await sit_down(table, "ann")
    await gm.toggle(hero, "prone", True)
    await attack(gm, orc, hero, "Club")
    await throw(ann, "Dodge (6)", 3, 3, 2)
    await ann.toggle(hero, "prone", False)
    return gm, ann, hero, orc


async def test_a_defense_stands_as_it_was_rolled_and_a_status_switched_since_is_kept(table):
    gm, ann, hero, orc = await hit_while_prone_and_then_stood_up(table, hp=60)
    await gm.type_dice(5)
    await expect(gm.cards.last).to_contain_text("fails to dodge (8 against 6)")
    assert await gm.hp(hero) == 55
    await attack(gm, orc, hero, "Club")
    await throw(ann, "Dodge (9)", 3, 3, 2)
    await expect(gm.cards.last).to_contain_text("Ann dodges")


async def test_someone_who_is_stood_up_before_the_damage_is_still_knocked_down_by_it(table):
    gm, ann, hero, _ = await hit_while_prone_and_then_stood_up(table, hp=12)
    await gm.type_dice(7)
    await ann.type_dice(14)
    await expect(gm.cards.last).to_contain_text("stunned")
    assert "prone" in await gm.statuses(hero)


async def test_damage_by_hand_that_is_at_odds_with_its_attack_is_warned_of(table):
    hero, orc = fighter(table, "Ann", "ann", hp=60), fighter(table, "Orc", hp=90, ht=20, melee=[CLUB])
    gm, ann = await sit_down(table, "ann")

    async def by_dialog(victim, attacker):
        assert not await press_apply(gm, victim, 4, by=attacker)
        await table.settle()

    await npc_defends(gm, 14)
    await roll(ann, hero, "Axe")
    await by_dialog(orc, hero)
    await ann.click("Orc")
    await ann.type_dice(5)
    await expect(gm.cards.first).to_contain_text("If this is the same blow")

    await attack(ann, hero, orc, total=3)
    await by_dialog(orc, hero)
    await expect(gm.cards.last).to_contain_text("without the critical hit table")

    await attack(gm, orc, hero, "Club")
    await throw(ann, "Dodge (9)", 2, 2, 3)
    await by_dialog(hero, orc)
    await expect(ann.cards.last).to_contain_text("The attack was stopped, but this damage stands")

    await attack(gm, orc, hero, "Club")
    await throw(ann, "Dodge (9)", 5, 5, 5)
    await by_dialog(hero, orc)
    await expect(gm.cards.last).not_to_contain_text("was stopped")
    await gm.click("Amend", gm.cards.last)
    await gm.click("Reroll Defense")
    await ann.type_dice(7)
    await expect(gm.cards.last).to_contain_text("The attack was stopped, but this damage stands")

    await npc_defends(gm, 9)
    await attack(ann, hero, orc, "SMG", total=8, shots=4)
    await expect(gm.cards.last).to_contain_text("That stops some hits, and the rest land")
