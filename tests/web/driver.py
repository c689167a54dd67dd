"""The table page, as someone at the table uses it."""

import asyncio
import re
import time

from playwright.async_api import expect

from tests.pictures import axe_faults

PHONE = {"viewport": {"width": 360, "height": 740}, "has_touch": True, "is_mobile": True}
LAPTOP = {"viewport": {"width": 1366, "height": 768}}
_DESK = "const { desk } = await import(document.querySelector('script[type=module]').src);"


def join(who, side="", **combatant):
    return {"kind": "join", "who": who, "side": side, "combatant": {"name": who.title(), **combatant}}


def say(text):
    return {"kind": "say", "text": text}


AXE = {"name": "Axe", "skill": 15, "damage": "2d+1 cut", "reach": "1", "parry": "10U"}
ANN = join("ann", "heroes", hp_max=12, ht=11, dx=12, basic_speed=6, dodge=9, weapons=[AXE])
ORC = join("orc", "foes", hp_max=14, ht=12, dx=11, basic_speed=5.75, dodge=8, weapons=[AXE])
START, NEXT = {"kind": "start"}, {"kind": "next"}


class Driver:
    def __init__(self, page):
        self.page = page
        self.dialog = page.get_by_role("dialog").last
        self.latest, self.notices = page.locator("#latest"), page.locator("#notices")
        self.roster, self.move, self.log, self.bar = (page.locator(f"#{n}") for n in ("roster", "move", "log", "bar"))

    async def ready(self):
        await expect(self.page.locator("body[data-game]")).to_be_attached(timeout=15_000)

    async def reload(self):
        await self.page.reload()
        await self.ready()

    async def tap(self, target, within=None):
        """A locator, or a button's whole name: in the open dialog if there is one."""
        if isinstance(target, str):
            within = within or (self.dialog if await self.dialog.count() else self.page)
            target = within.get_by_role("button", name=target, exact=True).last
        await self.page.keyboard.press("Shift")  # any key tells the page that this is no double tap
        await target.click()

    async def tap_to_leave(self, name):
        """A button that reloads the page. It changes the address first, so the first navigation is not the load."""
        async with self.page.expect_event("load"):
            await self.tap(name)
        await self.ready()

    async def double_tap(self, target, gap_ms=150):
        """Twice on one spot, whatever is there by the second time."""
        await self.page.keyboard.press("Shift")
        await target.click(trial=True)
        await self.page.keyboard.press("Shift")  # the page takes that trial for a tap
        box = await target.bounding_box()
        spot = {"x": box["x"] + box["width"] / 2, "y": box["y"] + box["height"] / 2, "button": "left", "clickCount": 1}
        session, start = await self.page.context.new_cdp_session(self.page), time.time()
        for at in (start, start + gap_ms / 1000):  # stamped, so that a busy machine cannot stretch the gap
            await asyncio.sleep(max(0, at - time.time()))
            for kind in ("mousePressed", "mouseReleased"):
                await session.send("Input.dispatchMouseEvent", {**spot, "type": kind, "timestamp": at})
        await session.detach()

    async def show(self, panel):
        """`roster`, `move` or `log`. A laptop shows them all anyway."""
        tab = self.page.locator(f"#tabs [aria-controls={panel}]")
        if await tab.is_visible():
            await self.tap(tab)

    async def desk(self, script, argument=None):
        """Runs `script`, a function of the page's desk and `argument`."""
        return await self.page.evaluate(f"async (it) => {{ {_DESK} return ({script})(desk, it); }}", argument)

    async def play(self, *commands):
        """Sets a scene without tapping through it."""
        return await self.desk("(desk, commands) => desk.play(commands)", list(commands))

    async def view(self):
        """Once nothing is waiting for the rules."""
        return await self.desk(
            "(desk) => new Promise((done, fail) => {"
            " setTimeout(fail, 15000, new Error('A move is still waiting.'));"
            " desk.subscribe((view) => desk.pending.length || done(view)); })"
        )

    async def changed(self, revision, asked=None):
        """The view, once the fight has moved on from that revision, or asks for something else than that."""
        return await self.desk(
            "(desk, [revision, asked]) => new Promise((done, fail) => {"
            " setTimeout(fail, 15000, new Error('Nothing happened.'));"
            " desk.subscribe((now) => (now.ask ? now.ask.key !== asked : now.revision > revision) && done(now)); })",
            [revision, asked],
        )

    async def sheet(self, who):
        return (await self.view())["fight"]["fighters"][who]["combatant"]

    async def set_dice(self, dice, who=None):
        await self.desk("(desk, [dice, who]) => desk.setDice(dice, who ?? undefined)", [dice, who])

    def entry(self, number):
        return self.log.locator(f"[data-key='entry {number}']")

    async def open_entry(self, number):
        await self.show("log")
        if await self.entry(number).locator("details").first.get_attribute("open") is None:
            await self.tap(self.entry(number).locator("summary").first)

    async def correct(self, number, typed):
        """`typed` is by the start of each field's label."""
        await self.open_entry(number)
        await self.tap("Correct", self.entry(number))
        for label, value in typed.items():
            await self.dialog.get_by_role("textbox", name=re.compile(f"^{label}")).first.fill(str(value))
        await self.tap("Save")
        await expect(self.dialog).to_have_count(0)

    async def choose_fight(self, path):
        await self.tap("Menu")
        await self.dialog.locator("[type=file]").set_input_files(path)

    async def import_fight(self, path, replacing=False):
        await self.choose_fight(path)
        if replacing:
            await self.tap(self.page.get_by_role("button", name="Replace"))
        await expect(self.latest).to_have_text(f"Imported {path.name}.", timeout=15_000)

    async def check_access(self):
        """What is on the screen passes axe, light and dark, and nothing spills over the side."""
        for scheme, rules in (
            ("dark", ["color-contrast", "link-in-text-block"]),
            ("light", None),
        ):  # only colours differ
            await self.page.emulate_media(color_scheme=scheme)
            assert await axe_faults(self.page, only=rules) == [], scheme
        spilling = await self.page.locator("html, .panel, dialog").evaluate_all(
            "(all) => all.filter((it) => it.scrollWidth > it.clientWidth + 1).map((it) => it.id || it.tagName)"
        )
        assert spilling == []
