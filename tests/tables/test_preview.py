from tests.tables.party import attack, hurt, refusal


async def test_a_player_previews_their_own_moves_and_sees_no_armor_or_wounds_of_others(party):
    await party.gm.play({"kind": "edit", "who": "orc", "combatant": {"dr": 37, "hp_max": 10}})
    await party.gm.play({**hurt("orc"), "events": [{"kind": "blow", "injury": 4, "location": "left_hand"}]})
    asked = {"commands": [attack("orc", location="neck")], "who": "orc"}
    gm, ann = await party.gm("preview", **asked), await party.ann("preview", **asked)
    assert ann["forecasts"] == gm["forecasts"] == [{"score": 10, "modifiers": [{"reason": "neck", "value": -5}]}]
    assert {"armor", "crippled"} <= {field for part in gm["body"]["parts"] for field in part}
    assert {field for part in ann["body"]["parts"] for field in part} == {"id", "label", "spot", "cost"}
    assert (await refusal(party.bob("preview", **asked))).word == "forbidden"
    assert (await refusal(party.ann("preview", commands=[attack("bob", cover_dr="orc")]))).word == "forbidden"
