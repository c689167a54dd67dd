"""A fight kept in the browser: no move is lost, and none is played twice."""

from playwright.async_api import expect

from tests.web.driver import ANN, ORC, START, say


async def test_an_open_ask_outlasts_a_reload_and_a_bad_answer(phone):
    await phone.play(ANN, ORC, START)
    await phone.set_dice("real", "orc")
    assert await phone.play(say("hit orc 8 cr")) == "asked"
    await phone.reload()
    key = (await phone.view())["ask"]["key"]
    answer = "(desk, given) => desk.answer(given).catch((error) => error.data.plain)"
    assert "3 to 18" in await phone.desk(answer, {key: 25})
    assert await phone.desk(answer, {key: None}) == "done"
    assert (await phone.sheet("orc"))["hp"] == 6
    await phone.tap("Undo")
    await expect(phone.latest).to_contain_text("Undone: Orc")
    await phone.check_access()
