"""The built-in rules, in a Chromium that has not seen them before."""

import os
from statistics import median

from playwright.async_api import async_playwright

from knockdown.service.runtime import files_under
from tests.bench.measure import RUNS, report
from tests.rules.test_conformance import CASES
from tests.service.test_limits import HEAVY
from tests.support import HJALMARR, TWO_BLOWS, Service
from tools.build_module import release_files
from tools.build_runtime import build
from tools.install_test_programs import system_browser

MAJOR_WOUND = {"combatant": HJALMARR, "events": TWO_BLOWS[1:]}
TIMINGS = """async ([blow, odds, cases]) => {
  const { BuiltInClient } = await import("/shared_js/built-in.js");
  const client = new BuiltInClient("/runtime/worker.js", () => {});
  const timed = async () => {
    const started = performance.now();
    await client.call("gurps.resolve", blow);
    return performance.now() - started;
  };
  client.open();
  const times = { first: await timed(), alone: [], beside: [] };
  while (times.alone.length < 200) times.alone.push(await timed());
  let running = true;
  client.call("gurps.odds", odds).finally(() => { running = false; });
  while (running) {
    await new Promise((resolve) => setTimeout(resolve, 20));
    times.beside.push(await timed());
  }
  for (const { method, params } of cases) await client.call(method, params).catch(() => {});
  return times;
}"""


async def one_run(playwright, url):
    browser = await playwright.chromium.launch(executable_path=system_browser(), args=["--disable-gpu"])
    page = await browser.new_page()
    await page.goto(f"{url}/shared_js/en.json")
    times = await page.evaluate(TIMINGS, [MAJOR_WOUND, HEAVY["params"], CASES])
    heap = await page.workers[0].evaluate("pyodide._module.HEAPU8.length")
    await browser.close()
    return times["first"] / 1000, median(times["alone"]), median(times["beside"]), max(times["beside"]), heap / 2**20


async def built_in():
    runtime = build()
    with Service(env={**os.environ, "KNOCKDOWN_RUNTIME": str(runtime)}) as service:
        async with async_playwright() as playwright:
            runs = [await one_run(playwright, service.url) for _ in range(RUNS)]
    first, blow, beside, slowest, heap = map(median, zip(*runs, strict=True))
    size = len(release_files(files_under(runtime))["knockdown.zip"]) / 1e6
    report("Built-in rules: first answer", f"{first:.1f} s", "within 5 s", first < 5)
    report("Built-in rules: a major wound", f"{blow:.1f} ms", "under 5 ms", blow < 5)
    figure = f"{beside:.1f} ms; slowest {slowest:.0f} ms"
    report("Built-in rules: the same, beside heavy odds", figure, "slowest under 100 ms", slowest < 100)
    report("Built-in rules: heap", f"{heap:.0f} MiB", "under 100", heap < 100)
    report("The module's zip", f"{size:.1f} MB", "under 10", size < 10)
