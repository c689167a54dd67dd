"""The damage dialog, used by old habit beside an attack's card."""

from playwright.async_api import expect

from tests.foundry.exchange import CLUB, answer, attack, npc_defends, press_apply, prompts, sit_down, throw
from tests.foundry.sheets import faces_of, fighter

SAME, INSTEAD, ANOTHER = "apply nothing", "instead", "Another blow"


async def apply(tab, victim, *hits, say=None, **how):
    """A question must come up if, and only if, there is something to `say`."""
    assert await press_apply(tab, victim, *hits, **how) == bool(say)
    if say:
        await answer(tab, say)
    await tab.table.settle()


async def test_damage_that_a_card_has_dealt_is_not_applied_again_unless_someone_says_so(shaky_table):
    table = shaky_table
    hero, orc, wolf = fighter(table, "Ann", "ann", hp=60), fighter(table, "Orc", melee=[CLUB]), fighter(table, "Wolf")
    gm, ann = await sit_down(table, "ann")
    await table.fight(gm, orc, hero)
    await attack(gm, orc, hero, "Club")
    await throw(ann, "Parry with Axe (10)", *faces_of(12))
    await throw(gm, "Roll", 6)

    async def now():
        return await gm.hp(hero), await gm.cards.count()

    assert await press_apply(gm, hero, 4, by=orc)
    await expect(gm.window).to_contain_text("Orc attacks Ann with Club. That attack has had its damage: Ann lost 7 HP.")
    await gm.run("() => dialog.submitInjuryApply(true)")  # an impatient second press
    assert (await gm.window.count(), await now()) == (1, (53, 1))
    await answer(gm, SAME)
    assert (await gm.read("() => dialog.rendered"), await now()) == (False, (53, 1))
    await apply(ann, hero, 4, by=hero, times=2, say=SAME)  # typed in chat, with her own token selected
    assert await now() == (53, 1)

    await apply(gm, hero, 2, by=wolf)
    await apply(gm, hero, 3, by=orc, say=ANOTHER)
    assert await now() == (48, 3)
    await expect(gm.cards.last).not_to_contain_text("If this is the same blow")
    await apply(gm, hero, 4, by=orc, location="Left Arm", say=INSTEAD)
    assert await now() == (51, 3)
    await expect(gm.cards.first).to_contain_text("fails to parry")
    await expect(gm.cards.first).to_contain_text("left arm")

    # The question needs neither the rules nor a GM.
    table.service.kill()
    await gm.leave()
    assert await press_apply(ann, hero, 6, by=orc)
    await answer(ann, INSTEAD)
    assert not await press_apply(ann, hero, 1, by=wolf)
    assert await ann.hp(hero) == 44
    table.service.start()
    gm = await table.join("gm")
    await table.settle()
    assert await now() == (48, 4)

    await gm.run(
        "() => { foundry.applications.api.ApplicationV2.prototype.render = async () => { throw Error('Ours.'); }; }"
    )
    await apply(gm, hero, 1, by=orc)
    assert ("Ours." in table.errors.pop(), await now()) == (True, (47, 5))
    await gm.setting("attacks", False)
    await apply(ann, hero, 1, by=orc)
    await gm.click("Undo", gm.cards.first)
    assert await now() == (52, 6)


async def test_each_hit_of_a_burst_goes_to_the_attack_of_whoever_rolled_it(table):
    hero, archer = fighter(table, "Ann", "ann"), table.token(fighter(table, "Bob"))
    ogre = fighter(table, "Ogre", hp=200, ht=20)
    (gm,) = await sit_down(table)
    await npc_defends(gm, 9)  # stops one hit

    async def now():
        return await gm.hp(ogre), await gm.cards.count(), await prompts(gm)

    for _ in range(2):
        await attack(gm, hero, ogre, "SMG", total=8, shots=4)
    await attack(gm, archer, ogre, "SMG", total=10, shots=2)
    await apply(gm, ogre, 9, by=archer)
    await apply(gm, ogre, 1, by=hero)
    await expect(gm.cards.first).to_contain_text("Hits still to apply through the damage dialog: 2")
    await apply(gm, ogre, 2, by=hero)
    await apply(gm, ogre, 3, by=hero)
    assert await now() == (185, 3, 1)
    await throw(gm, "Roll", 6, 6, 6, 6, 6, 6)
    assert await now() == (149, 3, 0)
    assert [len(result["wounds"]) for result in await gm.results()] == [3, 3, 1]

    await apply(gm, ogre, 4, by=hero, say=INSTEAD)
    await apply(gm, ogre, 5, 6, by=hero)
    await apply(gm, ogre, 7, by=hero, say=SAME)
    assert await now() == (170, 3, 0)
    await apply(gm, ogre, 1, by=archer)  # no dodge was rolled against his, so both hits land
    await apply(gm, ogre, 6, by=archer, times=3, say=INSTEAD)
    assert await now() == (161, 4, 0)
    await expect(gm.cards.last).not_to_contain_text("If this is the same blow")
    for card, hp in ((3, 167), (0, 173), (1, 188), (2, 200)):
        await gm.click("Undo", gm.cards.nth(card))
        assert await gm.hp(ogre) == hp
