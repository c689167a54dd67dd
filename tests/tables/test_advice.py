from tests.tables.party import refusal


async def test_players_get_advice_only_by_the_gms_leave_and_on_their_own_turn(party):
    asked = {"target": "orc"}
    gms = await party.gm("advise", **asked)
    assert (await party.ann("view"))["advice"] is False
    assert (await refusal(party.ann("advise", **asked))).code == -32002
    assert (await refusal(party.ann("allow", advice=True))).code == -32002

    await party.gm("allow", advice=True)
    assert (await party.ann("view"))["advice"] is True
    assert await party.ann("advise", **asked) == gms
    assert (await refusal(party.bob("advise", **asked))).code == -32002
    await party.gm("allow", advice=False)
    assert (await refusal(party.ann("advise", **asked))).code == -32002
    before = (await party.ann("view"))["serial"]
    assert (await party.ann.play(gms["options"][0]["command"]))["serial"] > before
