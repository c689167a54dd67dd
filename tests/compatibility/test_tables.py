"""A data file in format 1, as an SQL dump, and its keys. Never edit the samples: add a migration."""

import json
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from knockdown.fight.log import FORMAT
from knockdown.service.app import make_app
from knockdown.tables.schema import SAVED_FORMAT
from tests.tables.party import NEXT, Key, hurt, refusal

SAMPLE = Path(__file__).parent / "tables-1"


@pytest.fixture
async def keys(aiohttp_client, tmp_path):
    with closing(sqlite3.connect(tmp_path / "tables.sqlite")) as db:
        db.executescript((SAMPLE / "tables.sql").read_text("utf-8"))
    http = await aiohttp_client(make_app(data=tmp_path / "tables.sqlite"))
    stored = json.loads((SAMPLE / "keys.json").read_text("utf-8"))
    return {who: Key(http, key.partition(".")[0], key) for who, key in stored.items()}


def hp(view, who):
    return view["fight"]["fighters"][who]["combatant"].get("hp")


async def test_a_table_opens_with_its_keys_its_ids_and_the_ask_that_was_open(keys):
    view = await keys["ann"]("view")
    assert (view["revision"], view["yours"], view["offered"], hp(view, "orc")) == (10, ["ann"], ["orc"], None)
    assert (view["ask"]["key"], view["fight"]["options"]) == ("7.ann.defense", {"bleeding": True})
    assert (await refusal(keys["withdrawn"]("view"))).code == -32002
    assert hp(await keys["ann"].answer(15), "ann") < 12
    assert hp(await keys["gm"].play(hurt("orc", 3), id="first-blow"), "orc") == 709


async def test_its_redo_and_its_correction_still_work(keys):
    gm = keys["gm"]
    await gm("cancel")
    assert hp(await gm("redo"), "bob") == 11
    await gm("undo")
    assert hp(await gm("undo"), "orc") == 710


@pytest.mark.parametrize("game", ["d6", "traveller"])
async def test_the_other_games_play_on(keys, game):
    view = await keys[game].play(NEXT)
    assert (view["fight"]["ruleset"], view["entries"], view["log"][3]["wounds"][0]["who"]) == (game, 5, "thug")


def test_a_new_format_of_saved_fight_comes_with_a_migration_of_the_stored_entries():
    assert FORMAT.version == SAVED_FORMAT
