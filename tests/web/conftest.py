from contextlib import AsyncExitStack

import pytest

from tests.browser_dice import dice_for_a_new_tab
from tests.web.driver import LAPTOP, PHONE, Driver


@pytest.fixture
async def open_page(browser, service):
    """Opens the page in a new browser profile, or with `beside` in another tab of one that is open.

    `before` is a script to run ahead of the page's own, and `prepare` is awaited with the page before it loads.
    A script error, or a request to anywhere but the service, fails the test.
    """
    faults = []

    async def opened(
        at=service, *, screen=PHONE, fragment="", game=None, before="", prepare=None, beside=None, ready=True, **options
    ):
        if beside:
            context = beside.page.context
        else:
            context = await stack.enter_async_context(await browser.new_context(**screen, **options))
        page = await context.new_page()
        page.set_default_timeout(15_000)
        page.on("pageerror", lambda error: faults.append(error.stack or str(error)))
        page.on("console", lambda message: "Content Security" in message.text and faults.append(message.text))
        page.on("request", lambda request: at.url in request.url or faults.append(request.url))
        if game:
            before += f";localStorage['knockdown.table.game'] ??= '{game}'"
        await page.add_init_script(f"{dice_for_a_new_tab()}\n{before}")
        if prepare:
            await prepare(page)
        await page.goto(f"{at.url}/{fragment}")
        driver = Driver(page)
        if ready:
            await driver.ready()
        return driver

    async with AsyncExitStack() as stack:
        yield opened
    assert faults == []


@pytest.fixture
async def phone(open_page):
    return await open_page()


@pytest.fixture
async def laptop(open_page):
    return await open_page(screen=LAPTOP)
