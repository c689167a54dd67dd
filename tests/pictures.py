"""Looking at pages: screenshots for the docs, and axe's accessibility checks."""

import os

from tests.support import ROOT


async def picture(target, name):
    if os.environ.get("KNOCKDOWN_PICTURES"):
        await target.screenshot(path=ROOT / "docs/images" / f"{name}.png")


# Axe's whole report takes longer to compile and carry than its checks do.
_RUN_AXE = """async ([within, only]) => {
  const { violations } = await axe.run(within, { resultTypes: ["violations"], ...(only && { runOnly: only }) });
  return violations.flatMap(({ id, impact, nodes }) => nodes.map(({ html }) => [impact, id, html]));
}"""


async def axe_faults(page, within="html", impacts=("minor", "moderate", "serious", "critical"), only=None):
    """`only` is a list of axe's rules."""
    if not await page.evaluate("'axe' in window"):
        await page.evaluate((ROOT / "node_modules/axe-core/axe.min.js").read_text("utf-8") + ";null")
    return [(rule, html) for impact, rule, html in await page.evaluate(_RUN_AXE, [within, only]) if impact in impacts]


async def serious_faults(page, within="html"):
    return await axe_faults(page, within, ("serious", "critical"))
