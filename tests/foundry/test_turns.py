"""The combat tracker and the world's clock. At HT 2 every roll fails."""

import json

import pytest
from playwright.async_api import expect


async def stunned_orc(table):
    hero, orc, troll = table.actor("Hero", "ann"), table.actor("Orc", ht=2), table.actor("Troll")
    gm = await table.join("gm")
    await gm.toggle(orc, "stun", True)
    await table.fight(gm, hero, orc, troll)
    return gm, orc


async def test_a_player_ending_their_turn_is_resolved_once(table):
    orc, hero = table.actor("Orc"), table.actor("Hero", "ann")
    gm, ann, _ = await table.join("gm"), await table.join("ann"), await table.join("bob")
    await gm.toggle(hero, "stun", True)
    await table.fight(gm, hero, orc)
    await gm.hit(orc, 5, 5)
    await ann.next_turn()
    await ann.type_dice(9)
    assert sorted(await gm.rolls()) == ["consciousness", "stun_recovery"]


async def test_rewinding_or_editing_the_tracker_repeats_no_roll(table):
    gm, _ = await stunned_orc(table)
    await gm.next_turn(2)
    assert await gm.rolls() == ["stun_recovery"]
    for _ in range(2):
        await gm.do("() => game.combats.contents[0].previousTurn()")
    await gm.next_turn(2)
    await gm.do("() => game.combats.contents[0].setInitiative(game.combats.contents[0].turns[1], 1)")
    await gm.next_turn()  # the orc again, now last in the same round
    await gm.do("() => game.combats.contents[0].turns[0].delete()")
    await gm.next_turn()
    assert await gm.rolls() == ["stun_recovery"]
    await gm.next_turn(2)
    assert await gm.rolls() == ["stun_recovery"] * 2


async def test_a_turn_that_changes_nothing_writes_nothing(table):
    hero, hurt, base = table.actor("Hero", "ann"), table.actor("Hurt"), table.actor("Goblin")
    actors = [hero, hurt, table.token(base)]
    gm, ann = await table.join("gm"), await table.join("ann")
    await table.fight(gm, *actors)
    await gm.hit(hurt, 2)
    await ann.next_turn(3)
    assert (await gm.statuses(hurt), table.writes_to(hero), table.writes_to(actors[2])) == ("", [], [])
    table.world.log.clear()
    await gm.next_turn(6)
    await gm.previous_turn()
    assert [table.writes_to(actor) for actor in actors] == [[], [], []]


async def test_a_wound_or_a_stun_in_ones_own_quiet_turn_counts_as_that(table):
    orc, troll = table.actor("Orc"), table.actor("Troll", ht=2)
    gm = await table.join("gm")
    await table.fight(gm, orc, troll)
    await gm.next_turn(2)
    await gm.hit(orc, 2)
    await gm.next_turn()
    await gm.toggle(troll, "stun", True)
    await gm.next_turn()
    assert (await gm.statuses(orc), await gm.rolls()) == ("shock2", [])
    await gm.next_turn(2)
    assert (await gm.statuses(orc), await gm.rolls()) == ("", ["stun_recovery"])


async def test_someone_hurt_before_the_module_came_still_gets_turns(table):
    orc = table.actor("Orc", ht=2)
    table.world.documents[orc]["system"]["HP"].update({"damage": 10} if table.typed else {"value": 0})
    gm = await table.join("gm")
    await table.fight(gm, orc)
    assert await gm.rolls() == ["consciousness"]


async def test_a_stun_set_by_hand_on_a_quiet_fighter_ends_with_the_fight(table):
    orc = table.actor("Orc")
    gm = await table.join("gm")
    await table.fight(gm, orc)
    await gm.toggle(orc, "stun", True)
    await gm.end_combat()
    assert await gm.statuses(orc) == ""


@pytest.mark.parametrize("hit_before_stepping_back", [False, True])
@pytest.mark.parametrize("already_hurt", [False, True])
async def test_one_turn_too_many_and_back_skips_no_roll_and_stretches_no_shock(
    table, already_hurt, hit_before_stepping_back
):
    hero, orc = table.actor("Hero"), table.actor("Orc", hp=20)
    gm = await table.join("gm")
    await gm.setting("roller", "gm")
    await table.fight(gm, hero, orc)
    await gm.hit(orc, 2 * already_hurt)
    await gm.next_turn()
    await gm.previous_turn(not hit_before_stepping_back)
    await gm.hit(orc, 11)
    await gm.type_dice(11)
    await gm.previous_turn(hit_before_stepping_back)
    await gm.next_turn(2)
    await gm.type_dice(10)
    assert (await gm.statuses(orc), await gm.rolls()) == ("prone", ["knockdown", "stun_recovery"])


async def test_stepping_back_takes_back_what_the_early_turn_did_and_keeps_its_dice(table):
    hero, orc = table.actor("Hero"), table.actor("Orc")
    gm = await table.join("gm")
    await gm.setting("roller", "gm")
    await gm.hit(hero, 1)
    await gm.hit(orc, 5, 5)
    await table.fight(gm, hero, orc)
    await gm.next_turn()
    await gm.previous_turn()  # while the roll to stay conscious is still being asked for
    assert (await gm.statuses(hero), await gm.page.locator(".kd-ask").count()) == ("shock1", 0)
    await gm.next_turn()
    await gm.type_dice(11)
    await gm.previous_turn()
    assert (await gm.statuses(orc), await gm.rolls()) == ("reeling shock4", [])
    await gm.next_turn()
    assert (await gm.statuses(hero), await gm.statuses(orc)) == ("", "prone reeling shock4 unconscious")


async def test_healing_outlasts_a_step_back_so_the_turn_starts_again_without_its_roll(table):
    hero, orc = table.actor("Hero"), table.actor("Orc")
    gm = await table.join("gm")
    await gm.hit(orc, 5, 5)
    await table.fight(gm, hero, orc)
    await gm.next_turn()
    await gm.set_hp(orc, 10)
    assert await gm.rolls() == ["consciousness"]
    await gm.previous_turn()
    await gm.next_turn()
    assert (await gm.hp(orc), await gm.rolls(), "unconscious" in await gm.statuses(orc)) == (10, [], False)


async def test_stepping_back_to_a_turn_that_next_round_passed_over_starts_it(table):
    hero, orc = table.actor("Hero"), table.actor("Orc", ht=2)
    gm = await table.join("gm")
    await gm.hit(orc, 5, 5)
    await table.fight(gm, hero, orc)
    await gm.do("() => game.combats.contents[0].update({ round: 2, turn: 0 })")
    await gm.previous_turn()
    assert await gm.rolls() == ["consciousness"]


async def test_a_newcomer_at_the_top_of_the_tracker_is_no_step_back(table):
    orc, troll, newcomer = table.actor("Orc", ht=2), table.actor("Troll"), table.actor("Newcomer")
    gm = await table.join("gm")
    await gm.toggle(orc, "stun", True)
    await table.fight(gm, orc, troll)
    await gm.next_turn()
    add = """({ uuid }) => game.combats.contents[0]
        .createEmbeddedDocuments("Combatant", [{ token: uuid, initiative: 200 }])"""
    await gm.do(add, table.tokens_of(newcomer)[0])
    await gm.do("() => game.combats.contents[0].update({ turn: 2 })")  # the troll's still
    assert (await gm.rolls(), await gm.cards.count()) == (["stun_recovery"], 1)


async def test_setting_the_tracker_back_three_rounds_keeps_the_results_and_goes_on_rolling(table):
    gm, _ = await stunned_orc(table)
    await gm.next_turn(9)
    await gm.do("() => game.combats.contents[0].update({ round: 1 })")
    assert await gm.rolls() == ["stun_recovery"] * 3
    await gm.next_turn(6)
    assert await gm.rolls() == ["stun_recovery"] * 5


async def test_rounds_that_passed_over_a_body_count_as_soon_as_its_death_is_undone(table):
    orc = table.actor("Orc")
    gm = await table.join("gm")
    await gm.toggle(orc, "unconscious", True)
    await table.fight(gm, orc)
    await gm.hit(orc, 60)
    await gm.next_turn(4)
    await gm.click("Undo")
    assert (await gm.ledger(orc))["memory"]["wake_clock"] == 4


async def test_quick_clicks_through_the_tracker_lose_no_turn(table):
    gm, _ = await stunned_orc(table)
    ann = await table.join("ann")
    table.world.lag = 0.02
    await ann.next_turn(9, settle=False)
    await table.settle()
    assert await gm.rolls() == ["stun_recovery"] * 3


async def test_a_stun_that_the_gm_removes_stays_removed(table):
    gm, orc = await stunned_orc(table)
    await gm.next_turn(3)
    await gm.toggle(orc, "stun", False)
    await gm.next_turn(3)
    await gm.hit(orc, 1)
    assert (await gm.statuses(orc), await gm.rolls()) == ("shock1", ["stun_recovery"])


async def test_a_prone_victim_stays_prone_and_a_kneeling_one_stays_kneeling(table):
    lying, kneeling = table.actor("Lying", ht=2), table.actor("Kneeling")
    gm = await table.join("gm")
    await gm.toggle(lying, "prone", True)
    await gm.toggle(kneeling, "kneel", True)
    await gm.hit(lying, 6)
    await gm.hit(kneeling, 1)
    assert (await gm.statuses(lying)).split().count("prone") == 1
    assert await gm.statuses(kneeling) == "kneel shock1"


async def test_shock_lasts_until_the_victims_turn_ends(table):
    gm, orc = await stunned_orc(table)
    await gm.hit(orc, 1)
    await gm.hit(orc, 2)
    await gm.next_turn()
    assert await gm.read("(orc) => [...orc.statuses].sort()", orc) == ["shock3", "stun"]
    await gm.next_turn()
    assert await gm.statuses(orc) == "stun"


async def test_the_game_aids_own_reeling_switch_causes_no_duplicate(table):
    orc = table.actor("Orc")
    gm = await table.join("gm")
    await gm.setting("automatic-onethird", True, "gurps")
    table.world.lag = 0.02
    await gm.hit(orc, 4, 4)
    assert await gm.statuses(orc) == "reeling shock4"
    await gm.set_hp(orc, 10)
    assert await gm.statuses(orc) == "shock4"


async def test_the_game_aids_shock_button_causes_no_duplicate(table):
    gm, orc = await stunned_orc(table)
    await gm.toggle(orc, "stun", False)
    await gm.hit(orc, 1)
    await gm.hit(orc, 2)
    await gm.toggle(orc, "shock2", True)  # the button, set to act at once
    assert await gm.statuses(orc) == "shock3"
    # Set to act next round, it files the shock on the token and switches it on after ours has ended.
    filed = {"flags.gurps.tokenActions.lastManeuvers.1.nextTurnEffects": ["shock2"]}
    await gm.run("(token, filed) => token.update(filed)", table.tokens_of(orc)[0], filed)
    await gm.next_turn(4)
    await gm.toggle(orc, "shock2", True)
    assert await gm.statuses(orc) == ""


async def test_the_fights_end_leaks_nothing_into_the_next(table):
    gm, orc = await stunned_orc(table)
    await gm.setting("roller", "gm")
    await gm.hit(orc, 6, location="Right Arm")
    await gm.type_dice(3)
    await gm.end_combat()
    await gm.type_dice(9, 2)
    assert await gm.statuses(orc) == "crippled prone"
    await expect(gm.cards.last).to_contain_text("Crippled right arm: for 60 days more.")
    await table.fight(gm, orc)
    await gm.next_turn(2)
    assert await gm.rolls() == ["knockdown", "crippling", "months"]


async def test_the_dead_and_unconscious_npcs_are_marked_defeated(table):
    orc, troll = table.actor("Orc", ht=2), table.actor("Troll")
    gm = await table.join("gm")
    await table.fight(gm, orc, troll)
    await gm.hit(orc, 5, location="Skull")
    await gm.hit(troll, 60)
    assert await gm.read("() => game.combats.contents[0].turns.map((each) => each.defeated)") == [True, True]
    assert await gm.statuses(troll) == "dead"
    await gm.click("Undo")
    assert await gm.read("() => game.combats.contents[0].turns.map((each) => each.defeated)") == [True, False]


async def test_defending_at_0_hp_is_a_button_once_the_player_did_nothing(table):
    orc, hero = table.actor("Orc"), table.actor("Hero", "ann")
    gm, ann = await table.join("gm"), await table.join("ann")
    await table.fight(gm, orc, hero)
    await gm.hit(hero, 5, 5)
    await gm.next_turn()
    await ann.click("Do Nothing")
    await ann.next_turn()
    await ann.click("Stay conscious to defend (10)")
    await ann.type_dice(11)
    assert await gm.statuses(hero) == "prone reeling unconscious"


async def test_outside_combat_owed_rolls_are_buttons_and_world_time_wakes(table):
    hero = table.actor("Hero", "ann")
    gm, ann = await table.join("gm"), await table.join("ann")
    await gm.hit(hero, 6)
    await ann.type_dice(11)
    await ann.click("Recover from stun (10)")
    await ann.type_dice(10)
    assert await gm.statuses(hero) == "prone"
    await gm.hit(hero, 1, location="Face")
    await ann.type_dice(18)
    await gm.do("() => game.time.advance(899)")
    assert "unconscious" in await gm.statuses(hero)
    await gm.do("() => game.time.advance(1)")
    assert await gm.statuses(hero) == "prone reeling"


async def test_bleeding_is_written_as_a_difference_and_a_deadly_wait_needs_the_gm(table):
    hero = table.actor("Hero", "ann")
    gm, ann = await table.join("gm"), await table.join("ann")
    await gm.setting("houseRules", json.dumps({"bleeding": True}))
    await gm.hit(hero, 2, type="cut")
    await gm.do("() => game.time.advance(60)")
    await gm.hit(hero, 1)  # lands while the roll is still owed
    await ann.type_dice(11)
    assert await gm.hp(hero) == 5
    assert "HP 6 to 5" in json.dumps((await gm.results())[-1])
    await gm.do("() => game.time.advance(3600)")
    await expect(gm.cards.last).to_contain_text("Hero could die as time passes")
    await expect(ann.cards.last).not_to_contain_text("could die")
    await gm.click("Let it pass")
    await ann.type_dice(3)
    assert await gm.statuses(hero) == ""


async def test_a_fighter_is_not_sent_the_time_that_rounds_take(table):
    orc = table.actor("Orc")
    gm = await table.join("gm")
    await table.fight(gm, orc)
    await gm.toggle(orc, "unconscious", True)
    await gm.next_turn(5)
    assert (await gm.ledger(orc))["memory"]["wake_clock"] == 5
