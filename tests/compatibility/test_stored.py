"""What users have stored, and what their programs send, must work in every later version. Never edit the samples."""

import json
from pathlib import Path

import pytest
from playwright.async_api import expect

import knockdown
from knockdown.rules import RULESETS
from tests.support import like, refusal

SAMPLES = Path(__file__).parent / "format-1"
# Two samples record a D6 character as stunned while unconscious. By file and line, the right values.
CORRECTED = {
    ("requests", 15): {"conditions": {"stunned": "125766636477583/1828079220031488"}},
    ("memory", 32): {
        "combatant": {"conditions": ["prone", "unconscious"]},
        "removed": ["stunned"],
        "effects": {"penalty": 0},
    },
}
CALLS = []
for name in ("requests", "memory"):
    for number, line in enumerate((SAMPLES / f"{name}.jsonl").read_text().splitlines(), 1):
        CALLS.append(sample := json.loads(line))
        for part, right in CORRECTED.get((name, number), {}).items():
            sample["expect"][part] = sample["expect"][part] | right if isinstance(right, dict) else right
HERO, ORC = "Actor.0000000000000002", "Actor.0000000000000004"


@pytest.mark.parametrize("sample", CALLS, ids=lambda sample: sample["method"])
async def test_protocol_1_requests_and_their_memory(over_ws, sample):
    assert like((await over_ws(sample["method"], sample["params"]))["result"], sample["expect"]) == sample["expect"]


@pytest.mark.parametrize("ruleset", RULESETS.values(), ids=RULESETS)
def test_memory_from_a_newer_version_is_refused(ruleset):
    error = refusal(
        f"{ruleset.id}.resolve", combatant={**ruleset.description.example, "memory": {"v": 999, "novel": 1}}
    )
    assert (error.code, "Update the service" in error.message) == (-32004, True)


def test_the_python_interface():
    assert {"Client", "Done", "KnockdownError", "Odds", "Waiting", "call", "odds", "read_character", "resolve"} <= set(
        knockdown.__all__
    )


def load_world(table):
    saved = json.loads((SAMPLES / "world.json").read_text())
    table.world.documents, table.world.settings = saved["documents"], saved["settings"]


async def test_a_world_saved_in_mid_fight_carries_on(open_table):
    """Hero owes a roll, with a blow queued behind it and a trait ignored. The orc's last blow can be undone."""
    async with open_table("gurps", "0.18.22", 13) as table:
        load_world(table)
        gm = await table.join("gm")
        await expect(gm.cards.first).to_contain_text("Orc is bleeding")
        await gm.type_dice(11)
        assert (await gm.hp(HERO), await gm.statuses(HERO)) == (4, "prone shock4 stun")
        await gm.click("Undo", gm.cards.first)
        assert (await gm.hp(ORC), await gm.statuses(ORC)) == (10, "")


async def test_flags_from_a_newer_module_are_left_untouched(open_table):
    async with open_table("gurps", "0.18.22", 13) as table:
        load_world(table)
        flags = table.world.documents[ORC]["flags"]["knockdown"]
        newer = flags["memory"] = json.dumps({**json.loads(flags["memory"]), "v": 999})
        gm = await table.join("gm")
        await gm.hit(ORC, 1, settle=False)
        await expect(gm.page.locator("#notifications")).to_contain_text("Orc was last handled by a newer Knockdown")
        assert (flags["memory"], await gm.hp(ORC)) == (newer, 6)
        await gm.leave()
        table.errors[:] = [error for error in table.errors if "newer Knockdown" not in error]
