"""What is on disk, what is in memory, and the limits of both."""

import asyncio
import json
import sqlite3
import threading
from base64 import b64encode
from contextlib import closing

import pytest

import knockdown
from knockdown.fight import changes
from knockdown.tables import limits, schema
from knockdown.tables.store import Store
from tests.support import ROOT, rpc
from tests.tables.party import NEXT, ORC, Key, Party, RefusedError, call, hurt, join, pushed, refusal


def sql(path, query):
    with closing(sqlite3.connect(path, isolation_level=None)) as db:
        return db.execute(query).fetchall()


async def test_nothing_is_written_until_a_table_is_opened(http, data):
    assert (await refusal(Key(http, "abc", "abc.key")("view"))).word == "no_such_key"
    assert (await refusal(Key.open(http, ruleset="chess"))).code == -32602
    await call(http, "table.upload", base64="e30=")
    assert Store(data).listing() == []
    assert not data.parent.exists()
    await Key.open(http)
    assert sql(data, "PRAGMA journal_mode") + sql(data, "PRAGMA user_version") == [("wal",), (len(schema.MIGRATIONS),)]


async def test_a_restart_keeps_the_views_the_open_ask_its_dice_and_the_ids(party, http, serve):
    await party.gm.play(hurt("orc"), id="once")
    await party.gm("undo")
    await party.orc_hits_ann()
    before = [await key("view") for key in (party.gm, party.ann, party.bob)]
    await http.close()
    await party.move_to(await serve())
    assert await asyncio.gather(*(key("view") for key in (party.gm, party.ann, party.bob))) == before
    assert await party.gm.play(hurt("orc"), id="once") == before[0]
    await party.ann.answer("none")
    assert (await party.gm("export"))["log"]["entries"][-1]["seed"] == "the-gm's-seed"


async def test_a_move_is_not_shown_before_it_is_on_disk_and_the_disk_holds_up_no_other_call(party, monkeypatch):
    began, may_end, write = threading.Event(), threading.Event(), Store.write

    def slowly(store, writes):
        began.set()
        assert may_end.wait(20)
        write(store, writes)

    monkeypatch.setattr(Store, "write", slowly)
    watching, moving = await party.bob.watch(), asyncio.create_task(party.ann.play(NEXT))
    await asyncio.to_thread(began.wait)
    assert ((await party.gm("view"))["revision"], moving.done()) == (4, False)
    moving.cancel()  # its sender leaves, and the others must still hear of it
    await asyncio.wait([moving])
    may_end.set()
    assert (await pushed(watching))[1]["revision"] == 5


@pytest.mark.parametrize(("verb", "params"), [("undo", {}), ("remove", {"entry": 5}), ("amend", {"entry": 5})])
async def test_a_correction_adds_up_the_log_away_from_the_other_tables(party, monkeypatch, verb, params):
    await party.gm.play(hurt("orc"), NEXT)
    threads, added_up = set(), changes.added_up
    monkeypatch.setattr(changes, "added_up", lambda *all_: threads.add(threading.current_thread()) or added_up(*all_))
    assert (await party.gm(verb, **params))["revision"] == 7
    assert threads
    assert threading.current_thread() not in threads


async def test_a_move_reads_and_writes_as_much_late_in_a_log_as_early(party, monkeypatch):
    statements, write = [], Store.write

    def traced(store, writes):
        store._db.set_trace_callback(statements.append)
        write(store, writes)

    monkeypatch.setattr(Store, "write", traced)
    costs = []
    for _ in range(2):
        await party.gm.play(*[NEXT] * 900)
        statements.clear()
        view = await party.gm.play(NEXT)
        costs.append((len(statements), len("".join(statements)), len(json.dumps(view["log"]))))
    assert costs[1] == pytest.approx(costs[0], rel=0.2)
    assert view["entries"] == 1806


async def test_a_full_disk_is_a_clear_error_and_loses_nothing(serve, monkeypatch):
    monkeypatch.setattr(limits, "MAX_STORE_BYTES", 80 * 1024)  # SQLite then fails just as when the disk is full
    party = await Party.at(http := await serve())
    acknowledged = await party.gm("view")
    for number in range(500):
        try:
            acknowledged = await party.gm.play(hurt("orc"), id=f"m{number}")
        except RefusedError as error:
            full = error
            break
    assert (full.code, full.word) == (-32009, "disk_full")
    assert await party.gm("view") == acknowledged
    await http.close()
    monkeypatch.undo()
    await party.move_to(await serve())
    assert await party.gm("view") == acknowledged
    assert (await party.gm.play(hurt("orc"), id=f"m{number}"))["entries"] == acknowledged["entries"] + 1


async def test_one_tables_limit_is_no_other_tables_trouble(party, http, data, monkeypatch):
    others = [await Key.open(http) for _ in range(5)]
    await party.gm.play(*[hurt("orc")] * 5)
    await party.gm("remove", entry=6)
    await party.gm("undo")
    await party.gm.play(hurt("orc"))
    with Store(data) as store:
        (listed,) = (each for each in store.listing() if each.table == party.gm.table)
        assert (listed.entries, listed.fighters) == (10, ["Ann", "Orc", "Bob"])
        assert listed.size == pytest.approx(len(store.export(listed.table)), abs=100)
    monkeypatch.setattr(limits, "MAX_TABLE_BYTES", listed.size)
    monkeypatch.setattr(limits, "MAX_TABLES", 6)
    moves = [other.play(join("orc", ORC)) for other in others]
    *done, full = await asyncio.gather(*moves, refusal(party.gm.play(hurt("orc"))))
    assert ([view["entries"] for view in done], full.code) == ([1] * 5, -32003)
    assert (await party.gm.play({"kind": "end"}))["fight"]["round"] == 0
    assert (await refusal(Key.open(http))).code == -32003
    await party.gm("close")
    await Key.open(http)

    monkeypatch.setattr(limits, "MAX_FIGHT_BYTES", 500)
    monkeypatch.setattr(limits, "MAX_KEYS", 1)
    guest = await others[0].guest()
    assert (await refusal(others[0].guest())).code == (await refusal(guest.play(join("x", ORC)))).code == -32003


async def test_an_idle_table_leaves_memory_and_a_deleted_one_is_noticed(serve, data, monkeypatch):
    monkeypatch.setattr(limits, "SWEEP_SECONDS", 0.01)
    monkeypatch.setattr(limits, "IDLE_SECONDS", 0)
    reads, read = [], Store.read
    monkeypatch.setattr(Store, "read", lambda store, table: reads.append(table) or read(store, table))
    http = await serve()
    idle, doomed, watched = [await Key.open(http) for _ in range(3)]
    socket, _still_open = await doomed.watch(), await watched.watch()
    with Store(data) as store:
        store.delete(doomed.table)
    assert (await pushed(socket))[0] == "table.closed"
    reads.clear()
    await idle("view")
    await watched("view")
    assert reads == [idle.table]
    assert (await refusal(doomed.play(NEXT))).word == "no_such_key"


async def test_a_table_stays_in_memory_while_a_call_is_on_its_way_to_it(serve, monkeypatch):
    monkeypatch.setattr(limits, "SWEEP_SECONDS", 0)  # so that a sweep comes between any two steps of a call
    monkeypatch.setattr(limits, "IDLE_SECONDS", 0)
    gm = await Key.open(await serve())
    socket = await asyncio.wait_for(gm.watch(), 20)
    await gm.play(join("orc", ORC))
    assert (await pushed(socket))[1]["revision"] == 1


async def test_a_move_at_a_table_that_was_just_deleted_does_not_bring_it_back(party, data):
    with Store(data) as store:
        store.delete(party.gm.table)
    assert (await refusal(party.gm.play(NEXT))).word == "no_such_key"
    assert [sql(data, f"SELECT * FROM {name}") for name in ("tables", "entries", "splices", "calls")] == [[]] * 4


async def test_a_write_that_only_seemed_to_fail_is_not_made_twice(party, monkeypatch):
    write = Store.write

    def then_fail(store, writes):
        write(store, writes)
        monkeypatch.undo()
        raise knockdown.KnockdownError(-32009, "The disk did not answer.")

    monkeypatch.setattr(Store, "write", then_fail)
    assert (await refusal(party.gm("play", commands=[NEXT]))).code == -32009
    assert (await refusal(party.gm.play(NEXT))).code == -32008
    assert (await party.gm("view"))["entries"] == 5


async def test_a_second_service_may_not_use_the_file(party, serve):
    assert "Another Knockdown service" in str(await refusal(Key.open(await serve())))
    assert (await party.ann.play(NEXT))["revision"] == 5


@pytest.mark.parametrize(
    ("script", "words"),
    [
        (None, "damaged, or is not Knockdown's"),
        ("CREATE TABLE recipes (name)", "another program's"),
        (f"PRAGMA application_id = {schema.APPLICATION_ID}; PRAGMA user_version = 99", "newer Knockdown"),
    ],
)
async def test_a_file_that_is_not_ours_to_use_is_left_as_it_is(http, data, script, words):
    data.parent.mkdir()
    data.write_text("" if script else "Notes for game night. " * 20)
    for statement in script.split(";") if script else ():
        sql(data, statement)
    before = data.read_bytes()
    assert words in str(await refusal(Key.open(http)))
    assert data.read_bytes() == before


async def test_a_migration_runs_whole_or_not_at_all(party, http, data, monkeypatch):
    await http.close()
    first = schema.MIGRATIONS
    monkeypatch.setattr(schema, "MIGRATIONS", [*first, ("ALTER TABLE tables ADD title", "NO SUCH THING")])
    with pytest.raises(knockdown.KnockdownError):
        Store(data).listing()
    monkeypatch.setattr(schema, "MIGRATIONS", [*first, ("ALTER TABLE tables ADD title",)])
    with Store(data) as store:
        assert [each.entries for each in store.listing()] == [4]
    assert sql(data, "SELECT title, user_version FROM tables, pragma_user_version") == [(None, len(first) + 1)]


async def test_a_saved_fight_too_long_for_one_message_is_uploaded(http):
    fight = knockdown.SavedFight("gurps")
    fight.play(join("orc", ORC | {"hp_max": 99_999}))
    while len(fight.dump()) < 1024**2:
        fight.play(*[hurt("orc")] * 500)
    file, upload = fight.dump().decode().encode("utf-16"), None  # as Notepad may save it
    parts = [b64encode(file[start : start + 500_001]).decode() for start in range(0, len(file), 500_001)]
    for part in (0, 1, 1, *range(2, len(parts))):
        upload = (await call(http, "table.upload", upload=upload, part=part, base64=parts[part]))["upload"]
    assert "the next is" in str(await refusal(call(http, "table.upload", upload=upload, part=99, base64="")))
    gm = await Key.open(http, upload=upload)
    assert (await gm("export"))["log"] == json.loads(fight.dump())
    assert "Begin again" in str(await refusal(Key.open(http, upload=upload)))
    junk = await call(http, "table.upload", base64=b64encode(file[:999]).decode())
    assert (await refusal(Key.open(http, upload=junk["upload"]))).code == -32006


@pytest.mark.parametrize(
    "path", sorted((ROOT / "tests/compatibility/page-fights").glob("*.json")), ids=lambda path: path.stem
)
async def test_the_old_pages_files_play_on_as_they_do_alone(http, path):
    saved = json.loads(path.read_text("utf-8"))
    gm, move = await Key.open(http, log=saved), {"commands": [{"kind": "apply", "events": []}], "seed": "s"}
    await gm("play", **move)
    assert (await gm("export"))["log"] == knockdown.call("log.play", {"log": saved, **move})["log"]


async def test_a_watcher_who_stops_reading_gets_only_the_latest_and_holds_nobody_up(party, http):
    await party.gm.play(join("tome", ORC | {"traits": [{"name": "Lore", "notes": "x" * 20_000}] * 20}))
    stalled, keeping_up = await party.gm.watch(), await party.ann.watch()
    stalled._conn.transport.pause_reading()
    for _ in range(80):
        last = await party.gm.play(hurt("orc"))
        assert (await pushed(keeping_up))[1]["revision"] == last["revision"]
    stalled._conn.transport.resume_reading()
    revisions = [0]
    while revisions[-1] < last["revision"]:
        revisions.append((await pushed(stalled))[1]["revision"])
    assert revisions == sorted(revisions)
    assert len(revisions) < 50


async def test_the_gm_sees_who_is_online(party, http):
    watching = await party.gm.watch()
    hers = await party.ann.watch()
    assert (await pushed(watching))[1]["keys"] == [
        {"invite": party.ann.invite, "name": "Sam", "fighters": ["ann"], "online": True},
        {"invite": party.bob.invite, "name": "", "fighters": ["bob"], "online": False},
    ]
    await hers.close()
    assert [key["online"] for key in (await pushed(watching))[1]["keys"]] == [False, False]
    await watching.send_json(rpc("table.close", {"table": party.gm.table, "key": party.gm.key}))
    assert "table.closed" in {(await watching.receive_json()).get("method") for _ in range(2)}
