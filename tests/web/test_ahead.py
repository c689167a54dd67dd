"""Looking ahead on the page: who wins, and advice."""

import json
import os
import re
from fractions import Fraction

import pytest
from playwright.async_api import expect

from knockdown.rpc.dispatch import answer
from tests.pictures import picture
from tests.web.driver import ANN, ORC, START
from tests.web.test_sharing import TOKEN, invite, keeper, share  # noqa: F401 (a fixture)

COUNT_SOCKETS = """globalThis.sockets = [];
globalThis.WebSocket = class extends WebSocket {
  constructor(url) { super(url); sockets.push(this); }
  send(text) { if (text.includes('"fight.simulate"')) globalThis.asked = JSON.parse(text); super.send(text); }
};"""


async def finished(dialog):
    await expect(dialog.locator(".kd-answer [aria-busy]")).to_have_count(0, timeout=60_000)


async def test_who_wins_fills_in_stops_and_answers_what_follows(open_page):
    phone = await open_page(before=COUNT_SOCKETS)
    dialog, verdicts = phone.dialog, phone.dialog.locator(".kd-verdict")
    await phone.play(ANN, ORC | {"combatant": ORC["combatant"] | {"name": "<b>Orc</b>"}})
    await phone.show("roster")
    await phone.tap("Who wins?")
    await expect(verdicts).to_be_visible()
    await phone.tap("Stop")
    await phone.tap("Go on")
    await finished(dialog)
    await expect(dialog).to_contain_text("1,000 fights")
    request = await phone.page.evaluate("asked")
    report = json.loads(answer(json.dumps(request)))["result"]["report"]
    await expect(dialog.get_by_role("status").first).to_have_text(report["verdict"])
    orc = next(each for each in report["fighters"] if each["who"] == "orc")
    figures = [f"{orc[fate]['text']} {orc[fate]['interval']}" for fate in ("down", "dead")]
    await expect(dialog.get_by_role("row", name="<b>Orc</b>").get_by_role("cell")).to_have_text(figures)

    await dialog.get_by_text("How they fight").click()
    await dialog.get_by_label("Style of foes").select_option("reckless")
    await expect(dialog.get_by_role("row", name="<b>Orc</b>")).to_contain_text("Reckless")
    await phone.tap("Stop")
    for fold, button, verdict in (
        ("Compare with the previous", "Compare", "for Heroes: [-+]"),
        ("How many make", "Find out", "even"),
        ("One fight, blow", "Show", r"Won by \w+ in \d+ round"),
    ):
        await dialog.get_by_text(fold).click()
        await phone.tap(button)
        await expect(verdicts.last).to_contain_text(re.compile(verdict))
    await phone.check_access()
    await phone.tap(dialog.get_by_role("button", name="Go on").first)
    await phone.tap("Close")
    assert await phone.page.evaluate("sockets.filter((each) => each.readyState < WebSocket.CLOSING).length") == 1


@pytest.mark.skipif(not os.environ.get("KNOCKDOWN_PICTURES"), reason="It only takes the docs' picture.")
async def test_the_sample_fight_is_pictured(open_page):
    phone = await open_page(screen={"viewport": {"width": 360, "height": 1060}})
    await phone.show("roster")
    await phone.tap("Try a sample fight")
    await expect(phone.bar).to_contain_text("Round 1")
    await phone.show("roster")
    await phone.tap("Who wins?")
    await expect(phone.dialog).to_contain_text("1,000 fights", timeout=120_000)
    await picture(phone.dialog, "page-who-wins")


async def test_advice_is_two_taps_and_a_table_gives_it_to_players_by_leave(open_page, keeper):  # noqa: F811
    gm = await open_page(keeper, fragment=f"#token={TOKEN}")
    await gm.set_dice("auto")
    await gm.play(ANN, ORC, START)
    await gm.show("move")
    asked = {"fight": (await gm.view())["fight"], "target": "orc"}
    best = (await gm.desk("(desk, asked) => desk.call('fight.advise', asked)", asked))["options"][0]
    lands, out = (f"{float(Fraction(best[each])):.1%}" for each in ("lands", "out"))
    await gm.tap("Odds of this attack")
    await expect(gm.dialog.get_by_role("table", name="Axe")).to_contain_text("1 blow lands", timeout=20_000)
    await expect(gm.dialog.get_by_role("status")).to_contain_text("Location: torso.")
    await expect(gm.dialog).not_to_contain_text("Estimated")
    await gm.tap("Close")
    await gm.tap("Advice")
    await expect(gm.dialog.locator(".advised").first).to_contain_text(
        f"{best['label']} {out} out Lands {lands}. Own defense: {best['cost']}", timeout=20_000
    )
    await gm.check_access()
    await expect(gm.dialog).to_contain_text("Not counted yet: All-Out Attack (Double)")
    await gm.tap("Count that too")
    await expect(gm.dialog.locator(".advised", has_text="(Double)")).to_have_count(1, timeout=30_000)
    await gm.tap("Close")

    await share(gm)
    ann = await open_page(keeper, fragment=await invite(gm, "Sam", "Ann"))
    await gm.tap("Close")
    await expect(ann.move.locator(".strike")).to_be_visible()
    await expect(ann.move.get_by_role("button", name=re.compile("Advice|Odds"))).to_have_count(0)
    await gm.dialog.get_by_label("Players may ask for advice").check()
    await gm.tap("Close")
    await gm.show("roster")
    await gm.tap("Who wins?")
    await expect(gm.dialog.locator(".kd-verdict")).to_be_visible(timeout=20_000)
    await ann.tap("Advice")
    revision = (await ann.view())["revision"]
    await ann.tap(ann.dialog.locator(".advised").first)
    await ann.changed(revision)
    assert (await ann.view())["log"][-1]["commands"] == [best["command"]]


async def test_a_long_burst_at_a_stunned_foe_is_estimated_and_advice_goes_by_injury(phone):
    gun = {"name": "Gun", "skill": 22, "damage": "3d pi", "range": "160/1700", "rof": 20, "rcl": 1}
    ann, orc = ({**each["combatant"], "weapons": [gun]} for each in (ANN, ORC))
    await phone.play(ANN | {"combatant": ann}, ORC | {"combatant": orc | {"conditions": ["stunned"]}}, START)
    await phone.show("move")
    await phone.tap("Advice")
    await expect(phone.dialog.locator(".advised").first).to_contain_text(re.compile(r"\d injury"), timeout=60_000)
    await phone.tap("Close")
    await phone.move.get_by_label("Shots").fill("20")
    await phone.move.get_by_role("radio", name="Random").press("Enter")
    await phone.tap("Odds of this attack")
    note = re.compile(r"Estimated from [\d,]+ runs, to within about \d+\.\d points")
    await expect(phone.dialog.get_by_text(note)).to_be_visible(timeout=60_000)
    await expect(phone.dialog.get_by_role("rowheader")).to_have_text(
        ["No blow lands", "Still up", "Stunned", "Unconscious", "Dead"]
    )
    await phone.dialog.get_by_text("Also").click()
    for row in ("Crippled", "12 blows land"):
        await expect(phone.dialog.get_by_role("rowheader", name=row)).to_be_visible()
