"""The GM's last word, players' dice, and NPCs' secrets."""

import json

import pytest
from playwright.async_api import expect

from tests.foundry.sheets import AXE, fighter


async def test_undo_restores_hp_statuses_and_memory_together(table):
    orc = table.actor("Orc", ht=2)
    gm = await table.join("gm")
    await gm.toggle(orc, "kneel", True)
    await gm.hit(orc, 1)
    await gm.hit(orc, 8, location="Right Leg")
    await expect(gm.page.get_by_role("button", name="Undo")).to_have_count(2)
    await gm.click("Undo")
    assert (await gm.hp(orc), await gm.statuses(orc)) == (9, "kneel shock1")
    await expect(gm.cards.last).to_contain_text("Orc: undone")
    await gm.hit(orc, 1)
    assert await gm.statuses(orc) == "kneel shock2"


async def test_amending_the_location_reworks_the_injury_and_keeps_the_dice(table):
    orc = table.actor("Orc", hp=20, ht=14)
    gm = await table.join("gm")
    await gm.setting("roller", "gm")
    await gm.hit(orc, 5, location="Face")
    await gm.type_dice(8)
    await gm.click("Amend")
    await gm.window.get_by_label("Location").select_option("skull")
    await gm.click("Amend", gm.window)
    (result,) = await gm.results()
    assert [(roll["total"], roll["target"]) for roll in result["rolls"]] == [(8, 4)]
    assert (await gm.hp(orc), await gm.statuses(orc)) == (8, "prone shock4 stun")

    await gm.click("Amend")
    await gm.window.get_by_label("Injury", exact=True).fill("11")
    await gm.window.get_by_label("Bonus or penalty").fill("4")
    await gm.click("Amend", gm.window)
    assert (await gm.hp(orc), await gm.statuses(orc)) == (9, "shock4")
    await gm.click("Undo")
    assert (await gm.hp(orc), await gm.statuses(orc)) == (20, "")


async def test_amending_in_a_weakness_or_a_critical_hit(table):
    demon = table.actor("Demon", traits=["Supernatural Durability"])
    gm = await table.join("gm")
    await gm.hit(demon, 60)
    for label in ("Named weakness", "Critical hit"):
        await gm.click("Amend")
        await gm.window.get_by_label(label).check()
        await gm.click("Amend", gm.window)
        assert await gm.statuses(demon) == "dead"
    assert await gm.rolls() == ["critical"]


async def test_an_amendment_after_quiet_turns_plays_them_again(table):
    hero, orc = table.actor("Hero"), table.actor("Orc")
    gm = await table.join("gm")
    await table.fight(gm, hero, orc)
    await gm.hit(orc, 1)
    await gm.next_turn(2)
    await gm.click("Amend")
    await gm.window.get_by_label("Injury", exact=True).fill("3")
    await gm.click("Amend", gm.window)
    assert (await gm.hp(orc), await gm.statuses(orc)) == (7, "")  # its shock has come and gone


async def test_luck_rerolls_one_roll_and_keeps_the_others(table):
    hero = table.actor("Hero", "ann")
    gm, ann = await table.join("gm"), await table.join("ann")
    await gm.hit(hero, 20)
    await ann.type_dice(11, 15)
    assert await gm.statuses(hero) == "dead"
    await gm.click("Amend")
    await gm.click("Reroll Death check (15)")
    await ann.run("() => Roll.faces.push(1, 2, 3)")
    await ann.click("Roll")
    (result,) = await gm.results()
    assert result["given"] == {"0.knockdown": 11, "0.death.1": [1, 2, 3]}
    assert (await gm.hp(hero), await gm.statuses(hero)) == (-10, "prone reeling shock4 stun")


async def test_a_roll_waits_for_its_owner_alone_and_the_gm_can_answer(table):
    hero, absent, orc = table.actor("Hero", "ann"), table.actor("Absent", "bob"), table.actor("Orc")
    gm, ann = await table.join("gm"), await table.join("ann")
    for actor in (hero, absent, orc):
        await gm.hit(actor, 6)
    assert [result["status"] for result in await gm.results()] == ["waiting", "done", "done"]
    bob = await table.join("bob")
    await expect(bob.page.locator(".kd-ask")).to_have_count(0)
    await ann.reload()
    await ann.type_dice(19)
    await expect(ann.cards.first).to_contain_text("19 is not possible: 3d6 gives 3 to 18.")
    await ann.type_dice("ten")
    await expect(ann.cards.first).to_contain_text("Type the total")
    await gm.type_dice("4 4 3")
    assert await gm.statuses(hero) == "prone shock4 stun"


async def test_who_rolls_is_a_setting_with_an_override_for_each_actor(table):
    hero, boss = table.actor("Hero", "ann"), table.actor("Boss")
    gm, _ = await table.join("gm"), await table.join("ann")
    await gm.setting("roller", "automatic")
    await gm.open_panel(boss)
    await gm.window.get_by_label("Who rolls").select_option("gm")
    await table.settle()
    await gm.hit(hero, 6)
    await gm.hit(boss, 6)
    assert [result["status"] for result in await gm.results()] == ["done", "waiting"]


async def test_in_confirm_mode_nothing_is_written_until_the_gm_applies_it(table):
    orc = table.actor("Orc", ht=2)
    gm, ann = await table.join("gm"), await table.join("ann")
    await gm.setting("confirm", True)
    await gm.hit(orc, 6)
    (proposed,) = await gm.results()
    assert (await gm.statuses(orc), await ann.cards.count()) == ("", 0)
    assert (await gm.ledger(orc))["memory"] is None
    await gm.click("Apply")
    assert await gm.results() == [proposed]
    assert ("prone" in await gm.statuses(orc), await ann.cards.count()) == (True, 1)


async def test_players_see_that_an_npc_fell_but_none_of_its_numbers(table):
    orc = table.actor("Orc chief", hp=14, ht=2)
    table.world.documents[table.tokens_of(orc)[0]]["name"] = "Stranger"
    gm, ann = await table.join("gm"), await table.join("ann")
    await gm.hit(orc, 9, location="Skull")
    (seen,) = await ann.page.locator(".chat-message").all_text_contents()
    assert seen.startswith("KnockdownStranger is")
    assert not any(character.isdigit() for character in seen)
    await expect(gm.cards).to_contain_text("HT 2")


async def test_hidden_tokens_and_quiet_damage_stay_hidden(table):
    hero, orc = table.actor("Hero", "ann"), table.actor("Orc")
    lurker = table.token(orc, hidden=True)
    gm, ann, bob = await table.join("gm"), await table.join("ann"), await table.join("bob")
    await gm.hit(lurker, 1)
    await gm.hit(orc, 1, publicly=False)
    await gm.hit(hero, 1, publicly=False)
    assert [await tab.page.locator(".chat-message").count() for tab in (gm, ann, bob)] == [3, 1, 0]


async def test_cards_can_be_kept_for_rolls_and_changes(table):
    orc = table.actor("Orc")
    gm = await table.join("gm")
    await gm.setting("cards", "changes")
    await gm.hit(orc, 1)
    assert (await gm.cards.count(), await gm.statuses(orc)) == (0, "shock1")
    await gm.hit(orc, 6)
    assert await gm.cards.count() == 1


@pytest.mark.parametrize("name", ["<img src=x onerror=alert(1)>", "[[1d6]]"])
async def test_a_name_is_shown_as_text(table, name):
    hero = table.actor(name, "ann")
    gm, ann = await table.join("gm"), await table.join("ann")
    await gm.hit(hero, 6)
    await expect(ann.cards).to_contain_text(f"{name}: waiting")
    await ann.type_dice(11)
    await gm.open_panel(hero)
    await expect(gm.window).to_contain_text(name)
    for tab in (gm, ann):
        await expect(tab.cards).to_contain_text(f"{name} takes 6 injury")
        await expect(tab.page.locator("img, .has-inline-roll")).to_have_count(0)
    assert "<img" not in await gm.read("() => game.messages.contents[0].content")


async def test_the_panel_ignores_and_adds_traits(table):
    orc = table.actor("Orc", traits=["High Pain Threshold", "Bad Smell"])
    gm = await table.join("gm")
    await gm.run(
        "(token) => Hooks.callAll('renderTokenHUD', { document: token }, document.querySelector('#token-hud'))",
        table.tokens_of(orc)[0],
    )
    await gm.click("Injuries: Orc")
    await expect(gm.window.locator(".kd-traits li")).to_have_text(["High Pain ThresholdIgnore"])
    await gm.click("Ignore")
    await expect(gm.window).to_contain_text("Restore")
    await gm.window.get_by_label("Another trait").select_option("Hard to Subdue")
    await gm.window.get_by_label("Level").fill("2")
    await gm.click("Add")
    await gm.hit(orc, 6)
    assert (await gm.results())[0]["rolls"][0]["modifiers"] == [{"reason": "Hard to Subdue", "value": 2}]


async def test_the_panel_shows_defenses_and_sets_the_style_of_every_copy(table):
    orcs = fighter(table, "Orc", hp=30, dodge=9, melee=[AXE])
    orc = table.token(orcs)
    gm = await table.join("gm")
    await gm.setting("attacks", True)
    await gm.open_panel(orcs)
    await gm.window.get_by_label("Style").select_option("Retreats")
    await table.settle()
    await gm.window.evaluate("(element) => element.remove()")
    await gm.open_panel(orc)
    scores = gm.window.get_by_role("group", name="Defenses")
    await expect(scores.locator(".kd-chip")).to_have_text(["Dodge 9", "Parry 10"])
    await gm.do("(orc) => game.modules.get('knockdown').api.send(orc, { kind: 'attacked', damage: '1 cr' })", orc)
    assert (await gm.results())[0]["rolls"][0]["choice"].endswith("+retreat")
    await gm.toggle(orc, "unconscious", True)
    await expect(scores).to_contain_text("Cannot defend.")


async def test_the_panel_rages_treats_rests_and_clears(table):
    orc = table.actor("Orc")
    gm = await table.join("gm")
    await gm.setting("houseRules", json.dumps({"bleeding": True}))
    await gm.open_panel(orc)
    await gm.click("Go berserk")
    await gm.hit(orc, 2, type="cut")
    assert await gm.statuses(orc) == "berserk bleed"
    await gm.click("End Berserk")
    await expect(gm.window).to_contain_text("Go berserk")
    await gm.window.get_by_label("HP restored").fill("2")
    await gm.click("Give first aid")
    assert (await gm.hp(orc), await gm.statuses(orc)) == (9, "")
    await gm.toggle(orc, "unconscious", True)
    await gm.click("Rest")
    assert await gm.statuses(orc) == ""
    await gm.hit(orc, 6, location="Left Leg")
    await expect(gm.window).to_contain_text("Crippled left leg")
    await gm.click("Clear all")
    await gm.click("Yes, clear")
    assert (await gm.hp(orc), await gm.statuses(orc)) == (3, "")


async def test_house_rules_are_a_form_from_describe_and_are_tried_before_saving(table):
    orc = table.actor("Orc", traits=["Tough Guy"])
    gm = await table.join("gm")
    await gm.open_menu("houseRules")
    await expect(gm.window.locator(".kd-field")).to_have_count(len(table.service.call("gurps.describe")["options"]))
    await gm.window.get_by_label("Bleeding").check()
    await gm.window.get_by_label("Your names for traits").fill("Tough Guy = High Pain Treshold")
    await gm.click("Save")
    await expect(gm.window).to_contain_text("The nearest is 'High Pain Threshold'")
    await gm.window.get_by_label("Your names for traits").fill("Tough Guy = High Pain Threshold")
    await gm.click("Save")
    await expect(gm.window).to_have_count(0)
    await gm.hit(orc, 2, type="cut")
    assert await gm.statuses(orc) == "bleed"


async def test_the_api_sends_inspects_and_undoes_and_a_hook_can_veto(table):
    orc = table.actor("Orc")
    gm = await table.join("gm")
    await gm.run("""() => {
      globalThis.api = game.modules.get("knockdown").api;
      globalThis.applied = [];
      Hooks.on("knockdown.applied", (_, result) => applied.push(result.summary));
      Hooks.on("knockdown.preApply", (_, result) => !result.added.includes("dead"));
    }""")
    await gm.do("(orc) => api.send(orc, { kind: 'blow', damage: '2 cut' }, { kind: 'stun' })", orc)
    assert (await gm.hp(orc), await gm.statuses(orc)) == (7, "shock3 stun")
    effects = (await gm.read("(orc) => api.inspect(orc)", orc))["effects"]
    assert (effects["shock"], effects["defense"]) == (3, -4)
    await gm.do("(orc) => api.send(orc, { kind: 'blow', injury: 99 })", orc)
    assert (await gm.hp(orc), await gm.read("() => applied")) == (7, ["Orc is stunned."])
    await gm.do("(orc) => api.undo(orc)", orc)
    assert (await gm.hp(orc), await gm.statuses(orc)) == (10, "")
