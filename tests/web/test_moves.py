"""The Turn panel: making moves, and answering what they ask."""

import re

from playwright.async_api import expect

from tests.web.driver import ANN, NEXT, ORC, START, join, say

SWORD = {"name": "Sword", "skill": 16, "damage": "1d cut", "reach": "1", "parry": "11"}
GUN = {"name": "Gun", "skill": 14, "damage": "1d pi", "range": "100/1000", "rof": 3}
HERO = join("ann", "heroes", **{**ANN["combatant"], "weapons": [SWORD]})
OGRE = join("ogre", "foes", hp_max=60, ht=14, st=20, dx=9, basic_speed=4, dodge=7, dr=3)
BLASTER = {"name": "Blaster", "skill": "6D", "damage": "4D", "type": "energy"}


def starting(page, text):
    return page.move.get_by_role("button", name=re.compile(f"^{re.escape(text)}"))


def part(page, name):
    return page.move.get_by_role("radio", name=re.compile(f"^{name}")).first


async def entry(page, number):
    """Its command, once it has been made."""
    return await page.desk(
        "(desk, number) => new Promise((done, fail) => { setTimeout(fail, 15000, new Error(`No entry ${number}.`));"
        " desk.subscribe(({ log }) => log.some((it) => it.number === number && !done(it.commands[0]))); })",
        number,
    )


async def answer(page, question, dice):
    await expect(page.move.get_by_role("heading", level=3)).to_contain_text(question)
    await page.move.locator("[name=dice]").fill(dice)
    await page.page.keyboard.press("Enter")


async def scene(page, *commands, dice="auto"):
    await page.set_dice("auto")
    await page.play(*commands)
    await page.view()
    await page.set_dice(dice)
    await page.show("move")


async def test_a_new_attack_is_three_taps_and_a_repeat_is_one(phone):
    await scene(phone, HERO, ORC, OGRE, START, dice="real")
    await phone.set_dice("auto", "ogre")
    await phone.page.evaluate(
        "addEventListener('click', (it) => { window.taps = (window.taps ?? 0) + !!it.detail }, true)"
    )
    await expect(phone.move.get_by_role("heading", level=2)).to_have_text("Ann’s turn")
    await phone.tap("Ogre", phone.move)
    await expect(part(phone, "Neck")).to_have_accessible_name("Neck, −5 to hit, DR 3")
    await phone.tap(part(phone, "Neck"))
    await expect(starting(phone, "Sword")).to_have_accessible_name("Sword, 1d cut 11 neck −5")
    await expect(starting(phone, "Sword")).to_be_in_viewport(ratio=1)
    sizes = await phone.move.get_by_role("radio").evaluate_all("(all) => all.map((it) => it.getBoundingClientRect())")
    assert min(min(each["width"], each["height"]) for each in sizes) >= 43.5
    await phone.check_access()
    await phone.tap(starting(phone, "Sword"))
    await answer(phone, "roll 3d6 against 11", "14")
    attack = await entry(phone, 5)
    assert attack["attacks"] == [{"target": "ogre", "weapon": "Sword", "location": "neck"}]
    assert await phone.page.evaluate("taps") == 3

    await phone.play(NEXT, NEXT, NEXT)
    await phone.tap(starting(phone, "Again: Attack on Ogre with Sword, neck 11"))
    await answer(phone, "roll 3d6 against 11", "14")
    assert (await entry(phone, 9), await phone.page.evaluate("taps")) == (attack, 4)


async def test_options_survive_a_reload_but_not_their_move_and_a_refusal_can_be_overruled(phone):
    armed = join("ann", "heroes", **{**ANN["combatant"], "weapons": [SWORD, GUN]})
    await scene(phone, armed, ORC, OGRE, START, dice="real")
    for name in ("All-Out", "Ogre"):
        await phone.tap(name, phone.move)
    await part(phone, "Torso").focus()
    await phone.page.keyboard.press("ArrowDown")
    await expect(part(phone, "Vitals")).to_be_checked()
    await phone.move.get_by_text("Options").click()
    await phone.move.get_by_label("Rapid Strike").check()
    await phone.move.get_by_label("From", exact=True).select_option("behind")
    await phone.move.get_by_label("Modifier").fill("-1")
    await phone.check_access()
    await phone.reload()
    await expect(phone.move.get_by_text("Options")).to_have_text(
        "Options: Rapid Strike, From Behind, The GM's modifier"
    )
    await expect(starting(phone, "Sword")).to_contain_text("cannot be aimed at the vitals")
    await phone.tap(starting(phone, "Sword"))
    await phone.tap(phone.page.get_by_role("button", name="Do it anyway"))
    await answer(phone, "against 10", "12")  # 16, +4 Determined, -3 vitals, -6 Rapid Strike, -1
    await expect(phone.move.get_by_role("listitem")).to_contain_text("12 against 10")
    await answer(phone, "against 10", "13")
    each = {"target": "ogre", "weapon": "Sword", "location": "vitals", "from": "behind", "rapid_strike": True}
    command = await entry(phone, 5)
    assert (command["overrule"], command["attacks"]) == (True, [{**each, "modifiers": {"value": -1}}] * 2)

    await phone.play(NEXT, NEXT, NEXT)
    await expect(phone.move.get_by_text("Options")).to_have_text("Options")
    await expect(part(phone, "Torso")).to_be_checked()
    await phone.move.get_by_label("Yards away").fill("20")
    await phone.move.get_by_label("Shots").fill("3")
    await expect(starting(phone, "Gun")).to_have_accessible_name("Gun, 1d pi 8 20 yards −6")
    await phone.tap("Other", phone.move)
    await phone.tap(starting(phone, "Wait"))
    await entry(phone, 9)
    await phone.play(NEXT)
    await phone.tap("Ann: Wait set off", phone.move)
    await phone.tap("Orc", phone.move)
    await phone.tap(starting(phone, "Sword"))
    await answer(phone, "for Ann: roll 3d6 against 16", "17")


async def test_a_second_attack_goes_elsewhere_and_a_phone_shows_all_that_came_of_it(phone):
    await scene(phone, HERO, ORC, OGRE, START, say("hit ogre 13 cr"), dice="real")
    for who in ("orc", "ogre"):
        await phone.set_dice("auto", who)
    await expect(phone.move.get_by_role("button", name="Ogre")).to_have_accessible_description("HP 50/60")
    await expect(phone.move.get_by_label("Second target")).to_be_hidden()
    await phone.move.get_by_text("Options").click()
    await phone.move.get_by_label("Rapid Strike").check()
    await phone.move.get_by_label("Second target").select_option("Ogre")
    await phone.move.get_by_label("Second part").select_option("Neck")
    await phone.tap(starting(phone, "Sword"))
    await answer(phone, "against 10", "13")
    await answer(phone, "against 5", "4")  # a critical, so there is no defense
    await answer(phone, "Critical", "10")
    await answer(phone, "Damage", "5")
    assert [(each["target"], each.get("location")) for each in (await entry(phone, 6))["attacks"]] == [
        ("orc", None),
        ("ogre", "neck"),
    ]
    outcome = phone.move.locator(".outcome")
    await expect(outcome.locator(".card")).to_contain_text("OgreHP 46/60")
    await expect(outcome.get_by_text((await phone.view())["line"])).to_be_in_viewport(ratio=1)
    await phone.tap("Undo")
    await expect(outcome).to_be_hidden()


async def test_a_second_attack_takes_another_weapon_and_a_move_called_off_comes_back(phone):
    swung = join("ann", "heroes", **{**HERO["combatant"], "st": 10, "weapons": [{**SWORD, "mode": "Swing"}]})
    await scene(phone, swung, ORC, START, dice="real")
    for name in ("All-Out", "Double"):
        await phone.tap(name, phone.move)
    await phone.tap(part(phone, "Neck"))
    await phone.move.get_by_label("Second weapon").select_option(label="Kick, 1d-2 cr")
    await phone.tap(starting(phone, "Sword"))
    await answer(phone, "against 11", "14")
    await expect(phone.move.get_by_role("heading", level=3)).to_contain_text("Kick")
    await phone.reload()
    await phone.tap("Call off the move")
    await expect(part(phone, "Neck")).to_be_checked()
    await phone.tap(starting(phone, "Sword"))
    await answer(phone, "against 11", "14")
    await answer(phone, "Kick", "8")
    await answer(phone, "against 12", "8")  # to stay on her feet
    at = {"target": "orc", "location": "neck"}
    assert (await entry(phone, 4))["attacks"] == [{**at, "weapon": "Sword", "mode": "Swing"}, {**at, "weapon": "Kick"}]
    await phone.tap("Undo")
    await expect(part(phone, "Torso")).to_be_checked()  # a move that was made does not come back


async def test_another_attack_suggests_only_the_targets_that_the_rules_list(phone):
    await scene(phone, HERO, ORC, OGRE, START, say("orc flees"))
    targets = phone.move.get_by_role("group", name="Target")
    await phone.tap("Other", phone.move)
    await phone.tap("Unlisted attack")
    await expect(targets.get_by_role("button")).to_have_text(["Ogre"])
    await phone.play(NEXT, say("nothing"))
    await phone.tap("Unlisted attack")
    await expect(targets.get_by_role("button", pressed=False)).to_have_text(["Ann", "Orc"])


async def test_defenses_have_scores_and_do_nothing_is_offered_when_the_page_rolls(phone):
    await scene(phone, HERO, ORC, START, NEXT, dice="real")
    await phone.move.get_by_label("Type a move").fill("attack nobody")
    await phone.page.keyboard.press("Enter")
    await expect(phone.move.get_by_role("alert").last).to_contain_text("nobody")
    await phone.move.get_by_label("Type a move").fill("attack ann")
    await phone.page.keyboard.press("Enter")
    await answer(phone, "against 15", "4 3 3")
    await expect(starting(phone, "Parry with Sword 11")).to_be_visible()
    await phone.reload()
    await phone.move.get_by_label("Feverish").check()
    await phone.check_access()
    await phone.tap(starting(phone, "Dodge and retreat 12"))
    await answer(phone, "against 14", "19")
    await expect(phone.move.get_by_role("alert").first).to_contain_text("not possible")
    await answer(phone, "against 14", "9")
    await expect(phone.move.get_by_label("Type a move")).to_have_value("")
    await phone.move.get_by_label("Type a move").press("Escape")
    await expect(phone.move).to_be_focused()

    await phone.set_dice("thrown")
    await phone.play({"kind": "edit", "who": "ann", "combatant": {"hp": 0}})
    await phone.play(NEXT)
    await expect(phone.move.get_by_role("heading", level=2)).to_have_text("Ann’s turn")
    await expect(phone.bar).to_contain_text("Round 2 · Ann")
    await phone.tap(starting(phone, "Do Nothing"))
    await expect(phone.latest).to_contain_text("needs no roll to stay conscious")


async def test_a_grenade_a_move_an_unlisted_attack_and_a_wait(phone):
    grenade = {"name": "Grenade", "skill": 14, "damage": "1d cr ex", "range": "30"}
    await scene(phone, join("ann", "heroes", **{**ANN["combatant"], "weapons": [grenade]}), ORC, OGRE, START)
    await phone.move.get_by_text("Options").click()
    await phone.move.get_by_label("At the ground").check()
    await phone.move.get_by_label("Tags").fill("silver, holy")
    await phone.move.get_by_text("Near the blast").click()
    await phone.move.get_by_role("group", name="Ogre").get_by_label("Aside").fill("9")
    await phone.tap(starting(phone, "Grenade"))
    (thrown,) = (await entry(phone, 5))["attacks"]
    assert (thrown["ground"], thrown["tags"]) == (True, ["silver", "holy"])
    assert thrown["caught"] == [{"who": "ogre", "aside": 9}]

    await phone.play(NEXT, NEXT)
    await phone.view()
    await phone.tap("Move", phone.move.get_by_role("group", name="Maneuver"))
    await phone.move.get_by_label("Yards", exact=True).fill("1")
    await phone.tap(starting(phone, "Move to a distance"))
    assert await entry(phone, 8) == {"kind": "act", "maneuver": "move", "target": "ann", "distance": 1}

    await phone.play(NEXT, say("wait"), NEXT, NEXT)
    await phone.set_dice("thrown")
    await phone.tap("Other", phone.move)
    await phone.tap("Unlisted attack")
    await phone.move.get_by_label("Weapon", exact=True).fill("punch")
    await phone.move.get_by_label("Skill", exact=True).fill("12")
    await phone.move.get_by_label("Damage", exact=True).fill("2d cr")
    await phone.tap(starting(phone, "Roll the attack 12"))
    await expect(phone.move.get_by_role("heading", level=3)).to_contain_text("set off the Wait")


async def test_d6_attacks_holds_steps_in_and_challenges(open_page):
    phone = await open_page(game="d6")
    sheet = {"con": "3D", "perception": "3D", "dodge": "4D", "armor": "1D", "weapons": [BLASTER]}
    names = ["dash", "trooper", "guard"]
    await scene(phone, *(join(who, who, **sheet) for who in names), {**START, "order": names}, dice="thrown")
    await phone.tap("Hold or challenge")
    await expect(starting(phone, "Trooper challenges Dash")).to_be_visible()
    await phone.tap("Hold")
    await phone.tap("Dash steps in")
    await expect(phone.move.get_by_role("heading", level=2)).to_have_text("Dash’s turn")
    await phone.tap("Attack")
    await expect(phone.move.get_by_label("Range", exact=True)).to_have_value("medium")
    await phone.move.get_by_label("Range", exact=True).select_option("short")
    await phone.move.get_by_label("Actions this turn").fill("2")
    await phone.tap(part(phone, "Left leg, −1D to hit, armor 1D"))
    await expect(starting(phone, "Blaster")).to_have_accessible_name("Blaster, damage 4D 4D against 10")
    await phone.check_access()
    await phone.set_dice("real", "dash")
    await phone.tap(starting(phone, "Blaster"))
    await phone.tap(starting(phone, "Dodge 4D"))
    await answer(phone, "roll 4D", "4")
    await expect(phone.latest).to_contain_text("Dash misses Trooper")
    await expect(phone.latest).to_have_css("white-space", "normal")  # the second action hides the panel's copy
    await expect(starting(phone, "Again: attack Trooper with Blaster, left leg, short range 4D")).to_be_visible()


async def test_an_armed_traveller_attacks_in_one_tap_and_comes_back_to_that_target(open_page):
    phone = await open_page(game="traveller")
    full, names = dict.fromkeys(("str", "dex", "end"), 7), ["jo", "thug", "goon"]
    jo = join("jo", "heroes", full=full, weapons=[{"name": "Pistol", "skill": 1, "damage": "3D"}])
    await scene(phone, jo, join("thug", full=full), join("goon", full=full), {**START, "order": names}, dice="real")
    await phone.tap("Goon", phone.move)
    for number in (5, 9):
        await phone.tap(starting(phone, "Pistol"))
        await answer(phone, "Attack", "3")
        assert (await entry(phone, number))["target"] == "goon"
        await phone.play(NEXT)
        await expect(phone.move.get_by_role("textbox", name="Damage")).to_be_visible()  # Thug has no weapon
        await phone.play(NEXT, NEXT)


async def test_the_yards_outlast_picking_the_target_reach_the_advice_and_can_be_corrected(phone):
    await scene(phone, join("ann", "heroes", **{**ANN["combatant"], "weapons": [GUN]}), ORC, OGRE, START)
    yards = phone.move.get_by_label("Yards away")
    await expect(yards).to_have_attribute("placeholder", "10")
    await yards.fill("20")
    await phone.tap("Ogre", phone.move)
    await phone.tap("Advice")
    await expect(phone.dialog).to_contain_text("Each with: Yards away 20.", timeout=30_000)
    await phone.tap(phone.dialog.locator(".advised").first)
    assert (await entry(phone, 5))["attacks"][0].items() >= {"target": "ogre", "distance": 20}.items()
    await phone.open_entry(5)
    await phone.tap("Correct", phone.entry(5))
    await phone.dialog.get_by_label("Yards away").fill("3")
    await phone.tap("Save")
    await expect(phone.entry(5)).to_contain_text("from 3 yards")


async def test_a_roll_is_asked_for_with_the_wound_that_calls_for_it_and_a_move_clears_a_typed_slip(phone):
    await scene(phone, HERO, ORC, START, dice="real")
    await phone.move.get_by_label("Type a move").fill("dance")
    await phone.tap("Do it")
    await expect(phone.move.get_by_role("alert").last).to_contain_text("dance")
    await phone.play({"kind": "apply", "who": "orc", "events": [{"kind": "blow", "injury": 9}]})
    await expect(phone.move.locator(".hurts")).to_have_text("Injury so far: Orc · Torso · 9")
    await answer(phone, "Knockdown", "9")
    await expect(phone.move.get_by_label("Type a move")).to_be_visible()
    await expect(phone.move.get_by_text("'dance'")).to_have_count(0)
