"""Looking at pages: screenshots for the docs, and axe's accessibility checks."""

import os

from tests.support import ROOT


async def picture(target, name):
    if os.environ.get("KNOCKDOWN_PICTURES"):
        await target.screenshot(path=ROOT / "docs/images" / f"{name}.png")


async def axe_faults(page, within="html", impacts=("minor", "moderate", "serious", "critical")):
    await page.evaluate((ROOT / "node_modules/axe-core/axe.min.js").read_text("utf-8"))
    report = await page.evaluate("(within) => axe.run(within)", within)
    faults = [fault for fault in report["violations"] if fault["impact"] in impacts]
    return [(fault["id"], node["html"]) for fault in faults for node in fault["nodes"]]


async def serious_faults(page, within="html"):
    return await axe_faults(page, within, ("serious", "critical"))
