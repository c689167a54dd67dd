"""The Fighters panel: adding, reading and changing those in the fight."""

import base64
import json
import random

from playwright.async_api import expect

from tests.pictures import picture
from tests.sheets.samples import FIXTURES
from tests.web.driver import ANN, LAPTOP, ORC, START, join, say
from tests.web.test_sharing import invite, share

MARKUP = "<img src=x onerror=alert(1)>"


def card(gm, name):
    return gm.roster.get_by_role("listitem").filter(has=gm.page.get_by_role("heading", name=name, exact=True))


async def fill(within, **fields):
    for label, text in fields.items():
        await within.get_by_label(label.replace("_", " "), exact=True).first.fill(str(text))


async def open_sheet(gm, name):
    await gm.show("roster")
    await gm.tap(name, gm.roster)


async def test_a_first_visit_is_one_tap_from_a_fight_in_each_game(open_page):
    for game, name, figures in [
        ("gurps", "Cole", ["HP 11/11", "Dodge 9", "Revolver: 6 shots"]),
        ("d6", "Vess", ["Healthy", "Dodge 5D"]),
        ("traveller", "Okoro", ["STR 9/9", "DEX 8/8", "END 10/10"]),
    ]:
        gm = await open_page(game=game)
        await gm.tap("Try a sample fight")
        await expect(gm.move).to_be_visible()
        fight = (await gm.view())["fight"]
        await gm.show("roster")
        await expect(gm.roster.get_by_role("heading", level=3)).to_have_text(
            [fight["fighters"][who]["name"] for who in fight["order"]]
        )
        await expect(gm.roster.locator("[aria-current] h3")).to_have_text(fight["fighters"][fight["acting"]]["name"])
        for figure in figures:
            await expect(card(gm, name)).to_contain_text(figure)
    await gm.check_access()


async def test_an_orc_typed_in_can_attack_and_a_bad_figure_is_refused_by_its_label(phone):
    gm = phone
    await gm.play(ANN)
    await gm.tap("Add a fighter")
    await fill(gm.dialog, Name=MARKUP, Maximum_HP=13, HT=12, DX=14, Weapon="Club", Skill=13, Damage="lots", How_many=2)
    await gm.tap("Add")
    await expect(gm.dialog.get_by_role("alert")).to_contain_text("Weapons, Club, Damage: cannot read 'lots'.")
    await expect(gm.dialog.get_by_label("Damage", exact=True)).to_have_attribute("aria-invalid", "true")
    await gm.check_access()
    await fill(gm.dialog, Damage="1d+2 cr")
    await gm.tap("Add")
    await expect(card(gm, f"{MARKUP} 2")).to_contain_text("foes")
    await gm.play(START)
    assert "Attack: Club, 1d+2 cr" in [move["label"] for move in (await gm.view())["legal"]]
    await open_sheet(gm, f"{MARKUP} 1")
    await expect(gm.dialog).to_contain_text("Club Skill 13, Damage 1d+2 cr")
    await expect(gm.page.locator("img")).to_have_count(0)


async def test_a_bad_d6_code_is_never_saved(open_page):
    gm = await open_page(game="d6")
    await gm.tap("Add a fighter")
    await fill(gm.dialog, Name="Dash", CON="3D", Perception="sharp")
    await gm.tap("Add")
    await expect(gm.dialog.get_by_role("alert")).to_contain_text("Perception: cannot read 'sharp' as a die code.")
    assert (await gm.view())["entries"] == 0
    await fill(gm.dialog, Perception="3D+1")
    await gm.tap("Add")
    await expect(card(gm, "Dash")).to_contain_text("Healthy")
    await open_sheet(gm, "Dash")
    await gm.tap("Edit")
    await fill(gm.dialog, Armor="thick")
    await gm.tap("Save")
    await expect(gm.dialog.get_by_role("alert")).to_contain_text("Armor: cannot read 'thick'")
    assert (await gm.view())["entries"] == 1


async def test_files_and_samples_are_added_several_at_once(phone):
    def file(name, content):
        return {"name": name, "mimeType": "application/octet-stream", "buffer": json.dumps(content).encode()}

    def actor(name, **more):
        system = {
            "HP": {"value": 9, "max": 9},
            "attributes": {"HT": {"value": 10}},
            "ads": {"0": {"name": "Danger Sense"}},
        }
        return {"name": name, "system": system, **more}

    gm, portrait = phone, base64.b64encode(random.Random(1).randbytes(900_000)).decode()
    await gm.tap("Add a fighter")
    await gm.tap("From files")
    await gm.dialog.locator("[type=file]").set_input_files(
        [
            {"name": "ogre", "mimeType": "text/plain", "buffer": FIXTURES[0].read_bytes()},
            file("painted.json", actor("Painted", img=portrait)),
            file("party.json", [actor("Goblin"), actor("Kobold")]),
            file("bones.json", {"hp_max": 9, "ht": 12, "fp": 0, "fp_max": 0}),
            file("shopping.json", ["eggs"]),
        ]
    )
    await expect(gm.dialog).to_contain_text("shopping.json is left out.")
    await expect(gm.dialog.get_by_text("so the GM must: Danger Sense.")).to_have_count(3)
    await expect(gm.dialog.get_by_label("Side", exact=True)).to_be_in_viewport()
    await gm.dialog.get_by_label("How many of Goblin").fill("2")
    await gm.check_access()
    await gm.tap("Add")
    await gm.tap("Add a fighter", gm.roster)
    await gm.tap("Samples")
    await gm.dialog.get_by_role("checkbox", name="Wolf").check()
    await gm.dialog.get_by_label("Side", exact=True).select_option(label="Another…")
    await fill(gm.dialog, New_side="beasts")
    await gm.tap("Add")
    await expect(card(gm, "Wolf")).to_contain_text("beasts")
    names = await gm.roster.get_by_role("heading", level=3).all_inner_texts()
    assert names == ["Grüb", "Painted", "Goblin 1", "Goblin 2", "bones", "Wolf"]
    await expect(card(gm, "bones")).not_to_contain_text("FP")


async def test_the_tools_fit_beside_the_heading_and_unspent_fp_has_a_bar(phone):
    await phone.play(ANN, join("rat", hp_max=3, ht=9, fp_max=7))
    await expect(card(phone, "Rat")).to_contain_text("FP 7/7")
    heading, tools = [await phone.roster.locator(each).bounding_box() for each in ("h2", ".tools")]
    assert tools["x"] > heading["x"] + heading["width"]


async def test_a_sheet_is_read_and_changed_by_hand(open_page):
    gm = await open_page(screen=LAPTOP)
    await gm.play(ANN, ORC, join("rat", "foes", hp_max=3, ht=9), START, say("hit orc 4 cr"))
    await expect(card(gm, "Orc")).to_contain_text("HP 10/14")
    await expect(card(gm, "Orc")).to_contain_text("Shock -4")
    await open_sheet(gm, "Orc")
    await expect(gm.dialog).to_contain_text("Axe Skill 15, Damage 2d+1 cut")
    await expect(gm.dialog.get_by_role("img", name="The body of Orc")).to_be_visible()
    await picture(gm.dialog, "page-sheet")

    await gm.tap(gm.dialog.get_by_text("Conditions", exact=True))
    await gm.tap("Kneeling")
    await expect(card(gm, "Orc")).to_contain_text("Kneeling")
    await gm.tap(gm.dialog.get_by_text("Status, style and dice"))
    await gm.dialog.get_by_label("Defense style").select_option(label="Retreats")
    await gm.dialog.get_by_label("Dice").select_option("real")
    await gm.check_access()

    await gm.tap("Edit")
    await fill(gm.dialog, DR=3)
    await gm.dialog.get_by_label("It was mistyped").check()
    await gm.tap("Save")
    await expect(card(gm, "Orc")).to_contain_text("HP 13/14")
    await gm.tap("Edit")
    await fill(gm.dialog, DR=9)
    await gm.tap("Save")
    await expect(gm.dialog).to_contain_text("DR 9 all over")
    sheet = await gm.sheet("orc")
    assert (sheet["hp"], sheet["style"], sheet["weapons"]) == (13, "retreats", ORC["combatant"]["weapons"])
    assert await gm.desk("(desk) => desk.dice.fighters") == {"orc": "real"}
    await gm.dialog.get_by_label("Dice").select_option(label="As for everyone")

    await gm.tap("Rename")
    await fill(gm.dialog, Name="Grub")
    await gm.tap("Save")
    await expect(gm.dialog).to_have_accessible_name("Grub")
    await gm.dialog.get_by_label("Status", exact=True).select_option("fled")
    await expect(card(gm, "Grub")).to_contain_text("Fled")
    await gm.tap("Copy")
    await gm.tap("Add copies")
    await expect(card(gm, "Grub 2")).to_contain_text("HP 14/14")

    await gm.tap("Order")
    await gm.dialog.get_by_label("Place of Grub 2").select_option(label="4")
    await gm.dialog.get_by_label("Place of Rat").select_option(label="1")
    await gm.tap("Rat later")
    await gm.check_access()
    await gm.tap("Save")
    await expect(gm.roster.get_by_role("heading", level=3)).to_have_text(["Ann", "Rat", "Grub", "Grub 2"])

    await open_sheet(gm, "Grub")
    await gm.double_tap(gm.dialog.get_by_role("button", name="Remove"))
    await expect(gm.dialog).to_have_accessible_name("Remove Grub?")
    await gm.double_tap(gm.dialog.get_by_role("button", name="Remove"))
    await expect(gm.page.get_by_role("dialog")).to_have_count(0)
    assert (await gm.view())["fight"]["order"] == ["ann", "rat", "grub-2"]


async def test_time_passes_for_everyone_and_says_what_came_of_it(phone):
    gm = phone
    await gm.play(ANN, join("bo", hp_max=10, ht=10, fp=4))
    await gm.tap("Time")
    await fill(gm.dialog, How_long=1.5)
    await gm.dialog.get_by_label("Unit").select_option("hours")
    await gm.dialog.get_by_label("Resting").check()
    await gm.tap("Let it pass")
    await expect(gm.dialog.get_by_role("status")).to_contain_text(
        "Everyone rests for 1 hour 30 minutes. Bo regains 6 FP (FP 4 to 10)."
    )
    await gm.check_access()


async def test_house_rules_are_neither_dropped_unasked_nor_overwritten_by_another_tab(open_page):
    async def open_rules(tab):
        await tab.tap("Menu")
        await tab.tap("House rules")

    one = await open_page(game="traveller")
    other = await open_page(beside=one)
    for tab in (one, other):
        await open_rules(tab)
    await fill(one.dialog, Seconds_in_a_round=0)
    await one.page.keyboard.press("Escape")
    await one.tap("Keep editing")
    await one.tap("Save")
    await expect(one.dialog.get_by_role("alert")).to_have_text("Seconds in a round: must be at least 1.")
    await fill(one.dialog, Seconds_in_a_round=15)
    await one.check_access()
    await one.tap("Save")
    await expect(one.page.get_by_role("dialog", name="House rules")).to_have_count(0)
    assert (await one.view())["fight"]["options"] == {"round_seconds": 15}
    await other.dialog.get_by_label("Roll to keep hold").check()
    await other.tap("Save")
    await expect(other.page.get_by_role("dialog", name="House rules")).to_have_count(0)
    assert (await other.view())["fight"]["options"] == {"round_seconds": 15, "drop_check": True}


async def test_a_player_sees_what_is_due_on_their_own_card_and_no_figure_of_anothers(open_page):
    gm = await open_page(screen=LAPTOP)
    await gm.play(join("ann", hp_max=12, hp=0, ht=11, basic_speed=6), ORC, say("hit orc 3 cr"), say("orc is prone"))
    await gm.play({"kind": "apply", "who": "ann", "events": [{"kind": "turn_start", "maneuver": "do_nothing"}]})
    await share(gm)
    player = await open_page(fragment=await invite(gm, "Sam", plays="Ann"))
    await gm.tap("Close")
    await player.show("roster")
    await expect(card(player, "Orc")).to_have_text("OrcfoesProne")
    await expect(player.roster.get_by_role("button")).to_have_text(["Ann"])
    await expect(card(player, "Ann")).to_contain_text("Stay conscious to defend (11)")
    await open_sheet(player, "Ann")
    await expect(player.dialog).to_contain_text("HT 11")
    await expect(player.dialog.get_by_role("button")).to_have_text(["Close"])
