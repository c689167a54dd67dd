"""The Turn panel: damage and other events that the GM makes happen, and the odds of a blow."""

from playwright.async_api import expect

from tests.web.driver import ANN, NEXT, ORC, START, join
from tests.web.test_moves import OGRE, answer, entry, part, scene, starting

FULL = {"str": 7, "dex": 7, "end": 7}


async def test_a_blow_leaves_nothing_behind_and_drops_nothing(laptop):
    await scene(laptop, ANN, ORC, OGRE)
    field = laptop.move.locator(".events").get_by_label
    await laptop.move.get_by_text("Damage, healing and hazards").click()
    await laptop.tap("Ogre", laptop.move)
    await field("Damage", exact=True).fill("17")
    await field("Damage type").select_option("cut")
    await field("Injury", exact=True).fill("2")
    await laptop.tap(part(laptop, "Left hand"))
    await laptop.reload()
    await laptop.tap("Hit")
    await expect(laptop.move.get_by_role("alert").first).to_contain_text("Damage or Injury, not both")
    await field("Injury", exact=True).fill("")
    await laptop.tap("Hit")
    await expect(part(laptop, "Left hand")).to_have_accessible_name("Left hand, DR 3, crippled")
    blow = {"kind": "blow", "damage": "17", "type": "cut", "location": "left_hand"}
    assert await entry(laptop, 4) == {"kind": "apply", "who": ["ogre"], "events": [blow]}
    await laptop.check_access()
    await field("Damage", exact=True).fill("4")
    await laptop.tap("Hit")
    assert (await entry(laptop, 5))["events"] == [{"kind": "blow", "damage": "4"}]

    await field("Several").check()
    await laptop.tap("Orc", laptop.move)
    await field("Damage", exact=True).fill("12 cr ex")
    await field("Orc: Yards from an explosion").fill("2")
    await field("Ogre: Yards from an explosion").fill("4")
    await laptop.tap("Hit")
    await entry(laptop, 6)
    assert (await laptop.sheet("orc"))["hp"] == 14 - 12 // (3 * 2)
    await laptop.tap("Orc", laptop.move)
    await field("What happens").select_option("heal")
    await laptop.move.locator(".events [name=amount]").fill("1")
    await laptop.tap("Apply")
    await entry(laptop, 7)
    assert (await laptop.sheet("orc"))["hp"] == 13


async def test_traveller_damage_takes_faces_and_nothing_is_put_off(open_page):
    phone = await open_page(game="traveller")
    giant = join("thug", full=dict.fromkeys(FULL, 20))
    await scene(phone, join("jo", full=FULL), giant, {**START, "order": ["jo", "thug"]}, dice="real")
    await phone.tap("Thug", phone.move)
    await phone.move.get_by_label("Damage", exact=True).fill("3D")
    await phone.tap(part(phone, "Cranium.crown"))
    await phone.tap("Hit")
    await answer(phone, "Damage", "13")
    await expect(phone.move.get_by_role("alert").first).to_contain_text("not their total")
    await phone.move.locator("[name=dice]").fill("")
    for face in "661":
        await phone.tap(face)
    await phone.check_access()
    await phone.tap("Use mine")
    await expect(phone.move.get_by_role("heading", level=3)).not_to_contain_text("Damage for")
    await phone.tap("Roll for me")
    await expect(starting(phone, "Blindness")).to_be_visible()
    await expect(starting(phone, "Decide later")).to_have_count(0)
    await phone.reload()
    await phone.tap(starting(phone, "Seizures"))
    await expect(phone.latest).to_contain_text("critical hit")
    first = await entry(phone, 4)
    assert first["events"] == [{"kind": "blow", "damage": "3D", "location": "24"}]

    async def called_off():
        """Thrown dice could come to a question for the referee."""
        await expect(phone.move.get_by_role("heading", level=3)).to_be_visible()
        command = await phone.desk("(desk) => desk.outbox[0].params.commands[0]")
        await phone.tap("Call off the move")
        return command

    await phone.set_dice("auto")
    await phone.play(NEXT, NEXT)
    await phone.view()
    await phone.set_dice("real")
    await phone.tap(starting(phone, "Again: Blow on Thug, Damage 3D, cranium"))
    assert await called_off() == first
    await expect(starting(phone, "Jo")).to_be_visible()
    await starting(phone, "Jo").press("Enter")
    await expect(starting(phone, "Jo")).to_be_focused()
    await phone.tap("Again: Blow on Jo, Damage 3D")
    assert await called_off() == {"kind": "apply", "who": ["jo"], "events": [{"kind": "blow", "damage": "3D"}]}


async def test_the_odds_by_end_keep_a_travellers_wounds(open_page):
    phone = await open_page(game="traveller")
    await scene(phone, join("jo", full=FULL, stats={"str": 1, "dex": 2, "end": 3}))
    await phone.tap("Jo", phone.move)
    await phone.move.get_by_label("Damage", exact=True).fill("1D")
    await phone.tap(part(phone, "Groin"))
    await phone.tap("Odds")
    await expect(phone.dialog.get_by_role("row", name="Dead").first).to_contain_text("16.7%")
    await phone.dialog.get_by_text("The figures").click()
    dead = await phone.dialog.locator(".figures td:last-child").all_inner_texts()
    assert dead[:5] == ["66.7%", "50.0%", "33.3%", "16.7%", "0.0%"]  # END 4 to 8, always 4 down: a die against the rest
    await phone.check_access()
