"""`knockdown tables`, beside a running service."""

import json

import pytest

import knockdown
from tests.support import run_cli
from tests.tables.party import NEXT, Key, refusal


def test_with_no_tables_nothing_is_written(data, tmp_path):
    (tmp_path / "notes.txt").write_text("Not a fight.")
    assert "There are no tables" in run_cli("tables", "list", "--data", data).stdout
    for *words, problem in (
        ("export", "abc", "fight.json", "there is no table 'abc'"),
        ("delete", "abc", "--yes", "there is no table 'abc'"),
        ("import", "notes.txt", "JSON"),
    ):
        result = run_cli("tables", *words, "--data", data, cwd=tmp_path)
        assert (result.returncode, result.stderr.count("\n"), problem in result.stderr) == (1, 1, True), result.stderr
    assert [each.name for each in tmp_path.iterdir()] == ["notes.txt"]


@pytest.fixture
def tables(data):
    return lambda *words, **options: run_cli("tables", *words, "--data", data, **options)


async def test_a_table_is_listed_exported_imported_and_deleted_in_mid_fight(party, http, tables, tmp_path):
    gm, file = party.gm, tmp_path / "fight.json"
    await gm.play({"kind": "edit", "who": "bob", "combatant": {"name": "Bob\x1b[2J"}})
    row = tables("list").stdout.splitlines()[1]
    assert (row.split()[:2], row.split()[4], row.endswith("Ann, Orc, Bob [2J")) == ([gm.table, "gurps"], "5", True)

    assert tables("export", gm.table, file).returncode == 0
    assert json.loads(file.read_bytes()) == json.loads(tables("export", gm.table).stdout) == (await gm("export"))["log"]
    before = await gm("view")
    await party.ann.play(NEXT)
    assert "exists" in tables("export", gm.table, file).stderr
    assert knockdown.SavedFight.load(file.read_bytes()).view().fight == before["fight"]

    copy = Key(http, **json.loads(tables("import", file, "--json").stdout))
    assert (await copy("view"))["fight"] == before["fight"]

    kept = tables("delete", gm.table, input="n\n")
    assert (kept.returncode, "6 moves, Ann" in kept.stderr) == (1, True)
    await gm.play(NEXT)
    assert tables("delete", gm.table, input="y\n").returncode == 0
    assert (await refusal(gm.play(NEXT))).word == "no_such_key"
    await copy.play(NEXT)
    assert [(each["table"], each["entries"]) for each in json.loads(tables("list", "--json").stdout)] == [
        (copy.table, 6)
    ]
