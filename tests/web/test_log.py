"""The log, and corrections."""

import re

from playwright.async_api import expect

import knockdown
from tests.web.driver import ANN, NEXT, ORC, START, join, say


async def test_a_blow_is_corrected_removed_and_brought_back(phone):
    await phone.set_dice("auto")
    await phone.play(ANN, ORC, START, say("hit orc 1d cr"), NEXT, NEXT)
    await phone.show("roster")
    await phone.tap("Orc", phone.roster)
    await phone.tap("Edit")
    await phone.dialog.get_by_label("Maximum HP").fill("30")
    await phone.tap("Save")
    await expect(phone.latest).to_contain_text("14 to 30")
    await phone.reload()
    await phone.correct(4, {"Orc: Damage": 2})
    assert (await phone.sheet("orc"))["hp"] == 12
    await expect(phone.log.get_by_role("heading", level=3)).to_have_text(["Round 2", "Round 1", "Before the fight"])
    await phone.check_access()

    await phone.tap("Correct", phone.entry(4))
    await phone.dialog.get_by_label("Orc: Damage", exact=False).first.fill("60")
    await phone.tap("Save")
    await expect(phone.dialog.locator(".kd-problem").last).to_contain_text("1 to 6")
    await phone.check_access()
    await phone.page.keyboard.press("Escape")
    await phone.tap("Discard")

    await phone.tap("Correct", phone.entry(4))
    await phone.dialog.get_by_label("Who").select_option(label="Ann")
    await phone.dialog.get_by_label("Location", exact=True).select_option(label="Left leg")
    await phone.tap("Save")
    await expect(phone.entry(4)).to_contain_text("Ann takes 2 injury to the left leg")
    await phone.correct(4, {"Damage": "3"})
    assert [(await phone.sheet(who))["hp"] for who in ("ann", "orc")] == [9, 30]

    await phone.open_entry(1)
    await phone.tap("Remove", phone.entry(1))
    await expect(phone.entry(4)).to_contain_text("Struck out: It names someone who is not in the fight.")
    await phone.check_access()
    await phone.tap("Bring back", phone.entry(1))
    await expect(phone.log.locator(".struck")).to_have_count(0)
    assert (await phone.sheet("ann"))["hp"] == 9


async def test_an_attack_gets_other_rolls_another_defense_and_another_line(phone):
    await phone.set_dice("real")
    await phone.play(ANN, ORC, START)
    await phone.play(say("attack orc"))
    for answer in (10, "dodge", 7):
        key = (await phone.view())["ask"]["key"]
        await phone.desk("(desk, given) => desk.answer(given)", {key: answer})
    await phone.set_dice("thrown")
    await phone.correct(4, {"Orc: Dodge": "5 5 5"})
    await phone.correct(4, {"Ann: Damage": 3})
    await expect(phone.entry(4)).to_contain_text("4 injury to the torso")
    await phone.tap("Correct", phone.entry(4))
    await phone.dialog.get_by_label("Location", exact=True).select_option(label="Right leg")
    await phone.tap("Save")
    await expect(phone.entry(4)).to_contain_text("4 injury to the right leg")
    await phone.tap("Correct", phone.entry(4))
    revision = (await phone.view())["revision"]
    await phone.tap("Change Orc: Which defense")
    assert (await phone.changed(revision))["ask"]["purpose"] == "defense_choice"
    await phone.tap("Undo")

    await phone.open_entry(4)
    await phone.tap("Correct", phone.entry(4))
    await phone.dialog.get_by_text("Another move in its place").click()
    await phone.dialog.get_by_label("Typed line").fill("aod dodge")
    await phone.tap("Save")
    await expect(phone.entry(4)).to_contain_text("All-Out Defense")
    assert (await phone.sheet("orc"))["hp"] == 14


async def test_a_d6_attack_is_turned_on_another_target_and_part(open_page):
    phone = await open_page(game="d6")
    await phone.set_dice("auto")
    await phone.play(*(join(who, con="3D") for who in ("al", "bo", "cy")), {**START, "order": ["al", "bo", "cy"]})
    await phone.play(say("attack bo skill 20D damage 1D difficulty 5"))
    await phone.open_entry(5)
    await phone.tap("Correct", phone.entry(5))
    await phone.dialog.get_by_label("Target").select_option(label="Cy")
    await phone.dialog.get_by_label("Location", exact=True).select_option(label="Eye")
    await phone.tap("Save")
    await expect(phone.entry(5)).to_contain_text(re.compile("Cy.*eye"))


async def test_every_initiative_roll_can_be_corrected_later(open_page):
    phone = await open_page(game="traveller")
    stats = {"str": 7, "dex": 7, "end": 7}
    await phone.play(*(join(who, full=stats) for who in ("al", "bo", "cy")), START, NEXT, say("hit al 1"))
    await phone.correct(4, {"Al: Initiative": 3, "Bo: Initiative": 7, "Cy: Initiative": 11})
    assert (await phone.view())["fight"]["order"] == ["cy", "bo", "al"]
    await phone.correct(4, {"Al: Initiative": 12})
    assert (await phone.view())["fight"]["order"] == ["al", "cy", "bo"]


async def test_a_fight_longer_than_any_message_is_played_read_corrected_and_exported(phone, tmp_path):
    def blows(count):
        return [say("hit orc 1 cr"), say("heal orc 1")] * (count // 2)

    saved = knockdown.SavedFight("gurps")
    saved.play(ANN, ORC)
    while len(saved.dump()) < 1_200_000:
        saved.play(*blows(200))
    (tmp_path / "long.json").write_bytes(saved.dump())
    await phone.import_fight(tmp_path / "long.json")
    count = len(saved.entries)
    assert (await phone.view())["entries"] == count

    for _ in range(4):  # well past the wire's limit again
        await phone.play(*blows(count // 8 * 2))
    await phone.play(say("hit ann 5 cr"))
    total = (await phone.view())["entries"]
    assert total == count + count // 8 * 8 + 1
    await phone.correct(total, {"Damage": "4"})
    await phone.tap("Earlier entries")
    await expect(phone.log.locator(".entry")).to_have_count(120)
    oldest = await phone.desk("(desk) => desk.older(3)")
    assert [(entry["line"], "commands" in entry) for entry in oldest] == [("Ann joins.", False), ("Orc joins.", False)]
    assert "too far back" in await phone.desk("(desk) => desk.remove(3).catch((error) => error.message)")

    await phone.reload()
    exported = knockdown.SavedFight.load(await phone.desk("(desk) => desk.export()"))
    assert [entry.id for entry in exported.entries] == list(range(1, total + 1))
    assert exported.view().fight["fighters"]["ann"]["combatant"]["hp"] == 8
    assert exported.undo().fight["fighters"]["ann"]["combatant"]["hp"] == 7
