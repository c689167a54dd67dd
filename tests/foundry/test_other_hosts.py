"""Twodsix and OpenD6 Space, from the host's damage to the token's statuses."""

import asyncio
import json

import pytest
from playwright.async_api import expect


async def until(read, expected):
    """The hosts set their own statuses in their own time."""
    for _ in range(400):
        if await read() == expected:
            break
        await asyncio.sleep(0.05)
    assert await read() == expected


async def amend(gm, card=None, **choices):
    """The location was thrown, so the GM names the one that the test is about."""
    await gm.click("Amend", card)
    for name, value in choices.items():
        await gm.window.locator(f"[name={name}]").select_option(value)
    await gm.click("Amend", gm.window)
    await expect(gm.window).to_have_count(0)
    await gm.table.settle()


def traveller(table, score=7, armor=0, kind="traveller", **more):
    stats = {name: {"value": score, "damage": 0} for name in ("strength", "dexterity", "endurance")}
    return table.actor(
        "Jamison", data={"type": kind, "system": {"characteristics": stats, "primaryArmor": {"value": armor}, **more}}
    )


def stats(tab, actor):
    return tab.read(
        "(actor) => Object.values(actor.system.characteristics).map((each) => each.value - each.damage)", actor
    )


@pytest.fixture(params=[("6.9.7", 13), ("7.5.2", 14)], ids=["v13", "v14"])
async def twodsix(request, open_table):
    async with open_table("twodsix", *request.param) as table:
        yield table


@pytest.mark.parametrize("host_sets_statuses", [False, True])
async def test_a_traveller_bleeds_unconscious_over_several_rounds(twodsix, host_sets_statuses):
    jamison, hosts = traveller(twodsix, armor=2), " wounded" * host_sets_statuses
    gm = await twodsix.join("gm")
    await gm.setting("useWoundedStatusIndicators", host_sets_statuses, "twodsix")
    await gm.setting("reduceStatusIcons", host_sets_statuses, "twodsix")
    await gm.reload()
    await gm.connected()
    await twodsix.fight(gm, jamison)
    await gm.do("(actor) => actor.takeRoll([5, 4, 3])", jamison)
    await amend(gm, location="35")
    assert (await stats(gm, jamison), await gm.statuses(jamison)) == ([4, 7, 0], f"bleeding{hosts}")
    await gm.next_turn(10)
    assert (await stats(gm, jamison), await gm.statuses(jamison)) == ([1, 1, 0], f"bleeding seriously_wounded{hosts}")
    await gm.next_turn()
    await until(lambda: gm.statuses(jamison), f"bleeding prone seriously_wounded unconscious{hosts}")
    assert sum(len(result["wounds"]) for result in await gm.results()) == 1  # no tick came back as a new hit
    await gm.do(
        "(actor) => game.modules.get('knockdown').api.send(actor, { kind: 'treat', care: 'hospital' })", jamison
    )
    assert await gm.statuses(jamison) == "prone"


@pytest.mark.parametrize("dialog", [True, False])
async def test_the_hosts_dice_make_a_critical_and_undo_gives_all_back(twodsix, dialog):
    jamison = traveller(twodsix, score=15, armor=4)
    gm = await twodsix.join("gm")
    await gm.setting("houseRules", json.dumps({"amputation": "off"}))
    await gm.do("(actor, dialog) => actor.takeRoll([6, 6], { dialog })", jamison, dialog)
    await amend(gm, location="54", side="left")
    assert (await gm.results())[0]["wounds"][0]["severity"] == "major"
    assert (await stats(gm, jamison), await gm.statuses(jamison)) == ([14, 15, 7], "bleeding prone")
    await gm.click("Undo")
    assert (await stats(gm, jamison), await gm.statuses(jamison)) == ([15, 15, 15], "")


@pytest.mark.parametrize(
    ("primary", "secondary", "roll", "lost"),
    [
        (2, 3, {"damageType": "laser"}, 7),
        (2, 3, {"damageType": "ballistic"}, 10),
        (2, 3, {"damageType": "laser", "armorPiercingValue": 4}, 11),
        (2, 0.5, {"damageType": "laser"}, 4),
        (0.5, 0.5, {"damageType": "laser"}, 3),
        (2, 3, {"damageType": "psionic"}, 12),
    ],
)
async def test_without_the_dialog_the_dice_survive_every_kind_of_armor(open_table, primary, secondary, roll, lost):
    async with open_table("twodsix", "7.5.2", 14) as table:
        jamison = traveller(table, 15, primary, secondaryArmor={"value": secondary, "protectionTypes": ["laser"]})
        gm = await table.join("gm")
        await gm.do("(actor, roll) => actor.takeRoll([6, 6], { ...roll, dialog: false })", jamison, roll)
        await amend(gm, location="35")
        [result] = await gm.results()
        assert (result["given"].get("0.damage"), result["wounds"][0]["injury"]) == ([6, 6], lost)


async def test_damage_that_does_not_match_the_last_roll_gets_none_of_its_dice(twodsix):
    armored, other = traveller(twodsix, armor=20), traveller(twodsix)
    gm = await twodsix.join("gm")
    await gm.do("(actor) => actor.takeRoll([6, 6], { dialog: false })", armored)
    await gm.do("(actor) => actor.takeRoll([6, 6], { cancel: true })", other)
    await gm.do("(actor) => actor.applyDamage(2)", other)
    assert (await gm.results())[0]["wounds"][0]["severity"] == "superficial"


async def test_the_referee_is_asked_about_an_amputation(twodsix):
    jamison = traveller(twodsix)
    gm = await twodsix.join("gm")
    await gm.do("(actor) => actor.takeRoll([5, 5, 4])", jamison)
    await amend(gm, location="15", side="left")
    await expect(gm.cards).to_contain_text("Is the left upper arm lost?")
    await gm.click("Yes")
    await expect(gm.cards).to_contain_text("Left upper arm: amputated; for good.")
    await expect(gm.cards).to_contain_text("our ruling")


async def test_an_actor_without_three_stats_is_passed_over_with_a_warning(twodsix):
    beast = traveller(twodsix, kind="animal")
    gm = await twodsix.join("gm")
    await gm.setting("animalsUseHits", True, "twodsix")
    for _ in range(2):
        await gm.do("(actor) => actor.applyDamage(2)", beast)
    await expect(gm.page.locator("#notifications li")).to_contain_text(["passes over Jamison"])
    assert await gm.cards.count() == 0


@pytest.fixture(params=["od6s", "nonex-ist-od6s"])
async def od6s(request, open_table):
    async with open_table(request.param, "3.0.0", 14) as table:
        yield table


def spacer(table, owner=None, kind="character"):
    system = {"attributes": {"str": {"score": 9}}, "pr": {"score": 12}, "er": {"score": 9}, "wounds": {"value": 0}}
    stuns = {"value": 0, "current": 0, "rounds": 0}
    return table.actor("Dash", owner, data={"type": kind, "system": {**system, "stuns": stuns}})


def level(tab, actor):
    return tab.read("(actor) => actor.system.wounds.value", actor)


async def oppose(gm, actor, damage, resistance):
    await gm.run("(...args) => oppose(...args)", gm.table.tokens_of(actor)[0], damage, resistance)
    await expect(gm.cards).to_have_count(1)
    await gm.table.settle()


async def test_a_blackout_from_a_hit_that_causes_no_wound(od6s):
    dash = spacer(od6s, "ann")
    gm, ann = await od6s.join("gm"), await od6s.join("ann")
    await oppose(gm, dash, 12, 12)
    await amend(gm, location="vitals", form="projectile")
    await expect(ann.cards).to_contain_text("Blackout check: roll 3D against 5")
    await ann.run("() => Roll.faces.push(1, 2, 6)")
    await ann.click("Roll")
    assert (await level(gm, dash), await gm.statuses(dash)) == (0, "prone unconscious")
    await gm.do("() => game.time.advance(12 * 60)")
    assert await gm.statuses(dash) == "prone"


@pytest.mark.parametrize(("kind", "index"), [("character", 2), ("npc", 1)])
async def test_a_wound_is_written_once_through_the_actors_own_table(od6s, kind, index):
    dash = spacer(od6s, kind=kind)
    gm = await od6s.join("gm")
    await gm.setting("auto_status", False, od6s.world.config["system"])
    await oppose(gm, dash, 15, 10)
    await amend(gm, location="torso")
    assert (await level(gm, dash), await gm.statuses(dash)) == (index, "prone wounded")
    await expect(gm.page.get_by_role("button", name="Apply Damage")).to_have_count(0)
    await gm.click("Undo")
    assert (await level(gm, dash), await gm.statuses(dash)) == (0, "")


@pytest.mark.parametrize(("stray", "margins"), [(28, [5]), (16, [])])
async def test_another_damage_roll_nearby_is_told_apart_or_left_to_the_host(od6s, stray, margins):
    dash = spacer(od6s)
    gm = await od6s.join("gm")
    await gm.do("(token, stray) => oppose(token, 15, 10, { strays: [stray] })", od6s.tokens_of(dash)[0], stray)
    found = [
        wound["margin"] + (wound["location"] == "brain") for result in await gm.results() for wound in result["wounds"]
    ]
    assert found == margins


@pytest.mark.parametrize(("share", "margin"), [(12, 7), (8, -2)])
async def test_a_blast_that_beats_the_resistance_counts_whole_as_on_the_hosts_card(od6s, share, margin):
    dash = spacer(od6s)
    gm = await od6s.join("gm")
    await gm.do("(token, share) => oppose(token, 17, 10, { share })", od6s.tokens_of(dash)[0], share)
    [wound] = [wound for result in await gm.results() for wound in result["wounds"]]
    assert wound["margin"] + (wound["location"] == "brain") == margin


async def test_the_hosts_wound_statuses_and_its_incapacitated_roll_are_left_to_it(od6s):
    dash = spacer(od6s)
    gm = await od6s.join("gm")
    await gm.do(
        "(actor, event) => game.modules.get('knockdown').api.send(actor, event)",
        dash,
        {"kind": "blow", "damage": 19, "resistance": 10, "location": "torso"},
    )
    await until(lambda: gm.statuses(dash), "incapacitated prone")
    assert await gm.rolls() == []
    await gm.click("Undo")
    assert (await level(gm, dash), await gm.statuses(dash)) == (0, "")


async def test_without_the_service_or_with_body_points_the_hosts_button_stays(od6s):
    dash, system = spacer(od6s), od6s.world.config["system"]
    gm = await od6s.join("gm")
    await gm.setting("bodypoints", 1, system)
    await gm.do("(token) => oppose(token, 15, 10)", od6s.tokens_of(dash)[0])
    await gm.open_menu("checkSetup")
    await expect(gm.window).to_contain_text("not body points")
    await gm.setting("bodypoints", 0, system)
    await gm.setting("address", f"{od6s.url}/nothing")
    await gm.do("(token) => oppose(token, 15, 10)", od6s.tokens_of(dash)[0])
    assert (await gm.page.get_by_role("button", name="Apply Damage").count(), await gm.cards.count()) == (2, 0)


@pytest.mark.parametrize(("weapon", "energy"), [("laser", True), ("ballistic", False)])
async def test_an_energy_weapon_cauterizes_until_the_gm_says_otherwise(open_table, weapon, energy):
    async with open_table("twodsix", "7.5.2", 14) as table:
        jamison = traveller(table)
        gm = await table.join("gm")
        await gm.setting("houseRules", json.dumps({"cauterize_all": True, "amputation": "off"}))
        await gm.do("(actor, damageType) => actor.takeRoll([5, 4, 3], { damageType })", jamison, weapon)
        await amend(gm, location="35")
        for cauterized in (energy, not energy):
            [result] = await gm.results()
            assert any("cauterizes" in step["text"] for step in result["steps"]) == cauterized
            await gm.click("Amend")
            await expect(gm.window.get_by_label("Energy weapon")).to_be_checked(checked=cauterized)
            await gm.window.get_by_label("Energy weapon").click()
            await gm.click("Amend", gm.window)


async def test_a_questions_choices_have_the_games_own_labels(open_table):
    async with open_table("twodsix", "7.5.2", 14) as table:
        jamison = traveller(table)
        table.world.settings |= {"knockdown.roller": "gm", "knockdown.houseRules": '{"allocation": "player"}'}
        gm = await table.join("gm")
        blow = {"kind": "blow", "damage": 9, "location": 35}
        await gm.do("(actor, blow) => game.modules.get('knockdown').api.send(actor, blow)", jamison, blow)
        await expect(gm.cards.locator(".kd-ask button")).to_have_text(["STR", "DEX"])


async def test_a_purpose_described_as_a_question_is_put_to_the_player(open_table):
    flag = """async () => {
      const { description } = await import("/modules/knockdown/scripts/service.js");
      description.purposes.find(({ id }) => id === "allocation").question = true;
    }"""
    async with open_table("twodsix", "7.5.2", 14) as table:
        jamison = traveller(table)
        table.world.documents[jamison]["ownership"] = {"ann": 3}
        table.world.settings["knockdown.houseRules"] = '{"allocation": "player", "amputation": "off"}'
        gm, ann = await table.join("gm"), await table.join("ann")
        await gm.run(flag)
        blow = {"kind": "blow", "damage": 9, "location": 35}
        await gm.do("(actor, blow) => game.modules.get('knockdown').api.send(actor, blow)", jamison, blow)
        await ann.click("DEX")
        assert await stats(gm, jamison) == [7, 5, 0]
