"""The bar, the menu, the keyboard, and the token."""

import os
import re

from playwright.async_api import expect

from tests.support import Service
from tests.web.driver import ANN, LAPTOP, ORC, START, join, say


async def test_the_bar_puts_each_figure_by_its_own_name_and_undo_says_what_it_undid(phone):
    await phone.play(ANN, ORC, START, say("hit ann 1 cr"))
    await phone.play(say("hit orc 3 cr at left leg"))
    await expect(phone.bar.locator(".standing > *")).to_have_text(["Round 1 · Ann", "Orc HP 11/14"])
    await phone.tap("Undo")
    await expect(phone.latest).to_contain_text("Undone: Orc takes 3 injury to the left leg")
    await expect(phone.bar.locator(".chip")).to_have_count(0)
    await phone.tap("Redo")
    await expect(phone.latest).to_contain_text("Redone: Orc takes 3")
    await expect(phone.bar.get_by_role("button", name="Redo")).to_be_disabled()
    await phone.check_access()


async def test_a_double_tap_does_one_thing(phone):
    async def twice(name, within):
        await phone.double_tap(within.get_by_role("button", name=name, exact=True))
        return await phone.view()

    await phone.play(ANN, ORC, join("bo", hp_max=9, ht=9, basic_speed=4))
    view = await twice("Start the fight", phone.bar)
    assert (view["entries"], view["fight"]["acting"]) == (4, "ann")
    assert (await twice("Next turn", phone.bar))["fight"]["acting"] == "orc"
    assert (await twice("Undo", phone.bar))["entries"] == 4

    await phone.show("roster")
    await twice("Orc", phone.roster)
    await twice("Remove", phone.dialog)
    assert (await twice("Remove", phone.dialog))["fight"]["order"] == ["ann", "bo"]
    await expect(phone.dialog).to_have_count(0)

    # The dialog's button lies over the bar's, which the second tap would find.
    await phone.tap("Menu")
    await phone.tap("Carry survivors on")
    await twice("Cancel", phone.dialog)
    await phone.tap("Menu")
    await phone.tap("Carry survivors on")
    view = await twice("End the fight", phone.dialog)
    assert (view["entries"], view["fight"]["round"]) == (6, 0)
    await expect(phone.dialog.get_by_role("button", name="Carry on")).to_be_visible()


async def test_survivors_are_carried_on_and_each_game_keeps_its_own_fight(phone):
    await phone.desk("(desk) => desk.play([], { options: { bleeding: true } })")
    await phone.play(ANN, ORC, say("hit ann 2 cr"), say("hit orc 200 cr"))
    await phone.tap("Menu")
    await phone.check_access()
    await phone.tap("Carry survivors on")
    await expect(phone.dialog.get_by_label("Orc")).not_to_be_checked()
    await phone.tap("Carry on")
    await expect(phone.latest).to_contain_text("survivors")
    view = await phone.view()
    assert (view["fight"]["order"], view["entries"], (await phone.sheet("ann"))["hp"]) == (["ann"], 1, 10)

    for game, order in (("d6", []), ("gurps", ["ann"])):
        await phone.page.get_by_label("Game").select_option(game)
        await expect(phone.page.locator("body")).to_have_attribute("data-game", game)
        await phone.reload()
        assert (await phone.view())["fight"]["order"] == order

    await phone.tap("Menu")
    await phone.tap("New fight")
    await phone.tap("New fight")
    await expect(phone.log.locator(".entry")).to_have_count(0)
    assert (await phone.view())["fight"]["options"] == {"bleeding": True}


async def test_the_keyboard_has_shortcuts_and_keeps_its_place(open_page):
    laptop = await open_page(screen=LAPTOP)
    press, focused = laptop.page.keyboard.press, laptop.page.locator(":focus")
    await laptop.play(ANN, ORC, say("hit orc 2 cr"))
    for key, told in (("n", "Ann's turn"), ("n", "Orc's turn"), ("u", "Undone"), ("r", "Redone")):
        await press(key)
        await expect(laptop.latest).to_contain_text(told)
    for key in ("3", "Tab", "Enter", "Tab", "Tab"):
        await press(key)
    await expect(focused).to_have_text("Remove")
    await press("Enter")
    await expect(focused).to_have_text("Bring back")
    await press("?")
    await laptop.check_access()
    await laptop.dialog.get_by_label("Use these shortcuts").uncheck()
    await press("Escape")
    await expect(focused).to_have_text("Bring back")
    revision = (await laptop.view())["revision"]
    await press("n")
    await laptop.play(say("hit ann 1 cr"))
    assert (await laptop.view())["revision"] == revision + 1


async def test_a_token_is_asked_for_truthfully_and_no_old_link_erases_it(open_page):
    with Service("--token", "a+b c") as service:
        phone = await open_page(service, ready=False)
        await expect(phone.notices).to_contain_text("needs its token")
        await expect(phone.notices).not_to_contain_text(re.compile("QR|printed|right"))
        await phone.check_access()
        await phone.page.get_by_label("Token").fill("wrong")
        await phone.tap("Connect")
        await expect(phone.notices).to_contain_text("That is not the right token.")
        await phone.page.evaluate("location.hash = '#token=old'")
        await expect(phone.notices).to_contain_text("The token in that link is not the right one.")
        await phone.page.evaluate("location.hash = '#token=a+b%20c'")
        await phone.ready()
        await expect(phone.notices).to_be_empty()
        assert "token" not in phone.page.url

        other = await open_page(service, fragment="#token=old", beside=phone)
        await other.reload()
        assert await other.play(ANN) == "done"

        typed = await open_page(service, fragment="#token=old", ready=False)
        await expect(typed.notices).to_contain_text("may be an old one")
        await typed.page.get_by_label("Token").fill(" a+b c ")
        await typed.tap("Connect")
        await typed.ready()


async def test_lan_keeps_its_token_and_its_link_lets_a_phone_in(open_page, tmp_path):
    env = {**os.environ, "HOME": str(tmp_path), "XDG_CONFIG_HOME": str(tmp_path)}
    with Service("--lan", "--host", "127.0.0.1", env=env) as service:
        token = re.search(r"Token\s+(\S+)", service.banner)[1]
        service.kill()
        service.start()
        assert f"{service.url}/#token={token}" in service.banner
        assert "▀" in service.banner  # the QR code
        phone = await open_page(service, fragment=f"#token={token}")
        await phone.reload()
        assert await phone.play(ANN) == "done"
        assert token not in phone.page.url + service.log


async def test_a_long_name_cuts_no_figure_short(phone):
    name = "<b>Gruk</b> " + "Wolfeschlegelsteinhausen" * 3
    await phone.play({**ORC, "combatant": {**ORC["combatant"], "name": name}}, START)
    await phone.play(say("hit orc 3 cr"))
    chip = phone.bar.locator(".chip")
    await expect(chip).to_have_text(f"{name} HP 11/14")
    await expect(chip).to_be_in_viewport(ratio=1)
    assert await chip.evaluate("(it) => it.scrollWidth <= it.clientWidth")
