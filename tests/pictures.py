"""Looking at pages: screenshots for the docs, and axe's accessibility checks."""

import os

from tests.support import ROOT


async def picture(target, name):
    if os.environ.get("KNOCKDOWN_PICTURES"):
        await target.screenshot(path=ROOT / "docs/images" / f"{name}.png")


async def serious_faults(page, within="html"):
    await page.evaluate((ROOT / "node_modules/axe-core/axe.min.js").read_text("utf-8"))
    report = await page.evaluate("(within) => axe.run(within)", within)
    serious = [fault for fault in report["violations"] if fault["impact"] in ("serious", "critical")]
    return [(fault["id"], node["html"]) for fault in serious for node in fault["nodes"]]
